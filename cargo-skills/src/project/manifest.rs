//! Reads and edits cargo's own files.

use std::path::Path;

use anyhow::{Context, Result};
use similar::{ChangeTag, TextDiff};
use skills_core::path;
use skills_write::single;
use toml_edit::DocumentMut;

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
    let edited = with_line_ends_of(&text, &manifest.to_string());
    Ok(single::replace(path, Some(text.as_bytes()), edited.as_bytes())?)
}

/// `edited`, in which each line that `saved` has too ends as it does there. A new line ends like the
/// one above it. toml_edit keeps neither these nor a byte-order mark.
fn with_line_ends_of(saved: &str, edited: &str) -> String {
    let unmarked = saved.trim_start_matches('\u{feff}');
    let mut out = saved[..saved.len() - unmarked.len()].to_owned();
    let saved_lines: Vec<_> = unmarked.split_inclusive('\n').collect();
    let old: Vec<_> = unmarked.lines().collect();
    let new: Vec<_> = edited.lines().collect();
    let mut line_end = "\n";
    for change in TextDiff::from_slices(&old, &new).iter_all_changes() {
        match change.old_index().map(|index| saved_lines[index]) {
            Some(line) if line.ends_with("\r\n") => line_end = "\r\n",
            Some(line) if line.ends_with('\n') => line_end = "\n",
            _ => {}
        }
        if change.tag() != ChangeTag::Delete {
            out.extend([change.value(), line_end]);
        }
    }
    out
}
