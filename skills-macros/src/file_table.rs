//! Lays out the files of all the skills in one table, and decides how the bytes of each get into the
//! binary: once, and compressed if asked.
//!
//! Most files are simply included by rustc. A file goes into a blob, which is a static of its own,
//! if it is compressed, if rustc cannot include it, or if another file has the same bytes.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use skills_core::path;
use skills_read::fs::FileSystem;
use skills_read::load::{LoadedFile, UsableSkill};

#[derive(Default)]
pub(crate) struct FileTable<'a> {
    rows: Vec<Row<'a>>,
    /// For each skill, in order, where its files are in the table.
    pub ranges: Vec<FileRanges>,
    /// The item that declares each blob.
    pub blobs: Vec<TokenStream>,
    /// The files that are not included, and that rustc must still watch.
    pub unincluded: BTreeSet<PathBuf>,
}

pub(crate) struct FileRanges {
    pub own: Range<usize>,
    pub shared: Range<usize>,
}

struct Row<'a> {
    /// The path from the folder of its skill, such as `scripts/run.sh`.
    path_in_skill: &'a str,
    path_on_disk: PathBuf,
    file: &'a LoadedFile,
    /// The blob that has its bytes. Without one, rustc includes the file.
    blob: Option<Ident>,
    /// Zero unless it is compressed.
    unpacked_size: usize,
}

/// The index of a row, and the bytes of its file.
type RowBytes<'a> = (usize, Cow<'a, [u8]>);

impl<'a> FileTable<'a> {
    /// A table in which rustc includes every file.
    pub fn new(skills: &'a [UsableSkill], package_dir: &Path) -> Self {
        let mut table = Self::default();
        // Many skills point to one list of shared files, which is added once for its address.
        let mut shared_ranges = HashMap::new();
        for skill in skills {
            let start = table.rows.len();
            for file in &skill.files {
                table.push(&file.path, skill.place.dir.join(&file.path), file);
            }
            let own = start..table.rows.len();
            let shared = shared_ranges.entry(skill.shared.as_ptr()).or_insert_with(|| {
                for shared in skill.shared.iter() {
                    table.push(&shared.path, package_dir.join(&shared.file.path), &shared.file);
                }
                own.end..table.rows.len()
            });
            table.ranges.push(FileRanges { own, shared: shared.clone() });
        }
        table
    }

    fn push(&mut self, path_in_skill: &'a str, path_on_disk: PathBuf, file: &'a LoadedFile) {
        self.rows.push(Row { path_in_skill, path_on_disk, file, blob: None, unpacked_size: 0 });
    }

    /// Moves each file that needs it into a blob.
    pub fn make_blobs(&mut self, fs: &dyn FileSystem, compress: bool) -> Result<(), String> {
        let mut files = self.read_needed_bytes(fs, compress)?;
        // Sorting puts the files that have the same bytes side by side.
        files.sort_by(|(_, a), (_, b)| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
        for copies in files.chunk_by(|(_, a), (_, b)| a == b) {
            self.make_blob_if_needed(copies, compress)?;
        }
        Ok(())
    }

    /// The bytes of each file, except for the large ones that only rustc has to read.
    fn read_needed_bytes(
        &self,
        fs: &dyn FileSystem,
        compress: bool,
    ) -> Result<Vec<RowBytes<'a>>, String> {
        let mut unread_by_size = HashMap::<u64, usize>::new();
        for row in self.rows.iter().filter(|row| row.file.bytes().is_none()) {
            *unread_by_size.entry(row.file.size).or_default() += 1;
        }
        let may_have_copy = |file: &LoadedFile| unread_by_size[&file.size] > 1;

        let mut files = Vec::new();
        for (index, Row { file, path_on_disk: path, .. }) in self.rows.iter().enumerate() {
            if let Some(bytes) = file.bytes() {
                files.push((index, bytes.into()));
            } else if compress || may_have_copy(file) || !is_watchable(path) {
                let cannot_read = |error| format!("cannot read {}: {error}", path::display(path));
                files.push((index, fs.read(path, file.size).map_err(cannot_read)?));
            }
        }
        Ok(files)
    }

    /// `copies` are one or more files that have the same bytes.
    fn make_blob_if_needed(&mut self, copies: &[RowBytes], compress: bool) -> Result<(), String> {
        let (first, bytes) = &copies[0];
        let Row { file, path_on_disk, .. } = &self.rows[*first];
        let packed = if compress { deflate(bytes) } else { None };
        let is_included =
            packed.is_none() && !file.differs_from_disk() && is_watchable(path_on_disk);
        if is_included && copies.len() == 1 {
            return Ok(());
        }

        let name = format_ident!("BLOB{}", self.blobs.len());
        let stored = packed.as_deref().unwrap_or(bytes);
        let length = stored.len();
        let contents = if is_included { include_bytes(path_on_disk)? } else { literal(stored) };
        self.blobs.push(quote!(static #name: [u8; #length] = *#contents;));

        let first_path = path_on_disk.clone();
        for (index, _) in copies {
            let row = &mut self.rows[*index];
            row.blob = Some(name.clone());
            if packed.is_some() {
                row.unpacked_size = bytes.len();
            }
            if !is_included || row.path_on_disk != first_path {
                self.unincluded.insert(row.path_on_disk.clone());
            }
        }
        Ok(())
    }

    /// An `EmbeddedFile` expression for each row.
    pub fn embedded_files(&self) -> Result<Vec<TokenStream>, String> {
        let mut files = Vec::new();
        for Row { path_in_skill, path_on_disk, file, blob, unpacked_size } in &self.rows {
            let stored = match blob {
                Some(name) => quote!(&#name),
                None => include_bytes(path_on_disk)?,
            };
            let is_executable = file.is_executable;
            files.push(quote!(EmbeddedFile {
                path: #path_in_skill,
                stored: #stored,
                unpacked_size: #unpacked_size,
                executable: #is_executable
            }));
        }
        Ok(files)
    }
}

/// The compressed bytes, if they are enough smaller to be worth unpacking.
#[cfg(feature = "compress")]
fn deflate(bytes: &[u8]) -> Option<Vec<u8>> {
    let packed = miniz_oxide::deflate::compress_to_vec(bytes, 6);
    let saves_a_twentieth = packed.len() < bytes.len() - bytes.len() / 20;
    saves_a_twentieth.then_some(packed)
}

#[cfg(not(feature = "compress"))]
fn deflate(_: &[u8]) -> Option<Vec<u8>> {
    None
}

/// An expression that has rustc include the file at `path`, and so watch it.
pub(crate) fn include_bytes(path: &Path) -> Result<TokenStream, String> {
    let path = path_text(path)?;
    Ok(quote!(bytes!(#path)))
}

/// An expression that has `bytes` written out.
pub(crate) fn literal(bytes: &[u8]) -> TokenStream {
    let literal = Literal::byte_string(bytes);
    quote!(#literal)
}

/// `path` as the text of a string literal.
pub(crate) fn path_text(path: &Path) -> Result<&str, String> {
    path.to_str().ok_or_else(|| format!("the path {} is not UTF-8", path::display(path)))
}

/// Whether `path` may be given to `include_bytes!`. Only the build script watches any other.
pub(crate) fn is_watchable(path: &Path) -> bool {
    // `path_text` refuses such a path, with a message.
    let Some(text) = path.to_str() else { return true };
    // An unoptimized macro is slow to go through each character, and most paths need no such look.
    if text.is_ascii() {
        return !b"\t\n\x0b\x0c\r".iter().any(|space| text.as_bytes().contains(space));
    }
    !text.contains(path::is_odd_space)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_plain_space_can_be_watched() {
        let paths = ["a b.txt", "a\tb.txt", "a\u{202f}b.txt"];
        assert_eq!(paths.map(|path| super::is_watchable(path.as_ref())), [true, false, false]);
    }
}
