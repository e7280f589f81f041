//! Finds the paths in prose and commands that were meant to name a bundled file.

use std::ops::Range;

use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::head;

use super::index::{Index, Near};
use super::link::{Target, has_samples, is_placeholder};
use super::outward::{Form, Outward, outward};
use super::prose::{is_anothers, is_example, is_written_to, path_words};
use crate::syntax::markdown::{Link, is_within};

/// Files of the user's project that are written in capitals, whatever a skill bundles.
const PROJECT_FILES: [&str; 8] =
    ["README", "AGENTS", "CLAUDE", "GEMINI", "CHANGELOG", "CONTRIBUTING", "SECURITY", "LICENSE"];
/// The folders that the specification suggests for a skill's files.
const USUAL_FOLDERS: [&str; 3] = ["references/", "scripts/", "assets/"];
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

/// A Markdown file, and the files of its skill.
pub(crate) struct Page<'a> {
    pub text: &'a str,
    /// Where the Markdown starts.
    pub start: usize,
    /// Its folder inside the skill.
    pub folder: &'a str,
    pub links: &'a [(Link, Target)],
    pub code: &'a [Range<usize>],
    pub blocks: &'a [Range<usize>],
    pub index: &'a Index,
}

impl Page<'_> {
    /// The paths that nearly name a bundled file, and those that only the whole set can resolve.
    pub fn paths(&self) -> (Vec<Mention>, Vec<Outward>) {
        let mut outward =
            outward(self.text, self.start, self.folder, self.links, self.code, self.index);
        let mut near_misses = Vec::new();
        for word in path_words(self.text, self.start).filter(|word| word.len() <= MAX_PATH) {
            let (folder, name) = path::split(&self.text[word.clone()]);
            let may_resemble = self.index.may_resemble(name);
            if near_misses.len() == MAX_NEAR_MISSES || (folder.is_empty() && !may_resemble) {
                continue;
            }
            let Some(absent) = self.absent(word) else { continue };
            match may_resemble.then(|| self.near_miss(&absent)).flatten() {
                Some(near) => near_misses.push(Mention { span: absent.span, near }),
                None => outward.extend(self.own_file(absent)),
            }
        }
        (near_misses, outward)
    }

    /// The word, if it is a whole path that is meant to exist, and names nothing in the skill.
    fn absent(&self, mut span: Range<usize>) -> Option<Absent> {
        let text = self.text;
        let after_slash = span.start + text[span.clone()].find('/').map_or(0, |slash| slash + 1);
        let is_rooted = after_slash > span.start
            && path::FOLDER_VARIABLES
                .iter()
                .any(|variable| text[..after_slash].ends_with(variable));
        if is_rooted {
            span.start = after_slash;
        }
        let (written, after) = (&text[span.clone()], &text[span.end..]);
        if written.starts_with('/')
            || self.index.finds(if is_rooted { "" } else { self.folder }, written)
        {
            return None;
        }
        let before = &text[head(text, span.start.saturating_sub(MAX_PATH)).len()..span.start];
        // Part of something longer: a URL, a pattern, a variable, or a name with an accent.
        let run = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        let is_fragment = run.contains("://")
            || before
                .ends_with(|c: char| matches!(c, '\\' | '$' | '}' | '%' | '\u{c0}'..='\u{52f}'))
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
        let is_users =
            written.split_once('.').is_some_and(|(stem, _)| PROJECT_FILES.contains(&stem));
        let lead =
            if is_rooted { before.trim_end_matches(|c: char| !c.is_whitespace()) } else { before };
        (!is_fragment && !is_link && !is_users && !is_written_to(lead))
            .then_some(Absent { span, is_rooted })
    }

    fn near_miss(&self, Absent { span, is_rooted }: &Absent) -> Option<Near> {
        let (written, index) = (&self.text[span.clone()], self.index);
        let is_bare = !written.contains('/');
        // `Node.js` is a product. And beside a reference, `DESIGN.md` is seldom its sibling.
        if is_bare && written.ends_with(".js") {
            return None;
        }
        let elsewhere = || {
            index
                .near(if *is_rooted { "" } else { self.folder }, written)
                .or_else(|| index.moved(written))
        };
        let mut near = index.near("", written).or_else(|| (!is_bare).then(elsewhere)?)?;
        // `./App.tsx` or `Assets/Icon.png` may be the user's own, in the case that their project has.
        near.is_certain &= near.path.ends_with(".md")
            || ["scripts/", "references/"].iter().any(|own| near.path.contains(own));
        // A command runs in the user's folder, so a relative path in one may be a file there.
        let is_argument = is_within(self.blocks, span.start)
            || (is_within(self.code, span.start) && !self.text[..span.start].ends_with('`'));
        near.is_certain &= *is_rooted || !is_argument;
        near.is_certain &= !is_anothers(&self.text[..span.start], &self.text[span.end..]);
        (!is_bare || (near.path != SKILL_MD && !index.has_name(written))).then_some(near)
    }

    /// The path, if it looks like that of a file which a skill would bundle.
    fn own_file(&self, Absent { span, is_rooted }: Absent) -> Option<Outward> {
        let written = &self.text[span.clone()];
        let reading = path::resolve("", written)?;
        let (folder, name) = path::split(&reading);
        let is_usual = USUAL_FOLDERS.iter().any(|usual| folder.starts_with(usual));
        let has_extension = name
            .rsplit_once('.')
            .is_some_and(|(stem, end)| !stem.is_empty() && end.starts_with(char::is_alphabetic));
        let is_cut_short = self.text[span.end..].starts_with(['<', '[', '…']);
        if !has_extension
            || is_cut_short
            || has_samples(self.folder)
            || is_placeholder(&reading)
            || is_example(name)
            || (!is_rooted && is_anothers(&self.text[..span.start], &self.text[span.end..]))
        {
            return None;
        }
        // Code blocks are mostly about the user's project, whose folders have the same names.
        let is_in_own_folder = !is_within(self.blocks, span.start)
            && !folder.is_empty()
            && self.index.has_folder(folder);
        let form = if is_rooted || is_in_own_folder {
            Form::Own
        } else if is_usual {
            Form::Unplaced
        } else {
            return None;
        };
        Some(Outward {
            written: written.into(),
            span,
            is_replaceable: true,
            form,
            readings: vec![reading],
        })
    }
}

struct Absent {
    span: Range<usize>,
    /// Whether a variable for the skill's folder stands before it.
    is_rooted: bool,
}
