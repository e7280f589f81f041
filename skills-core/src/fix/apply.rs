//! Applies one round of fixes to one file, keeping its encoding and line ends.

use super::{Change, Edit, FileChange, verify};
use crate::text::{self, LineEnd, Text};

/// Applies those of `changes` that do not overlap and pass verification. Returns whether the
/// file's bytes changed.
pub(super) fn apply(file: &mut FileChange, changes: &[Change]) -> bool {
    for change in changes {
        match change {
            Change::Rename(name) if file.rename.is_none() => {
                file.rename = Some(name);
                file.fixed += 1;
            }
            _ => {}
        }
    }
    let recoded = changes.iter().find_map(|change| match change {
        Change::ToUtf8 => Some(text::characters(&file.after).0),
        Change::FromWindows1252 => text::from_windows_1252(&file.after)
            .filter(|recoded| verify::stays_readable(&file.after, recoded.as_bytes())),
        _ => None,
    });
    if let Some(recoded) = recoded {
        // The other fixes were found in the old encoding, and come back in the next round.
        file.after = recoded.into();
        file.fixed += 1;
        return true;
    }

    let before = Text::decode(file.after.clone());
    if before.damage.is_some() {
        // Writing it back would lose the bytes that could not be decoded.
        return false;
    }
    let saved = text::characters(&file.after).0;
    let attempt = |edits: &[&Edit], keys: &[&str], moves_body| {
        let bytes = text::encode_like(&file.after, &splice(&saved, edits));
        let after = Text::decode(bytes.clone());
        let is_sound = bytes != file.after
            && after.damage.is_none()
            && verify::keeps_the_rest(&before.content, &after.content, keys, moves_body);
        is_sound.then_some(bytes)
    };

    // Repairs go together, as they were recovered: one alone may parse as something else.
    let repairs = changes.iter().filter_map(|change| match change {
        Change::Fields { edit, keys } if keys.is_empty() => Some(edit),
        _ => None,
    });
    let repairs: Vec<_> = repairs.collect();
    if let Some(bytes) = attempt(&repairs, &[], false) {
        file.after = bytes;
        file.fixed += repairs.len();
        return true;
    }

    // Other fixes to the frontmatter are proved one at a time. Those to the body can go together.
    let field_fix = changes.iter().find_map(|change| match change {
        Change::Fields { edit, keys } => {
            attempt(&[edit], &keys.iter().map(String::as_str).collect::<Vec<_>>(), false)
        }
        _ => None,
    });
    let (mut edits, mut count) = (Vec::<&Edit>::new(), 0);
    for change in changes {
        if let Change::Body(own) = change
            && edits
                .last()
                .zip(own.first())
                .is_none_or(|(last, next)| last.span.end < next.span.start)
        {
            edits.extend(own);
            count += 1;
        }
    }
    let fixed =
        field_fix.map(|bytes| (bytes, 1)).or_else(|| Some((attempt(&edits, &[], true)?, count)));
    let Some((bytes, count)) = fixed else { return false };
    file.after = bytes;
    file.fixed += count;
    true
}

/// Makes `edits`, whose spans count a CRLF as one byte, in text that has its own line ends.
fn splice(saved: &str, edits: &[&Edit]) -> String {
    let line_end = LineEnd::of(saved);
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
        out.push_str(&text.replace('\n', line_end.as_str()));
        copied = locate(span.end);
    }
    saved.get(copied..).map_or_else(|| saved.into(), |rest| out + rest)
}
