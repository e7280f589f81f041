//! Reads and edits cargo's own files.

use std::path::Path;

use anyhow::{Context, Result};
use skills_core::path;
use toml_edit::DocumentMut;

use crate::atomic;

/// A TOML file's text, and that text parsed.
pub(super) fn read_manifest(path: &Path) -> Result<(String, DocumentMut)> {
    let text = fs_err::read_to_string(path)?;
    let document = text.parse().with_context(|| format!("cannot read {}", path::display(path)))?;
    Ok((text, document))
}

/// Changes a manifest, keeping its comments, layout and line ends.
pub(super) fn edit_manifest(
    path: &Path,
    edit: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<()> {
    let (text, mut manifest) = read_manifest(path)?;
    edit(&mut manifest)?;
    let mut edited = manifest.to_string();
    if text.contains("\r\n") {
        edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    atomic::replace(path, edited.as_bytes())
}
