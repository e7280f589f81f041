//! Reads cargo's own files.

use std::path::Path;

use anyhow::{Context, Result};
use skills_core::path;
use toml_edit::DocumentMut;

/// A TOML file's text, and that text parsed.
pub(super) fn read_manifest(path: &Path) -> Result<(String, DocumentMut)> {
    let text = fs_err::read_to_string(path)?;
    let document = text.parse().with_context(|| format!("cannot read {}", path::display(path)))?;
    Ok((text, document))
}
