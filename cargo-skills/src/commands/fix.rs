//! Carries out a plan of fixes, or shows it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use similar::TextDiff;
use skills_core::diagnostic::display_path;
use skills_core::escape::terminal_line;
use skills_core::fix::{FileChange, Plan};
use skills_core::text::{Encoding, Text};

use crate::atomic;
use crate::output::Output;
use crate::target::Target;

/// Returns how many findings were mended.
pub fn write(plan: &Plan) -> Result<usize> {
    for (path, change) in &plan.files {
        write_file(path, change).with_context(|| format!("cannot fix {}", display_path(path)))?;
    }
    Ok(plan.files.values().map(|change| change.fixed).sum())
}

fn write_file(path: &Path, FileChange { before, after, rename, .. }: &FileChange) -> Result<()> {
    let Some(before) = before else { return atomic::create(path, after) };
    // A file that two skills link to may have been mended through the other.
    let now = fs::read(path)?;
    if now != *after {
        ensure!(now == *before, "it changed while it was being checked; run this again");
        atomic::replace(path, after)?;
    }
    // The check found no file of this name. On some systems the name leads to this very file.
    rename.map_or(Ok(()), |name| Ok(fs::rename(path, path.with_file_name(name))?))
}

pub fn preview(plan: &Plan, target: &Target, out: &mut Output) {
    for (path, FileChange { before, after, rename, .. }) in &plan.files {
        let shown = |path: &Path| terminal_line(&target.shown(path)).into_owned();
        let old_name = if before.is_some() { shown(path) } else { "/dev/null".into() };
        let new_name = shown(&rename.map_or(path.clone(), |name| path.with_file_name(name)));
        if rename.is_some() {
            out.lines(&format!("rename {old_name} to {new_name}"));
        }
        let (old, new) =
            (Text::decode(before.clone().unwrap_or_default()), Text::decode(after.clone()));
        if old.encoding != new.encoding || old.damage.is_some() {
            out.lines(&format!("save {new_name} as plain UTF-8"));
        }
        // With its own line ends where it can be, so that `patch` takes the diff.
        let comparable = |text: &Text| match old.encoding == Encoding::Utf8 && old.damage.is_none()
        {
            true => String::from_utf8_lossy(text.bytes()).into_owned(),
            false => text.content.clone(),
        };
        let (old, new) = (comparable(&old), comparable(&new));
        let diff = TextDiff::from_lines(&old, &new)
            .unified_diff()
            .header(&old_name, &new_name)
            .to_string();
        if let Some(diff) = diff.strip_suffix('\n') {
            out.document(diff);
        }
    }
}
