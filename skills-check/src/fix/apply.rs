//! Applies one round of fixes to one file, keeping its line ends.

use skills_core::vars::{self, Vars};

use super::verify::{self, Scope};
use crate::diagnostic::{Edit, FixAction};
use crate::text_file::{Encoding, TextFile, line_end};

/// What is to become of one file.
#[derive(Clone, Debug, Default)]
pub struct FileChange {
    /// Its bytes now, or `None` if it is to be created.
    pub before: Option<Vec<u8>>,
    /// Its bytes afterwards.
    pub after: Vec<u8>,
    /// Its new name, in the same folder.
    pub rename: Option<&'static str>,
    /// How many findings this fixes.
    pub fixed: usize,
}

impl FileChange {
    pub(super) fn of(bytes: Vec<u8>) -> Self {
        Self { before: Some(bytes.clone()), after: bytes, ..Self::default() }
    }
}

/// Applies those of `changes` that do not overlap and pass verification. Returns whether the
/// file's bytes changed.
pub(super) fn apply(file: &mut FileChange, changes: &[FixAction], vars: &Vars) -> bool {
    for change in changes {
        if let (FixAction::Rename(name), None) = (change, file.rename) {
            file.rename = Some(name);
            file.fixed += 1;
        }
    }
    let before = TextFile::decode("", &file.after);
    let edited = match changes.iter().any(|change| matches!(change, FixAction::ToUtf8)) {
        // The other fixes come back in the next round.
        true => Some((before.as_typed().into(), 1)),
        false => edit(&before, changes, vars),
    };
    let Some((bytes, count)) = edited else { return false };
    file.after = bytes;
    file.fixed += count;
    true
}

/// The file after the first group of edits that is sound, and how many findings that fixes.
fn edit(before: &TextFile, changes: &[FixAction], vars: &Vars) -> Option<(Vec<u8>, usize)> {
    let typed = before.is_editable().then(|| before.as_typed())?;
    let mark = if before.encoding == Encoding::Utf8Bom { "\u{feff}" } else { "" };
    // A placeholder reads as YAML of its own, so the proof is about the text that is embedded.
    let (old_text, _) = vars::fill(&before.text, vars);
    let attempt = |edits: &[&Edit], scope: Scope| {
        let bytes = [mark, &splice(&typed, edits)].concat().into_bytes();
        let after = TextFile::decode("", &bytes);
        let (new_text, _) = vars::fill(&after.text, vars);
        let is_sound = after.text != before.text
            && after.damage.is_none()
            && verify::stays_hidden(&old_text, &new_text)
            && verify::keeps_the_rest(&old_text, &new_text, scope);
        is_sound.then_some(bytes)
    };

    let (mut repairs, mut fields, mut body, mut in_body) =
        (Vec::new(), Vec::new(), Vec::<&Edit>::new(), 0);
    for change in changes {
        match change {
            FixAction::Repair(edit) => repairs.push(edit),
            FixAction::Fields { edit, keys } => fields.push((edit, keys)),
            FixAction::Body(edits)
                if body
                    .last()
                    .zip(edits.first())
                    .is_none_or(|(last, next)| last.span.end < next.span.start) =>
            {
                body.extend(edits);
                in_body += 1;
            }
            _ => {}
        }
    }
    // Repairs go together, as they were recovered: one alone may parse as something else. Other
    // fixes to the frontmatter are proved one at a time.
    let repaired = |edits: &[&Edit]| Some((attempt(edits, Scope::Repair)?, edits.len()));
    repaired(&repairs)
        .or_else(|| repairs.chunks(1).find_map(repaired))
        .or_else(|| {
            fields.iter().find_map(|&(edit, keys)| Some((attempt(&[edit], Scope::Keys(keys))?, 1)))
        })
        .or_else(|| Some((attempt(&body, Scope::Body)?, in_body)))
}

/// Makes `edits`, whose spans count a CRLF as one byte, in text that has its own line ends.
fn splice(saved: &str, edits: &[&Edit]) -> String {
    let line_end = line_end(saved);
    // For each line feed, its offset as read, and the carriage returns dropped up to it.
    let mut dropped = 0;
    let line_feeds = saved.match_indices('\n').map(|(at, _)| {
        dropped += at - saved[..at].trim_end_matches('\r').len();
        (at - dropped, dropped)
    });
    let line_feeds: Vec<_> = line_feeds.collect();
    let locate = |offset: usize| {
        let passed = &line_feeds[..line_feeds.partition_point(|&(at, _)| at < offset)];
        offset + passed.last().map_or(0, |&(_, dropped)| dropped)
    };
    let mut out = String::with_capacity(saved.len());
    let mut copied = 0;
    for Edit { span, text } in edits {
        // A span can be off only if the file changed after it was checked.
        let Some(kept) = saved.get(copied..locate(span.start)) else { return saved.into() };
        out.push_str(kept);
        out.push_str(&text.replace('\n', line_end));
        copied = locate(span.end);
    }
    saved.get(copied..).map_or_else(|| saved.into(), |rest| out + rest)
}
