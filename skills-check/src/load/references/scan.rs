//! Finds the paths in prose and commands that were meant to name a bundled file.

use std::collections::HashSet;
use std::ops::Range;

use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::head;

use super::index::Near;
use super::link::{has_samples, is_placeholder, is_usual_folder};
use super::outward::{Form, Outward, outward};
use super::page::Page;
use super::prose::{is_anothers, is_example, is_said_to_be_made, is_written_to, path_words};
use crate::syntax::markdown::is_within;

/// Files of the user's project that are written in capitals, whatever a skill bundles.
const PROJECT_FILES: [&str; 8] =
    ["README", "AGENTS", "CLAUDE", "GEMINI", "CHANGELOG", "CONTRIBUTING", "SECURITY", "LICENSE"];
const SCRIPT_EXTENSIONS: [&str; 11] =
    ["py", "sh", "bash", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1", "rs"];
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

impl Page<'_> {
    /// The paths that nearly name a bundled file, and those that only the whole set can resolve.
    pub fn paths(&self) -> (Vec<Mention>, Vec<Outward>) {
        let mut outward = outward(self);
        let mut absent = Vec::new();
        let mut placed_elsewhere = HashSet::new();
        for word in path_words(self.text, self.start).filter(|word| word.len() <= MAX_PATH) {
            let (folder, name) = path::split(&self.text[word.clone()]);
            placed_elsewhere.extend(tail_outside_skill(&self.text[word.clone()]));
            // A comment is a note to the skill's authors, about their own repository.
            if (!folder.is_empty() || self.index.may_resemble(name))
                && !is_within(self.comments, word.start)
            {
                absent.extend(self.absent(word));
            }
        }
        let written = |path: &Absent| &self.text[path.span.clone()];
        let made: HashSet<_> = absent.iter().filter(|path| path.is_made).map(written).collect();
        let mut near_misses = Vec::new();
        for path in absent.into_iter().filter(|path| !made.contains(written(path))) {
            let may_resemble = self.index.may_resemble(path::split(written(&path)).1);
            match may_resemble.then(|| self.near_miss(&path)).flatten() {
                Some(near) => near_misses.push(Mention { span: path.span, near }),
                None if !path.is_rooted && placed_elsewhere.contains(written(&path)) => {}
                None => outward.extend(self.own_file(path)),
            }
            if near_misses.len() == MAX_NEAR_MISSES {
                break;
            }
        }
        (near_misses, outward)
    }

    /// The word, if it is a whole path that names nothing in the skill.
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
            || ["](", "]:", "[["]
                .iter()
                .any(|opener| before.trim_end_matches([' ', '\t', '\n', '<']).ends_with(opener));
        let is_users =
            written.split_once('.').is_some_and(|(stem, _)| PROJECT_FILES.contains(&stem));
        let lead =
            if is_rooted { before.trim_end_matches(|c: char| !c.is_whitespace()) } else { before };
        (!is_fragment && !is_link && !is_users).then(|| Absent {
            span,
            is_rooted,
            is_made: is_written_to(lead) || is_said_to_be_made(after),
        })
    }

    fn near_miss(&self, Absent { span, is_rooted, .. }: &Absent) -> Option<Near> {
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
        // A program or a module often has a page of its own name.
        let adds_markdown = path::is_markdown(&near.path) && !path::split(written).1.contains('.');
        let is_in_block = is_within(self.blocks, span.start);
        if adds_markdown && (is_in_block || !written.contains("references/")) {
            return None;
        }
        // A README's commands are run in the reader's project, on copies of the files.
        if is_in_block && self.name == "README.md" && !near.is_certain {
            return None;
        }
        // `./App.tsx` or `Assets/Icon.png` may be the user's own, in the case that their project has.
        near.is_certain &= near.path.ends_with(".md")
            || ["scripts/", "references/"].iter().any(|own| near.path.contains(own));
        // A command runs in the user's folder, so a relative path in one may be a file there.
        let is_argument = is_in_block
            || (is_within(self.code, span.start) && !self.text[..span.start].ends_with('`'));
        near.is_certain &= *is_rooted || !is_argument;
        near.is_certain &= !is_anothers(&self.text[..span.start], &self.text[span.end..]);
        (!is_bare || (near.path != SKILL_MD && !index.has_name(written))).then_some(near)
    }

    /// Whether the path at `at` is in a README's command, or in the plain text of a reference's table.
    fn is_illustration(&self, at: usize) -> bool {
        if is_within(self.blocks, at) {
            return self.name == "README.md";
        }
        let before = &self.text[head(self.text, at.saturating_sub(MAX_PATH)).len()..at];
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_inside_cell = line.starts_with('|') && !line.trim_end().ends_with('|');
        is_inside_cell && self.name != SKILL_MD && !is_within(self.code, at)
    }

    /// The path, if it looks like that of a file which a skill would bundle.
    fn own_file(&self, Absent { span, is_rooted, .. }: Absent) -> Option<Outward> {
        let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
        let written = &self.text[span.clone()];
        let reading = path::resolve("", written)?;
        let (folder, name) = path::split(&reading);
        let (stem, extension) = name.rsplit_once('.')?;
        if stem.len() < 2
            || !extension.starts_with(char::is_alphabetic)
            || after.starts_with(['<', '[', '…'])
            || has_samples(self.folder)
            || is_placeholder(&reading)
            || is_example(before)
            || (!is_rooted && (is_anothers(before, after) || self.is_illustration(span.start)))
        {
            return None;
        }
        let top = folder.split('/').next().unwrap_or_default();
        let is_script = SCRIPT_EXTENSIONS.contains(&extension);
        let is_page = path::is_markdown(name);
        // A log, a cache or a setting is made when the skill is used. Authors write these:
        let is_authored = (!folder.is_empty() && self.index.has_kind(folder, extension))
            || match top {
                "scripts" => is_script,
                "references" | "assets" | "templates" => {
                    is_page || is_rooted || self.name == SKILL_MD
                }
                _ => is_rooted && (is_script || is_page),
            };
        // Code blocks are mostly about the user's project, whose folders have the same names.
        // Few projects have pages in `references/`, though, so that folder need not be there.
        let is_in_own_folder = !is_within(self.blocks, span.start)
            && (self.index.has_folder(folder)
                || (top == "references" && (is_page || self.name == SKILL_MD)));
        let form = if is_authored && (is_rooted || is_in_own_folder) {
            Form::Own
        } else if is_usual_folder(top) {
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

/// The last folder and the name of a long path, unless it goes through an installed skill's folder
/// straight to them. A page that has `/opt/tool/scripts/a.sh` may call that file `scripts/a.sh`.
fn tail_outside_skill(path: &str) -> Option<&str> {
    let (slash, _) = path.rmatch_indices('/').nth(1)?;
    let above = path[..slash].rsplit('/').nth(1)?;
    (!matches!(above, "skills" | "." | "..")).then(|| &path[slash + 1..])
}

struct Absent {
    span: Range<usize>,
    /// Whether a variable for the skill's folder stands before it.
    is_rooted: bool,
    /// Whether the text says here that the file is written.
    is_made: bool,
}
