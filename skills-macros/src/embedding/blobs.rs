//! Decides how the bytes of each resource get into the binary: once, and compressed if asked.
//!
//! Most files are simply included by rustc. A file goes into a [`Blob`] instead if it is
//! compressed, if rustc cannot include it, or if another file has the same bytes.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use skills_core::path;
use skills_read::fs::FileSystem;

use super::data::{Blob, EmbeddedBytes, FileRow, Storage};
use super::paths::{is_watchable, path_text};
use super::table::TableFile;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compression {
    Off,
    Deflate,
}

#[derive(Default)]
pub(super) struct StoredFiles {
    /// One for each file, in the order of the table.
    pub rows: Vec<FileRow>,
    pub blobs: Vec<Blob>,
    /// The files that are not included, and that rustc must still watch.
    pub unincluded: BTreeSet<PathBuf>,
}

struct FileWithBytes<'a> {
    /// Its index in the table.
    row: usize,
    file: &'a TableFile<'a>,
    /// `None` for a large file that only rustc has to read.
    bytes: Option<Cow<'a, [u8]>>,
}

pub(super) fn store(
    fs: &dyn FileSystem,
    files: &[TableFile],
    compression: Compression,
) -> Result<StoredFiles, String> {
    let mut with_bytes = read_needed_bytes(fs, files, compression)?;
    let mut stored = StoredFiles::default();
    for file in files {
        stored.rows.push(included_row(file)?);
    }
    // Sorting puts the files that have the same bytes side by side.
    with_bytes.sort_by(|a, b| {
        a.file.loaded.size.cmp(&b.file.loaded.size).then_with(|| a.bytes.cmp(&b.bytes))
    });
    for copies in with_bytes.chunk_by(|a, b| a.bytes.is_some() && a.bytes == b.bytes) {
        stored.move_to_blob_if_needed(copies, compression)?;
    }
    Ok(stored)
}

/// Each file, with its bytes if the checker has read them or they are needed here.
fn read_needed_bytes<'a>(
    fs: &dyn FileSystem,
    files: &'a [TableFile<'a>],
    compression: Compression,
) -> Result<Vec<FileWithBytes<'a>>, String> {
    let mut unread_by_size = HashMap::<u64, usize>::new();
    for file in files {
        if file.loaded.bytes().is_none() {
            *unread_by_size.entry(file.loaded.size).or_default() += 1;
        }
    }
    let may_have_copy = |file: &TableFile| unread_by_size[&file.loaded.size] > 1;

    let mut with_bytes = Vec::with_capacity(files.len());
    for (row, file) in files.iter().enumerate() {
        let mut bytes = file.loaded.bytes().map(Cow::from);
        let must_read = bytes.is_none()
            && (compression == Compression::Deflate
                || may_have_copy(file)
                || !is_watchable(&file.path_on_disk));
        if must_read {
            bytes = Some(read(fs, file)?);
        }
        with_bytes.push(FileWithBytes { row, file, bytes });
    }
    Ok(with_bytes)
}

fn read(fs: &dyn FileSystem, file: &TableFile) -> Result<Cow<'static, [u8]>, String> {
    let path = &file.path_on_disk;
    fs.read(path, file.loaded.size)
        .map_err(|error| format!("cannot read {}: {error}", path::display(path)))
}

/// The row of a file that rustc includes as it is.
fn included_row(file: &TableFile) -> Result<FileRow, String> {
    Ok(FileRow {
        path: file.path_in_skill.into(),
        storage: Storage::File(path_text(&file.path_on_disk)?),
        unpacked_size: 0,
        is_executable: file.loaded.is_executable,
    })
}

impl StoredFiles {
    /// `copies` are one or more files that have the same bytes.
    fn move_to_blob_if_needed(
        &mut self,
        copies: &[FileWithBytes],
        compression: Compression,
    ) -> Result<(), String> {
        let FileWithBytes { file: first, bytes, .. } = &copies[0];
        let Some(bytes) = bytes else { return Ok(()) };
        let can_be_included =
            !first.loaded.differs_from_disk() && is_watchable(&first.path_on_disk);

        if compression == Compression::Deflate
            && let Some(packed) = deflate(bytes)
        {
            self.add_literal_blob(copies, packed);
            for copy in copies {
                self.rows[copy.row].unpacked_size = copy.file.loaded.size as usize;
            }
        } else if !can_be_included {
            self.add_literal_blob(copies, bytes.to_vec());
        } else if copies.len() > 1 {
            self.add_included_blob(copies)?;
        }
        Ok(())
    }

    /// Writes `bytes` into the expansion, in place of all of `copies`.
    fn add_literal_blob(&mut self, copies: &[FileWithBytes], bytes: Vec<u8>) {
        for copy in copies {
            self.unincluded.insert(copy.file.path_on_disk.clone());
        }
        self.add_blob(
            copies,
            Blob { length: bytes.len(), contents: EmbeddedBytes::Literal(bytes) },
        );
    }

    /// Has rustc include the first of `copies`, for all of them.
    fn add_included_blob(&mut self, copies: &[FileWithBytes]) -> Result<(), String> {
        let first = copies[0].file;
        for copy in copies {
            if copy.file.path_on_disk != first.path_on_disk {
                self.unincluded.insert(copy.file.path_on_disk.clone());
            }
        }
        let contents = EmbeddedBytes::File(path_text(&first.path_on_disk)?);
        self.add_blob(copies, Blob { length: first.loaded.size as usize, contents });
        Ok(())
    }

    fn add_blob(&mut self, copies: &[FileWithBytes], blob: Blob) {
        for copy in copies {
            self.rows[copy.row].storage = Storage::Blob(self.blobs.len());
        }
        self.blobs.push(blob);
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
