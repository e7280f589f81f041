//! Reads and edits cargo's own files.

use std::path::Path;

use anyhow::{Context, Result};
use similar::{ChangeTag, TextDiff};
use skills_core::path;
use skills_write::single;
use toml_edit::{DocumentMut, Item};

pub(super) fn read_toml(path: &Path) -> Result<DocumentMut> {
    parse(&fs_err::read_to_string(path)?, path)
}

fn parse(text: &str, path: &Path) -> Result<DocumentMut> {
    text.parse().with_context(|| format!("cannot read {}", path::display(path)))
}

/// The item that `keys` lead to, each in the table of the one before.
pub(super) fn item_at<'d>(document: &'d DocumentMut, keys: &[&str]) -> Option<&'d Item> {
    let mut item = document.as_item();
    for key in keys {
        item = item.get(key)?;
    }
    Some(item)
}

/// Changes a manifest, keeping its comments, layout and line ends.
pub(super) fn edit_manifest(
    path: &Path,
    edit: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<()> {
    let text = fs_err::read_to_string(path)?;
    let mut manifest = parse(&text, path)?;
    edit(&mut manifest)?;
    let edited = with_line_ends_of(&text, &manifest.to_string());
    Ok(single::replace(path, Some(text.as_bytes()), edited.as_bytes())?)
}

/// `edited`, in which each line that `saved` has too ends as it does there. A new line ends like the
/// one above it. toml_edit keeps neither these nor a byte-order mark.
fn with_line_ends_of(saved: &str, edited: &str) -> String {
    let unmarked = saved.trim_start_matches('\u{feff}');
    let byte_order_mark = &saved[..saved.len() - unmarked.len()];
    let mut out = byte_order_mark.to_owned();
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
            out.push_str(change.value());
            out.push_str(line_end);
        }
    }
    out
}
