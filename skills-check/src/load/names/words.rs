//! The words of a text that have the shape of a skill's name.

use std::ops::Range;

use crate::syntax::markdown::is_within;

/// A name as it may be written: `brief`, `sales:brief`, `/brief` or `/sales:brief`.
pub(super) struct NameWord<'a> {
    pub span: Range<usize>,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    /// Whether it starts with the `/` by which a user calls a skill.
    pub is_command: bool,
    pub mark: Mark,
}

impl NameWord<'_> {
    pub fn has_hyphen(&self) -> bool {
        self.name.contains('-')
    }
}

/// What sets a word apart from the text around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    None,
    Code,
    Bold,
    Quotes,
    /// It is only a part of some inline code.
    InCode,
    /// It is the folder in `../NAME/SKILL.md`.
    Folder,
    /// It is the folder in `NAME/`, `category/NAME` or `NAME/references/…`.
    Path,
}

/// The words that stand out from plain prose, in order. `code` has the spans of inline code, and
/// `blocks` those of the code blocks, which are not read.
pub(super) fn words<'a>(
    text: &'a str,
    code: &[Range<usize>],
    blocks: &[Range<usize>],
) -> Vec<NameWord<'a>> {
    let mut found = Vec::new();
    let mut at = 0;
    // An empty block at the end has the text after the last real one searched too.
    let end = text.len()..text.len();
    for block in blocks.iter().chain([&end]) {
        while let Some(place) = next_likely_place(text.as_bytes(), at..block.start) {
            let span = run_around(text, place);
            at = span.end;
            found.extend(as_name(text, span, code));
        }
        at = block.end;
    }
    found
}

/// An offset in the next word that has a sign in or before it, or "skill" after it. An unoptimized
/// macro runs this plain loop many times faster than it would split all the text into words.
fn next_likely_place(bytes: &[u8], within: Range<usize>) -> Option<usize> {
    let mut at = within.start;
    while at + 1 < within.end {
        match bytes[at] {
            b'-' | b':' | b'/' | b'`' | b'*' | b'"' if bytes[at + 1].is_ascii_lowercase() => {
                return Some(at + 1);
            }
            // The `k` of "skill" is its rarest letter.
            b'k' => match last_letter_before_skill(bytes, at) {
                // A word that ends before `within` has been returned already.
                Some(letter) if letter >= within.start => return Some(letter),
                _ => at += 1,
            },
            _ => at += 1,
        }
    }
    None
}

/// Where the word before "skill" ends, if the `k` at this offset is that of "skill".
fn last_letter_before_skill(bytes: &[u8], k: usize) -> Option<usize> {
    let letter = k.checked_sub("x s".len())?;
    match bytes[letter..] {
        [b'a'..=b'z', gap, b's', b'k', b'i', b'l', b'l', ..] if gap.is_ascii_whitespace() => {
            Some(letter)
        }
        _ => None,
    }
}

/// The whole word, path or address that contains `at`.
fn run_around(text: &str, at: usize) -> Range<usize> {
    let is_part = |byte: u8| {
        byte.is_ascii_alphanumeric()
            || matches!(byte, b'-' | b'_' | b':' | b'/' | b'.' | b'@' | b'$')
    };
    let bytes = text.as_bytes();
    let mut span = at..at;
    while span.start > 0 && is_part(bytes[span.start - 1]) {
        span.start -= 1;
    }
    while span.end < bytes.len() && is_part(bytes[span.end]) {
        span.end += 1;
    }
    span
}

/// The name in `run`, which is a whole word, path or address.
fn as_name<'a>(text: &'a str, run: Range<usize>, code: &[Range<usize>]) -> Option<NameWord<'a>> {
    let written = text[run.clone()].trim_end_matches(['.', ':']);
    let span = run.start..run.start + written.len();
    let in_path = |name, mark| NameWord {
        span: span.clone(),
        namespace: None,
        name,
        is_command: false,
        mark,
    };
    if let Some(folder) = written.strip_suffix("/SKILL.md")
        && let Some((_, name)) = folder.rsplit_once("../")
    {
        return is_name(name).then(|| in_path(name, Mark::Folder));
    }
    if written.contains('/')
        && let Some(name) = folder_in(written)
    {
        return is_within(code, span.start).then(|| in_path(name, Mark::Path));
    }
    as_plain_name(text, span, code)
}

/// The name at `span`, if it is only that, with perhaps a `/` and a namespace.
fn as_plain_name<'a>(
    text: &'a str,
    span: Range<usize>,
    code: &[Range<usize>],
) -> Option<NameWord<'a>> {
    let written = &text[span.clone()];
    let is_command = written.starts_with('/');
    let full_name = written.strip_prefix('/').unwrap_or(written);
    let (namespace, name) = match full_name.split_once(':') {
        Some((namespace, _)) if !is_name(namespace) => return None,
        Some((namespace, name)) => (Some(namespace), name),
        None => (None, full_name),
    };
    let is_placeholder = matches!(name, "name" | "skill-name");
    if !is_name(name) || is_placeholder {
        return None;
    }

    let before = &text[..span.start];
    let after = text[span.end..].trim_start_matches(':');
    // A closing tag, the end of a path, or a part of a word in another script.
    let continues_something = if is_command {
        before.ends_with(['<', '>', '}', ')', '~', '*']) && !before.ends_with("**")
    } else {
        before.ends_with(char::is_lowercase)
    };
    if continues_something || after.starts_with(char::is_lowercase) {
        return None;
    }

    let mark = if before.ends_with('`') && (after.starts_with('`') || is_command) {
        Mark::Code
    } else if is_within(code, span.start) {
        Mark::InCode
    } else if before.ends_with("**") && after.starts_with("**") {
        Mark::Bold
    } else if before.ends_with(['"', '\'', '“']) && after.starts_with(['"', '\'', '”']) {
        Mark::Quotes
    } else {
        Mark::None
    };
    Some(NameWord { span, namespace, name, is_command, mark })
}

/// The part of a relative path that may be the folder of a skill.
fn folder_in(path: &str) -> Option<&str> {
    let inner = ["/SKILL.md", "/references/", "/scripts/"].iter().find_map(|part| path.find(part));
    let folder = inner.map_or(path.trim_end_matches('/'), |end| &path[..end]);
    let name = folder.rsplit('/').next()?;
    (name.contains('-') && folder.split('/').all(is_name)).then_some(name)
}

fn is_name(word: &str) -> bool {
    let is_allowed = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let bytes = word.as_bytes();
    (2..=64).contains(&bytes.len())
        && bytes[0] != b'-'
        && bytes[bytes.len() - 1] != b'-'
        && bytes.iter().all(is_allowed)
        && bytes.iter().any(u8::is_ascii_lowercase)
}
