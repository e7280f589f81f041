use std::ops::Range;
use std::sync::Arc;

use crate::load::{Document, LoadedSkill};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};
use crate::syntax::markdown::is_within;
use crate::text_file::{TextFile, lines};

rule! {
    /// A file still has a marker of a merge conflict.
    ///
    /// The model would get both versions. Markers in a Markdown code block are taken for an
    /// example, and a row of `=` for the underline of a heading where it can be one.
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
    for document in skill.documents() {
        let Document { source, blocks, .. } = document;
        let uses_hashes =
            document.headings.iter().any(|heading| source.text[heading.start..].starts_with('#'));
        let is_marker = |span: &Range<usize>| {
            !is_within(blocks, span.start) && !is_underline(document, span.clone(), uses_hashes)
        };
        report_markers(source, markers(&source.text).filter(is_marker), report);
    }
    // Of other files, only the first bytes were read. Rows of `=` have many uses in them.
    let first_in = |text: &str| markers(text).find(|span| &text[span.clone()] != MIDDLE);
    for file in skill.files.iter().filter(|file| file.document().is_none()) {
        if str::from_utf8(file.head()).is_ok_and(|text| first_in(text).is_some()) {
            let source = Arc::new(TextFile::decode(skill.place.dir.join(&file.path), file.head()));
            report_markers(&source, first_in(&source.text).into_iter(), report);
        }
    }
}

/// One finding for each conflict, at the first marker that is left of it.
fn report_markers(
    source: &Arc<TextFile>,
    markers: impl Iterator<Item = Range<usize>>,
    report: &mut Report,
) {
    let mut is_in_conflict = false;
    for span in markers.take(MAX_FINDINGS) {
        let marker = &source.text[span.clone()];
        if marker == START {
            report
                .at(source, span, "a merge conflict starts here")
                .help("keep one version, and remove the markers");
        } else if !is_in_conflict {
            report
                .at(source, span, "this marker is left from a merge conflict")
                .help("check that only one version is left around it, and remove it");
        }
        is_in_conflict = marker != END;
    }
}

const START: &str = "<<<<<<<";
const BASE: &str = "|||||||";
const MIDDLE: &str = "=======";
const END: &str = ">>>>>>>";

/// Each marker as git writes it: at the start of a line, and with a label unless it is the middle one.
fn markers(text: &str) -> impl Iterator<Item = Range<usize>> {
    lines(text).filter_map(|(start, line)| {
        let (marker, label) = line.split_at_checked(START.len())?;
        let is_marker = match marker {
            START | END => label.starts_with(' ') || label.trim().is_empty(),
            // A table's empty row has only bars.
            BASE => label.starts_with(' ') && !label.contains('|') && !label.trim().is_empty(),
            MIDDLE => label.trim().is_empty(),
            _ => false,
        };
        is_marker.then(|| start..start + marker.len())
    })
}

/// Whether the marker at `span` is meant as the underline of a heading. It is not if the file
/// writes its headings with `#`, or if the line above is a sentence.
fn is_underline(
    Document { source, headings, .. }: &Document,
    span: Range<usize>,
    uses_hashes: bool,
) -> bool {
    let Some(own) = headings.get(headings.partition_point(|heading| heading.end <= span.start))
    else {
        return false;
    };
    if !own.contains(&span.start) || &source.text[span.clone()] != MIDDLE {
        return false;
    }
    let title = source.text[own.start..span.start].trim();
    let is_first = headings.first() == Some(own);
    let is_prose = title.contains('\n') || title.ends_with(['.', ':', '。']);
    !is_prose && (title.chars().count() == MIDDLE.len() || is_first || !uses_hashes)
}
