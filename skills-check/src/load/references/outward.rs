//! Collects the paths that only the whole set can resolve.

use std::ops::Range;

use skills_core::path::{self, FOLDER_VARIABLES};

use super::link::{Target, decode, has_samples, is_usual_folder};
use super::page::Page;
use crate::syntax::markdown::is_within;

/// A path in a skill's Markdown that names none of its own files.
#[derive(Clone, Debug)]
pub(crate) struct Outward {
    pub written: String,
    /// What a finding underlines.
    pub span: Range<usize>,
    /// Whether `span` is just the path, so that a fix can replace it.
    pub is_replaceable: bool,
    pub form: Form,
    /// What it is from the skill's folder: read from its own file, and then from that folder.
    pub readings: Vec<String>,
}

/// How sure it is that the author means a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Link,
    Backticks,
    /// In prose, a code block or a sample. It counts if it leads somewhere, and is never wrong.
    Mention,
    /// Outside a link, and plainly meant as a file of the skill itself.
    Own,
    /// Outside a link, in a folder that skills often have and this one may not.
    Unplaced,
    /// Under the variable for the folder of the plugin that the skill came in.
    InPlugin,
}

/// How far above a skill's folder that of its plugin may be.
const MAX_PLUGIN_DEPTH: usize = 3;

/// Those of the links, and of the paths that climb or start in the plugin's folder.
pub(super) fn outward(page: &Page) -> Vec<Outward> {
    let &Page { text, start, folder, links, code, index, .. } = page;
    let is_sample = has_samples(folder) || is_sample_output(page);
    let found = |written: &str, path: &str, span, is_replaceable, form| {
        let mut readings = match path::split_variable(path) {
            Some((_, rest)) => vec![path::normalize("", rest)],
            None => vec![path::normalize(folder, path), path::normalize("", path)],
        };
        readings.dedup();
        let form = if is_sample { Form::Mention } else { form };
        Outward { written: written.into(), span, is_replaceable, form, readings }
    };
    let linked = links.iter().filter(|(_, target)| matches!(target, Target::Elsewhere));
    let linked = linked.map(|(link, _)| {
        found(&link.path, &decode(&link.path), link.marked(), link.path_span.is_some(), Form::Link)
    });
    let is_in_link = |at| {
        let next = links.partition_point(|(link, _)| link.span.end <= at);
        links.get(next).is_some_and(|(link, _)| link.span.contains(&at))
    };
    let words = climbing_words(text, start)
        .filter(|word| !is_in_link(word.start) && !index.finds(folder, &text[word.clone()]));
    let typed = words.map(|word| {
        let written = &text[word.clone()];
        let is_code = is_within(code, word.start) || path::split_variable(written).is_some();
        found(written, written, word, true, if is_code { Form::Backticks } else { Form::Mention })
    });
    linked.chain(typed).chain(plugin_paths(page)).collect()
}

/// Whether the page shows what the skill makes: it is in a folder of its own, and all its links
/// lead to files below it that are not there.
fn is_sample_output(page: &Page) -> bool {
    let mut to_files = page.links.iter().filter(|(_, target)| !matches!(target, Target::Unrelated));
    let is_below = |path: &str| {
        let top = path.trim_start_matches("./").split_once('/').map(|(top, _)| top);
        top.is_some_and(|top| {
            top != ".." && !is_usual_folder(top) && !page.index.finds(page.folder, top)
        })
    };
    let top = page.folder.split('/').next().unwrap_or_default();
    !top.is_empty()
        && !is_usual_folder(top)
        && to_files.clone().next().is_some()
        && to_files.all(|(link, _)| is_below(&link.path))
}

fn plugin_paths(page: &Page) -> Vec<Outward> {
    const VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";
    let text = page.text;
    let mut found = Vec::new();
    for (at, _) in text.match_indices('$').filter(|&(at, _)| at >= page.start) {
        let Some(after) = text[at + 1..].trim_start_matches('{').strip_prefix(VARIABLE) else {
            continue;
        };
        let after = after.strip_prefix(":-.").unwrap_or(after);
        let Some(tail) = after.trim_start_matches(['}', '"']).strip_prefix('/') else { continue };
        let rest = tail[..tail.find(|c| !is_part(c)).unwrap_or(tail.len())].trim_end_matches('.');
        if page.index.finds("", rest) || is_within(page.comments, at) {
            continue;
        }
        let span = at..text.len() - tail.len() + rest.len();
        found.push(Outward {
            written: text[span.clone()].into(),
            span,
            is_replaceable: false,
            form: Form::InPlugin,
            readings: (1..=MAX_PLUGIN_DEPTH)
                .map(|up| path::normalize(&"../".repeat(up), rest))
                .collect(),
        });
    }
    found
}

fn is_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/')
}

/// Each path that starts with `../`, perhaps after a variable for the skill's folder.
fn climbing_words(text: &str, start: usize) -> impl Iterator<Item = Range<usize>> {
    let mut passed = start;
    text[start..].match_indices('/').filter_map(move |(slash, _)| {
        let before =
            text[..start + slash].strip_suffix("..").filter(|before| before.len() >= passed)?;
        let word = &text[before.len()..];
        // Prose in some scripts goes on without a space, but a path ends at its extension.
        let word = &word[..word.find(|c| !is_part(c)).unwrap_or(word.len())];
        let word = word
            .find(".md")
            .filter(|&at| !word[at + 3..].starts_with(|c: char| c.is_ascii()))
            .map_or(word, |at| &word[..at + 3]);
        passed = before.len() + word.len();
        let end = before.len() + word.trim_end_matches('.').len();
        let before = before.strip_suffix("./").unwrap_or(before);
        match FOLDER_VARIABLES.iter().find_map(|variable| before.strip_suffix(variable)) {
            Some(before) => Some(before.len()..end),
            None => (!before.ends_with(|c: char| c.is_ascii() && is_part(c)))
                .then_some(before.len()..end),
        }
    })
}
