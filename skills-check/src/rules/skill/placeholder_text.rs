use crate::load::{Document, LoadedSkill};
use crate::rules::define::rule;
use crate::rules::report::Report;

rule! {
    /// Filler from `cargo skills new`, marked `TODO(skill):`, is still there.
    ///
    /// The model would take it for instructions.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// TODO(skill): write the steps to follow.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// List each action, with its owner and its date.
    /// ```
    "placeholder-text", Warn;
    Skill(check)
}

/// What opens each piece of filler that `cargo skills new` writes.
pub const FILLER_MARK: &str = "TODO(skill):";

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(Document { source, .. }) = &skill.body else { return };
    if let Some(at) = source.text.find(FILLER_MARK) {
        report
            .at(source, at..at + FILLER_MARK.len(), "the scaffold's filler is still here")
            .help(format!("replace each `{FILLER_MARK}` note with your own text"));
    }
}
