use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use crate::load::{Document, LoadedSkill};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};
use crate::source::Source;
use crate::syntax::markdown::is_within;

rule! {
    /// A file still has the markers of a merge conflict.
    ///
    /// The model would get both versions. Markers in a Markdown code block are taken for an
    /// example.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// <<<<<<< HEAD
    /// List each action.
    /// =======
    /// List each owner.
    /// >>>>>>> owners
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// List each action and its owner.
    /// ```
    "conflict-marker", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    const MESSAGE: &str = "a merge conflict starts here";
    const HELP: &str = "keep one version, and remove the markers";
    for Document { source, blocks, .. } in skill.documents() {
        for span in
            conflicts(&source.text).filter(|span| !is_within(blocks, span.start)).take(MAX_FINDINGS)
        {
            report.at(source, span, MESSAGE).help(HELP);
        }
    }
    // Of other files, only the first bytes were read.
    for file in skill.files.iter().filter(|file| file.document().is_none()) {
        if str::from_utf8(file.head()).is_ok_and(|text| conflicts(text).next().is_some()) {
            let source = Arc::new(Source::decode(skill.place.dir.join(&file.path), file.head()));
            if let Some(span) = conflicts(&source.text).next() {
                report.at(&source, span, MESSAGE).help(HELP);
            }
        }
    }
}

fn conflicts(text: &str) -> impl Iterator<Item = Range<usize>> {
    const START: &str = "<<<<<<< ";
    let last_end = LazyCell::new(|| text.rfind("\n>>>>>>> "));
    let starts = text.match_indices('<').map(|(at, _)| at).filter(|&at| {
        (at == 0 || text.as_bytes()[at - 1] == b'\n') && text[at..].starts_with(START)
    });
    starts
        .filter(move |&at| last_end.is_some_and(|end| at < end))
        .map(|at| at..at + START.len() - 1)
}
