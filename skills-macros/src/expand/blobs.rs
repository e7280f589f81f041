//! Decides how the bytes of each resource get into the binary: once, and compressed if asked.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use skills_check::fs::FileSystem;
use skills_check::load::{File, Skill};
use skills_core::path;

#[derive(Default)]
pub(super) struct Blobs {
    /// The statics that `stored` refers to.
    pub items: Vec<TokenStream>,
    /// The files that no expression includes, and that rustc must still watch.
    pub unincluded: Vec<Literal>,
    /// For each resource of each skill, in order.
    pub stored: Vec<Stored>,
}

#[derive(Clone, Default)]
pub(super) struct Stored {
    /// Of type `&[u8]`.
    pub expression: TokenStream,
    pub is_compressed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compression {
    Off,
    Deflate,
}

struct Resource<'a> {
    /// Its place in [`Blobs::stored`].
    index: usize,
    path: PathBuf,
    size: u64,
    /// `None` for a large file that only rustc has to read.
    contents: Option<Cow<'a, [u8]>>,
}

pub(super) fn path_literal(path: &Path) -> Result<Literal, String> {
    let text =
        path.to_str().ok_or_else(|| format!("the path {} is not UTF-8", path::display(path)));
    text.map(Literal::string)
}

pub(super) fn store(
    fs: &dyn FileSystem,
    skills: &[Skill],
    compression: Compression,
) -> Result<Blobs, String> {
    let mut resources = read(fs, skills, compression)?;
    resources.sort_by(|a, b| a.size.cmp(&b.size).then_with(|| a.contents.cmp(&b.contents)));
    let mut blobs = Blobs { stored: vec![Stored::default(); resources.len()], ..Blobs::default() };
    for twins in resources.chunk_by(|a, b| a.contents.is_some() && a.contents == b.contents) {
        let (first, path) = (&twins[0], path_literal(&twins[0].path)?);
        let packed = first
            .contents
            .as_deref()
            .filter(|_| compression == Compression::Deflate)
            .and_then(deflate);
        if twins.len() == 1 && packed.is_none() {
            blobs.stored[first.index].expression = quote!(bytes!(#path));
            continue;
        }
        let (length, bytes) =
            match packed.as_deref().map(|packed| (packed.len(), Literal::byte_string(packed))) {
                Some((length, literal)) => (length, quote!(#literal)),
                None => (first.size as usize, quote!(bytes!(#path))),
            };
        let name = format_ident!("BLOB{}", blobs.items.len());
        blobs.items.push(quote!(static #name: [u8; #length] = *#bytes;));
        for twin in twins {
            blobs.stored[twin.index] =
                Stored { expression: quote!(&#name), is_compressed: packed.is_some() };
            if packed.is_some() || twin.index != first.index {
                blobs.unincluded.push(path_literal(&twin.path)?);
            }
        }
    }
    Ok(blobs)
}

/// Every resource, with its contents if it is to be compressed or may have a twin.
fn read<'a>(
    fs: &dyn FileSystem,
    skills: &'a [Skill],
    compression: Compression,
) -> Result<Vec<Resource<'a>>, String> {
    let files =
        || skills.iter().flat_map(|skill| skill.files.iter().map(move |file| (skill, file)));
    let mut of_size = HashMap::<u64, usize>::new();
    for (_, file) in files().filter(|(_, file)| file.bytes().is_none()) {
        *of_size.entry(file.size).or_default() += 1;
    }
    let is_needed = |file: &File| compression == Compression::Deflate || of_size[&file.size] > 1;
    let each = files().enumerate().map(|(index, (skill, file))| {
        let path = skill.place.dir.join(&file.path);
        let contents = match file.bytes() {
            Some(bytes) => Some(bytes.into()),
            None if is_needed(file) => Some(
                fs.read(&path, file.size)
                    .map_err(|error| format!("cannot read {}: {error}", path::display(&path)))?,
            ),
            None => None,
        };
        Ok(Resource { index, path, size: file.size, contents })
    });
    each.collect()
}

/// The compressed bytes, if they are enough smaller to be worth unpacking.
#[cfg(feature = "compress")]
fn deflate(bytes: &[u8]) -> Option<Vec<u8>> {
    let packed = miniz_oxide::deflate::compress_to_vec(bytes, 6);
    (packed.len() < bytes.len() - bytes.len() / 20).then_some(packed)
}

#[cfg(not(feature = "compress"))]
fn deflate(_: &[u8]) -> Option<Vec<u8>> {
    None
}
