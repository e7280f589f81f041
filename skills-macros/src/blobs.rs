//! Decides how the bytes of each resource get into the binary: once, and compressed if asked.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use skills_core::diagnostic::display_path;
use skills_core::escape::rust_string;
use skills_core::skill::{File, Skill};
use skills_core::sort;

/// The expression for each resource, in order, and the items that they refer to.
pub(crate) struct Blobs {
    pub items: String,
    /// Includes, each with a comma, of the files that no expression includes.
    pub unincluded: String,
    pub stored: Vec<Stored>,
}

#[derive(Clone, Default)]
pub(crate) struct Stored {
    pub expression: String,
    pub is_compressed: bool,
}

struct Source<'a> {
    dir: &'a str,
    file: &'a File,
    contents: Option<Cow<'a, [u8]>>,
}

impl Source<'_> {
    fn include(&self) -> String {
        ["bytes!(\"", self.dir, "/", &rust_string(&self.file.path), "\")"].concat()
    }
}

/// `path` for the inside of a string literal.
pub(crate) fn path_literal(path: &Path) -> Result<String, String> {
    let text =
        path.to_str().ok_or_else(|| format!("the path {} is not UTF-8", display_path(path)))?;
    Ok(rust_string(text).into_owned())
}

pub(crate) fn store(skills: &[Skill], compress: bool) -> Result<Blobs, String> {
    let dirs =
        skills.iter().map(|skill| path_literal(&skill.place.dir)).collect::<Result<Vec<_>, _>>()?;
    let mut sizes: Vec<_> =
        skills.iter().flat_map(|skill| &skill.files).map(|file| file.size).collect();
    sort::by(&mut sizes, Ord::cmp);
    let mut sources = Vec::with_capacity(sizes.len());
    for (skill, dir) in skills.iter().zip(&dirs) {
        for file in &skill.files {
            // A large file whose size no other has is left for rustc alone to read.
            let may_have_twin = || {
                sizes.get(sizes.partition_point(|&size| size < file.size) + 1) == Some(&file.size)
            };
            let contents = match &file.contents {
                Some(contents) => Some(Cow::Borrowed(&**contents)),
                None if compress || may_have_twin() => {
                    let path = skill.place.dir.join(&file.path);
                    let read = std::fs::read(&path);
                    Some(
                        read.map_err(|error| {
                            format!("cannot read {}: {error}", display_path(&path))
                        })?
                        .into(),
                    )
                }
                None => None,
            };
            sources.push(Source { dir, file, contents });
        }
    }

    let mut order: Vec<(u64, Option<&[u8]>, usize)> = sources
        .iter()
        .enumerate()
        .map(|(index, source)| (source.file.size, source.contents.as_deref(), index))
        .collect();
    sort::by(&mut order, Ord::cmp);
    let groups: Vec<_> = order.chunk_by(|a, b| a.1.is_some() && a.1 == b.1).collect();
    #[cfg(feature = "compress")]
    let packed =
        skills_core::parallel::map(&groups, if compress { 1 } else { usize::MAX }, |group| {
            deflate(group[0].1.filter(|_| compress)?)
        });
    #[cfg(not(feature = "compress"))]
    let packed = vec![None::<Vec<u8>>; groups.len()];

    let mut blobs = Blobs {
        items: String::new(),
        unincluded: String::new(),
        stored: vec![Stored::default(); sources.len()],
    };
    for (number, (group, packed)) in groups.into_iter().zip(packed).enumerate() {
        let (size, _, first) = group[0];
        if group.len() == 1 && packed.is_none() {
            blobs.stored[first].expression = sources[first].include();
            continue;
        }
        let (length, bytes) = match &packed {
            Some(packed) => {
                (packed.len() as u64, proc_macro::Literal::byte_string(packed).to_string())
            }
            None => (size, sources[first].include()),
        };
        let _ = write!(blobs.items, "static B{number}:[u8;{length}]=*{bytes};");
        for &(.., index) in group {
            if packed.is_some() || index != first {
                let _ = write!(blobs.unincluded, "{},", sources[index].include());
            }
            blobs.stored[index] =
                Stored { expression: format!("&B{number}"), is_compressed: packed.is_some() };
        }
    }
    Ok(blobs)
}

/// The compressed bytes, if they are enough smaller to be worth unpacking.
#[cfg(feature = "compress")]
fn deflate(bytes: &[u8]) -> Option<Vec<u8>> {
    let packed = miniz_oxide::deflate::compress_to_vec(bytes, 6);
    (packed.len() < bytes.len() - bytes.len() / 20).then_some(packed)
}
