//! Finds the paths in prose and commands that nearly name a bundled file.

use std::ops::Range;

use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::head;

use super::index::{Index, Near};

/// Files of the user's project that are written in capitals, whatever a skill bundles.
const PROJECT_FILES: [&str; 8] =
    ["README", "AGENTS", "CLAUDE", "GEMINI", "CHANGELOG", "CONTRIBUTING", "SECURITY", "LICENSE"];
/// No path is longer than this, and neither is a search for one's end.
const MAX_PATH: usize = 512;
/// After this many, a file's near misses are no longer looked for.
const MAX_NEAR_MISSES: usize = 100;

/// A path as it was written, and what it was meant to be.
#[derive(Debug)]
pub(crate) struct Mention {
    pub span: Range<usize>,
    pub near: Near,
}

/// The near misses in `text` from `start` on, for a file in `folder`.
pub(crate) fn near_misses(text: &str, start: usize, folder: &str, index: &Index) -> Vec<Mention> {
    if !index.has_resources() {
        return Vec::new();
    }
    let words = path_words(text, start).filter(|word| {
        word.len() <= MAX_PATH && index.may_resemble(path::split(&text[word.clone()]).1)
    });
    words.filter_map(|word| near_miss(text, word, folder, index)).take(MAX_NEAR_MISSES).collect()
}

/// Each run of path characters that has a `.` or a `/` inside, less a full stop.
fn path_words(text: &str, start: usize) -> impl Iterator<Item = Range<usize>> {
    let marks = ['.', '/'].into_iter().flat_map(|mark| text[start..].match_indices(mark));
    let mut marks: Vec<_> = marks.map(|(at, _)| start + at).collect();
    marks.sort();
    let mut passed = start;
    marks.into_iter().filter_map(move |mark| {
        if mark < passed || !text[mark + 1..].starts_with(is_path_character) {
            return None;
        }
        let first = passed + text[passed..mark].trim_end_matches(is_path_character).len();
        passed = text.len() - text[mark..].trim_start_matches(is_path_character).len();
        Some(first..mark + text[mark..passed].trim_end_matches('.').len())
    })
}

fn is_path_character(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '.' | '/')
}

fn near_miss(
    markdown: &str,
    mut word: Range<usize>,
    mut folder: &str,
    index: &Index,
) -> Option<Mention> {
    let after_slash = word.start + markdown[word.clone()].find('/').map_or(0, |slash| slash + 1);
    if after_slash > word.start
        && path::FOLDER_VARIABLES.iter().any(|variable| markdown[..after_slash].ends_with(variable))
    {
        (word.start, folder) = (after_slash, "");
    }
    let (before, written, after) = (
        &markdown[head(markdown, word.start.saturating_sub(MAX_PATH)).len()..word.start],
        &markdown[word.clone()],
        &markdown[word.end..],
    );
    if index.finds(folder, written) {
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
    // A link's target is checked as a link, and its label may be spelled freely.
    let is_link = after.trim_start_matches(['`', '*']).starts_with("](")
        || run.rsplit_once("](").is_some_and(|(_, target)| !target.contains([')', ']']))
        || ["](", "]:"]
            .iter()
            .any(|opener| before.trim_end_matches([' ', '\t', '\n', '<']).ends_with(opener));
    let is_users = written.split_once('.').is_some_and(|(stem, _)| PROJECT_FILES.contains(&stem));
    if is_fragment || is_link || is_users {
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
    (!is_bare || (near.path != SKILL_MD && !index.has_name(written)))
        .then_some(Mention { span: word, near })
}
