//! Decides how the bytes of each resource get into the binary: once, and compressed if asked.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use skills_check::fs::FileSystem;
use skills_check::load::LoadedFile;
use skills_core::path;

use super::data::{Blob, Contents, Storage};

#[derive(Default)]
pub(super) struct Blobs {
    pub blobs: Vec<Blob>,
    /// The files that are not included, and that rustc must still watch.
    pub unincluded: BTreeSet<PathBuf>,
    /// For each file, in order.
    pub stored: Vec<Stored>,
}

#[derive(Clone)]
pub(super) struct Stored {
    pub storage: Storage,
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
    path: &'a Path,
    file: &'a LoadedFile,
    /// `None` for a large file that only rustc has to read.
    contents: Option<Cow<'a, [u8]>>,
}

pub(super) fn path_text(path: &Path) -> Result<String, String> {
    path.to_str()
        .map(String::from)
        .ok_or_else(|| format!("the path {} is not UTF-8", path::display(path)))
}

/// Whether `path` may be given to `include_bytes!`. Only the build script watches any other.
pub(super) fn is_watchable(path: &Path) -> bool {
    path.to_str().is_none_or(|path| path.is_ascii() || !path.contains(path::is_odd_space))
}

/// Stores `files`, each of which is at its path.
pub(super) fn store(
    fs: &dyn FileSystem,
    files: &[(PathBuf, &LoadedFile)],
    compression: Compression,
) -> Result<Blobs, String> {
    let mut resources = read(fs, files, compression)?;
    resources
        .sort_by(|a, b| a.file.size.cmp(&b.file.size).then_with(|| a.contents.cmp(&b.contents)));
    let mut blobs = Blobs::default();
    let mut stored = Vec::new();
    for twins in resources.chunk_by(|a, b| a.contents.is_some() && a.contents == b.contents) {
        let place = blobs.add(twins, compression)?;
        stored.extend(twins.iter().map(|twin| (twin.index, place.clone())));
    }
    stored.sort_by_key(|&(index, _)| index);
    blobs.stored = stored.into_iter().map(|(_, place)| place).collect();
    Ok(blobs)
}

impl Blobs {
    /// Stores the bytes that all of `twins` have.
    fn add(&mut self, twins: &[Resource], compression: Compression) -> Result<Stored, String> {
        let first = &twins[0];
        let path = path_text(first.path)?;
        let packed = match (&first.contents, compression) {
            (Some(bytes), Compression::Deflate) => deflate(bytes),
            _ => None,
        };
        let is_compressed = packed.is_some();
        let is_in_no_file = first.file.is_stamped() || !is_watchable(first.path);
        let literal = match packed {
            None if is_in_no_file => first.contents.as_deref().map(Vec::from),
            packed => packed,
        };
        if twins.len() == 1 && literal.is_none() {
            return Ok(Stored { storage: Storage::File(path), is_compressed });
        }

        let unincluded = twins.iter().filter(|twin| literal.is_some() || twin.path != first.path);
        self.unincluded.extend(unincluded.map(|twin| twin.path.into()));
        self.blobs.push(match literal {
            Some(bytes) => Blob { length: bytes.len(), contents: Contents::Bytes(bytes) },
            None => Blob { length: first.file.size as usize, contents: Contents::File(path) },
        });
        Ok(Stored { storage: Storage::Blob(self.blobs.len() - 1), is_compressed })
    }
}

/// Every resource, with its contents if it is to be compressed or may have a twin.
fn read<'a>(
    fs: &dyn FileSystem,
    files: &'a [(PathBuf, &LoadedFile)],
    compression: Compression,
) -> Result<Vec<Resource<'a>>, String> {
    let mut of_size = HashMap::<u64, usize>::new();
    for (_, file) in files.iter().filter(|(_, file)| file.bytes().is_none()) {
        *of_size.entry(file.size).or_default() += 1;
    }
    let is_needed =
        |file: &LoadedFile| compression == Compression::Deflate || of_size[&file.size] > 1;
    let each = files.iter().enumerate().map(|(index, (path, file))| {
        let contents = match file.bytes() {
            Some(bytes) => Some(bytes.into()),
            None if is_needed(file) || !is_watchable(path) => Some(
                fs.read(path, file.size)
                    .map_err(|error| format!("cannot read {}: {error}", path::display(path)))?,
            ),
            None => None,
        };
        Ok(Resource { index, path, file, contents })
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
