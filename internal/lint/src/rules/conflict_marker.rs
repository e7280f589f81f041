use std::ops::Range;
use std::sync::Arc;

use skills_core::text::lines;
use skills_read::load::{Document, LoadedFile, LoadedSkill};
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};
use skills_read::syntax::markdown::{Markdown, is_within};
use skills_read::text_file::TextFile;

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
        check_document(document, report);
    }
    for resource in skill.files.iter().filter(|file| file.document().is_none()) {
        check_other_file(skill, resource, report);
    }
}

fn check_document(document: &Document, report: &mut Report) {
    let file = &document.file;
    let Markdown { blocks, headings, .. } = document.markdown();
    let uses_hashes = headings.iter().any(|heading| file.text[heading.start..].starts_with('#'));
    let is_marker = |span: &Range<usize>| {
        !is_within(blocks, span.start) && !is_underline(document, span.clone(), uses_hashes)
    };
    report_markers(file, markers(&file.text).filter(is_marker), report);
}

fn check_other_file(skill: &LoadedSkill, resource: &LoadedFile, report: &mut Report) {
    // Only its first bytes were read, and they may end in the middle of a character.
    let text = resource.head().utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if first_certain_marker(text).is_none() {
        return;
    }
    // Decoding is slow, so it is done only now. It drops each CR, which moves the marker.
    let file = Arc::new(TextFile::decode(skill.place.dir.join(&resource.path), text.as_bytes()));
    report_markers(&file, first_certain_marker(&file.text).into_iter(), report);
}

/// Outside Markdown, a row of `=` has many uses.
fn first_certain_marker(text: &str) -> Option<Range<usize>> {
    markers(text).find(|span| &text[span.clone()] != MIDDLE)
}

/// One finding for each conflict, at the first marker that is left of it.
fn report_markers(
    file: &Arc<TextFile>,
    markers: impl Iterator<Item = Range<usize>>,
    report: &mut Report,
) {
    let mut is_in_conflict = false;
    for span in markers.take(MAX_FINDINGS) {
        let marker = &file.text[span.clone()];
        if marker == START {
            report
                .at(file, span, "a merge conflict starts here")
                .help("keep one version, and remove the markers");
        } else if !is_in_conflict {
            report
                .at(file, span, "this marker is left from a merge conflict")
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
fn is_underline(document: &Document, span: Range<usize>, uses_hashes: bool) -> bool {
    let file = &document.file;
    let headings = &document.markdown().headings;
    let index = headings.partition_point(|heading| heading.end <= span.start);
    let Some(heading) = headings.get(index) else { return false };
    if !heading.contains(&span.start) || &file.text[span.clone()] != MIDDLE {
        return false;
    }
    let title = file.text[heading.start..span.start].trim();
    let is_prose = title.contains('\n') || title.ends_with(['.', ':', '。']);
    let fits_title = title.chars().count() == MIDDLE.len();
    let is_first = index == 0;
    !is_prose && (fits_title || is_first || !uses_hashes)
}
