use std::ops::Range;

use skills_core::text::lines;
use skills_read::load::{Document, LoadedSkill};
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};
use skills_read::text_file::shift;

rule! {
    /// Markdown has a run of zero-width characters or variation selectors.
    ///
    /// A few join emoji and letters. A longer run can carry a message that a reviewer does not see.
    ///
    /// This is reported:
    ///
    /// ```text
    /// Water\u{200B}\u{200C}\u{200C}\u{200B}\u{200B}\u{200C} daily.
    /// ```
    "invisible-text", Warn;
    Skill(check)
}

/// The longest that emoji and scripts need is three.
const MIN_RUN: usize = 5;

fn check(skill: &LoadedSkill, report: &mut Report) {
    for Document { file, .. } in skill.documents() {
        if file.text.is_ascii() {
            continue;
        }
        let runs =
            lines(&file.text).filter_map(|(start, line)| Some(shift(first_run(line)?, start)));
        for span in runs.take(MAX_FINDINGS) {
            let count = file.text[span.clone()].chars().count();
            report
                .at(file, span, format!("{count} invisible characters stand here in a row"))
                .help("remove them");
        }
    }
}

/// Where the first long run of invisible characters is in `line`.
fn first_run(line: &str) -> Option<Range<usize>> {
    if line.is_ascii() {
        return None;
    }
    let mut runs = line.split(|c| !is_invisible(c));
    let run = runs.find(|run| run.len() >= MIN_RUN && run.chars().count() >= MIN_RUN)?;
    let start = line.find(run)?;
    Some(start..start + run.len())
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}
