//! Decides how the bytes of each resource get into the binary: once, and compressed if asked.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use skills_check::fs::FileSystem;
use skills_check::load::File;
use skills_core::path;

#[derive(Default)]
pub(super) struct Blobs {
    /// The statics that `stored` refers to.
    pub items: Vec<TokenStream>,
    /// The files that no expression includes, and that rustc must still watch.
    pub unincluded: BTreeSet<PathBuf>,
    /// For each file, in order.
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
    path: &'a Path,
    file: &'a File,
    /// `None` for a large file that only rustc has to read.
    contents: Option<Cow<'a, [u8]>>,
}

pub(super) fn path_literal(path: &Path) -> Result<Literal, String> {
    let text =
        path.to_str().ok_or_else(|| format!("the path {} is not UTF-8", path::display(path)));
    text.map(Literal::string)
}

/// Whether `path` may be given to `include_bytes!`. Only the build script watches any other.
pub(super) fn is_watchable(path: &Path) -> bool {
    path.to_str().is_none_or(|path| path.is_ascii() || !path.contains(path::is_odd_space))
}

/// Stores `files`, each of which is at its path.
pub(super) fn store(
    fs: &dyn FileSystem,
    files: &[(PathBuf, &File)],
    compression: Compression,
) -> Result<Blobs, String> {
    let mut resources = read(fs, files, compression)?;
    resources
        .sort_by(|a, b| a.file.size.cmp(&b.file.size).then_with(|| a.contents.cmp(&b.contents)));
    let mut blobs = Blobs { stored: vec![Stored::default(); resources.len()], ..Blobs::default() };
    for twins in resources.chunk_by(|a, b| a.contents.is_some() && a.contents == b.contents) {
        let (first, path) = (&twins[0], path_literal(twins[0].path)?);
        let packed = first
            .contents
            .as_deref()
            .filter(|_| compression == Compression::Deflate)
            .and_then(deflate);
        // Bytes that are in no file go in as a literal.
        let literal = packed.as_deref().or(first
            .contents
            .as_deref()
            .filter(|_| first.file.is_stamped() || !is_watchable(first.path)));
        if twins.len() == 1 && literal.is_none() {
            blobs.stored[first.index].expression = quote!(bytes!(#path));
            continue;
        }
        let (length, bytes) = match literal {
            Some(bytes) => (bytes.len(), Literal::byte_string(bytes).into_token_stream()),
            None => (first.file.size as usize, quote!(bytes!(#path))),
        };
        let name = format_ident!("BLOB{}", blobs.items.len());
        blobs.items.push(quote!(static #name: [u8; #length] = *#bytes;));
        for twin in twins {
            blobs.stored[twin.index] =
                Stored { expression: quote!(&#name), is_compressed: packed.is_some() };
            if literal.is_some() || twin.path != first.path {
                blobs.unincluded.insert(twin.path.into());
            }
        }
    }
    Ok(blobs)
}

/// Every resource, with its contents if it is to be compressed or may have a twin.
fn read<'a>(
    fs: &dyn FileSystem,
    files: &'a [(PathBuf, &File)],
    compression: Compression,
) -> Result<Vec<Resource<'a>>, String> {
    let mut of_size = HashMap::<u64, usize>::new();
    for (_, file) in files.iter().filter(|(_, file)| file.bytes().is_none()) {
        *of_size.entry(file.size).or_default() += 1;
    }
    let is_needed = |file: &File| compression == Compression::Deflate || of_size[&file.size] > 1;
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
