use crate::load::{Document, LoadedSkill};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};
use crate::text_file::{lines, shift};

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
    let is_ascii = |text: &str| text.chars().count() == text.len();
    for Document { source, .. } in skill.documents().filter(|file| !is_ascii(&file.source.text)) {
        let lines = lines(&source.text).filter(|(_, line)| !is_ascii(line));
        let runs = lines.filter_map(|(start, line)| {
            let run = line
                .split(|c| !is_invisible(c))
                .find(|run| run.len() >= MIN_RUN && run.chars().count() >= MIN_RUN)?;
            Some((shift(0..run.len(), start + line.find(run)?), run.chars().count()))
        });
        for (span, count) in runs.take(MAX_FINDINGS) {
            report
                .at(source, span, format!("{count} invisible characters stand here in a row"))
                .help("remove them");
        }
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}
