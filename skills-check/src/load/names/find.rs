//! Goes through a Markdown file for the words that may name skills.

use std::ops::Range;

use super::cursor::LineCursor;
use super::mention::NameMention;
use super::need::DocumentKind;
use super::surroundings::{MAX_RUN, SearchedText, Surroundings};
use super::words::{Mark, NameWord, words};
use crate::load::document::SkillDocument;
use crate::load::skill::{LoadedFile, LoadedSkill};
use crate::syntax::fence::Fence;
use crate::syntax::markdown::{self, is_within};

/// Each Markdown file of `skill`, with its mentions in order.
pub(crate) fn name_mentions(
    skill: &LoadedSkill,
) -> impl Iterator<Item = (&SkillDocument, Vec<NameMention>)> {
    let body = skill.body.iter().map(|body| (body, DocumentKind::SkillMd));
    let resources = skill.files.iter().filter_map(LoadedFile::document);
    let all = body.chain(resources.map(|document| (document, DocumentKind::Resource)));
    all.map(|(document, kind)| (document, in_document(document, kind)))
}

/// Every name that the Markdown `text` may need a skill of. It is for fetching those skills before
/// they are checked.
pub fn needed_names(text: &str) -> Vec<String> {
    let body_start = Fence::find(text).map_or(0, |fence| fence.body_start);
    let markdown = markdown::parse(text, body_start);
    let words = words(text, &markdown.code, &markdown.blocks);
    let searched = SearchedText { text, body_start, kind: DocumentKind::SkillMd };
    let mentions = mentions_among(&words, searched, &markdown.blocks);
    mentions.into_iter().filter(NameMention::is_needed).map(|mention| mention.name).collect()
}

fn in_document(document: &SkillDocument, kind: DocumentKind) -> Vec<NameMention> {
    if document.is_history {
        return Vec::new();
    }
    let text = &document.file.text;
    let links: Vec<_> = document.links.iter().map(|(link, _)| link.span.clone()).collect();
    let mut words = words(text, &document.code, &document.blocks);
    words.retain(|word| {
        let is_in_link = is_within(&links, word.span.start) && word.mark != Mark::Folder;
        !is_in_link && !is_within(&document.comments, word.span.start)
    });
    let searched = SearchedText { text, body_start: document.body_start(), kind };
    mentions_among(&words, searched, &document.blocks)
}

fn mentions_among(
    words: &[NameWord],
    document: SearchedText,
    code_blocks: &[Range<usize>],
) -> Vec<NameMention> {
    let mut cursor = LineCursor::new(document.text, document.body_start, code_blocks);
    let mut found = Vec::new();
    for run in words.chunk_by(|first, second| are_joined(document.text, first, second)) {
        for word in run {
            cursor.go_to(word.span.start);
            found.extend(Surroundings { document, word, run, cursor: &cursor }.mention());
        }
    }
    found
}

/// Whether only a comma or the like is between two words. A remark in brackets may follow the first.
fn are_joined(text: &str, first: &NameWord, second: &NameWord) -> bool {
    let between = &text[first.span.end..second.span.start];
    if first.mark != second.mark || between.len() > MAX_RUN {
        return false;
    }
    let is_gap = |c| matches!(c, '`' | '*' | '"' | ' ' | '\n');
    let mut joint = between.trim_matches(is_gap);
    if joint.starts_with('(')
        && let Some((_, rest)) = joint.split_once(')')
    {
        joint = rest.trim_start();
    }
    let is_new_item = between.contains('\n') && joint == "+";
    !is_new_item
        && matches!(
            joint,
            "," | ", and" | ", or" | "and" | "or" | "/" | "+" | "→" | "->" | "·" | "、"
        )
}
