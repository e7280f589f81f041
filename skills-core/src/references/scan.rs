//! One quick pass over Markdown, so that the real parser runs only where a link may be broken.

use std::ops::Range;

use super::index::{Index, Near, resolve};
use super::link::ROOT_VARIABLES;
use crate::spec::SKILL_MD;

/// Files of the user's project that are written in capitals, whatever a skill bundles.
const PROJECT_FILES: [&str; 8] =
    ["README", "AGENTS", "CLAUDE", "GEMINI", "CHANGELOG", "CONTRIBUTING", "SECURITY", "LICENSE"];
/// No path is longer than this, and neither is a search for one's end.
const MAX_PATH: usize = 512;
/// After this many, a file's near misses are no longer looked for.
const MAX_NEAR_MISSES: usize = 100;

pub(crate) struct Scan {
    /// Whether something that looks like a link names no bundled file. It may yet be code.
    pub has_doubtful_link: bool,
    /// Paths outside links that are nearly those of bundled files.
    pub near_misses: Vec<(Range<usize>, Near)>,
}

impl Scan {
    pub fn new(markdown: &str, folder: &str, index: &Index) -> Self {
        let mut scan = Self { has_doubtful_link: false, near_misses: Vec::new() };
        let bytes = markdown.as_bytes();
        let (mut at, last) = (0, bytes.len().saturating_sub(1));
        while at < last {
            match bytes[at] {
                b']' if bytes[at + 1] == b'('
                    || (bytes[at + 1] == b':' && opens_line(bytes, at)) =>
                {
                    let target = link_target(bytes, at + 2);
                    scan.has_doubtful_link = scan.has_doubtful_link
                        || is_doubtful(
                            &markdown[target.clone()],
                            bytes.get(target.end),
                            folder,
                            index,
                        );
                    at = target.end;
                }
                b'.' | b'/' if is_path_byte(bytes[at + 1]) => {
                    let (word, name_start) = word_around(bytes, at);
                    at = if word.end > at { word.end } else { at + 1 };
                    if name_start < word.end
                        && index.may_resemble(bytes[name_start], word.end - name_start)
                        && scan.near_misses.len() < MAX_NEAR_MISSES
                    {
                        scan.near_misses.extend(near_miss(markdown, word, folder, index));
                    }
                }
                _ => at += 1,
            }
        }
        scan
    }
}

/// Whether the bracket that closes at `close` is the first on its line, after any quote or list marks.
fn opens_line(bytes: &[u8], close: usize) -> bool {
    let before = &bytes[close.saturating_sub(2 * MAX_PATH)..close];
    let Some(open) = before.iter().rposition(|&byte| byte == b'[') else { return false };
    let mut lead = before[..open].iter().rev().take_while(|&&byte| byte != b'\n');
    lead.all(|byte| matches!(byte, b' ' | b'\t' | b'>' | b'-' | b'*' | b'+' | b'.' | b'0'..=b'9'))
}

fn link_target(bytes: &[u8], mut start: usize) -> Range<usize> {
    let length = bytes.len();
    while start < length && matches!(bytes[start], b' ' | b'\t' | b'\n') {
        start += 1;
    }
    let mut end = start;
    while end < length && !matches!(bytes[end], b' ' | b'\t' | b'\n' | b')' | b']') {
        end += 1;
    }
    start..end
}

fn is_doubtful(target: &str, next: Option<&u8>, folder: &str, index: &Index) -> bool {
    // Only the parser can tell where these end, or what they stand for.
    let is_obscure =
        || !target.contains(':') && (target.contains(['<', '(', '\\', '&']) || next == Some(&b']'));
    target.len() > MAX_PATH || index.judge_link(folder, target).is_some() || is_obscure()
}

const fn is_path_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' | b'.' | b'/')
}

/// The run of path characters around `at`, less a full stop, and where its last part starts.
fn word_around(bytes: &[u8], at: usize) -> (Range<usize>, usize) {
    let (mut start, mut end, length) = (at, at, bytes.len());
    while start > 0 && at - start < MAX_PATH && is_path_byte(bytes[start - 1]) {
        start -= 1;
    }
    let mut name_start = start;
    while end < length && is_path_byte(bytes[end]) {
        end += 1;
        if bytes[end - 1] == b'/' {
            name_start = end;
        }
    }
    let mut dots = 0;
    while dots < 3 && end > at + 1 && bytes[end - 1] == b'.' {
        end -= 1;
        dots += 1;
    }
    (start..end, name_start)
}

fn near_miss(
    markdown: &str,
    mut word: Range<usize>,
    mut folder: &str,
    index: &Index,
) -> Option<(Range<usize>, Near)> {
    if word.len() > MAX_PATH {
        return None;
    }
    let after_slash = word.start + markdown[word.clone()].find('/').map_or(0, |slash| slash + 1);
    if after_slash > word.start
        && ROOT_VARIABLES.iter().any(|variable| markdown[..after_slash].ends_with(variable))
    {
        (word.start, folder) = (after_slash, "");
    }
    let (before, written, after) = (
        &markdown[markdown.floor_char_boundary(word.start.saturating_sub(MAX_PATH))..word.start],
        &markdown[word.clone()],
        &markdown[word.end..],
    );
    let is_bundled = |folder| resolve(folder, written).is_some_and(|path| index.has(&path));
    if is_bundled("") || is_bundled(folder) {
        return None;
    }
    // Part of something longer: an absolute path, a pattern, a variable, or a name with an accent.
    let run = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_fragment = written.starts_with('/')
        || run.contains("://")
        || before.ends_with(|c: char| matches!(c, '\\' | '$' | '}' | '%' | '\u{c0}'..='\u{52f}'))
        || (before.ends_with('*') && !after.starts_with('*'))
        || (after.starts_with('*') && !before.ends_with('*'))
        || after.starts_with(['{', '$', '('])
        || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(['*', '{', '<']));
    // The link itself is checked, and its label may be spelled freely.
    let is_label = after.trim_start_matches(['`', '*']).starts_with("](");
    let is_users = written.split_once('.').is_some_and(|(stem, _)| PROJECT_FILES.contains(&stem));
    if is_fragment || is_label || is_users {
        return None;
    }
    let is_bare = !written.contains('/');
    // `Node.js` is a product. And beside a reference, `DESIGN.md` is seldom its sibling.
    if is_bare && written.ends_with(".js") {
        return None;
    }
    let elsewhere = || index.near(folder, written).or_else(|| index.moved(written));
    let mut near = index.near("", written).or_else(|| (!is_bare).then(elsewhere)?)?;
    // `./App.tsx` or `Assets/Icon.png` may be the user's own, in the case that their project has.
    near.is_certain &= near.path.ends_with(".md")
        || ["scripts/", "references/"].iter().any(|own| near.path.contains(own));
    (!is_bare || (near.path != SKILL_MD && !index.has_name(written))).then_some((word, near))
}
