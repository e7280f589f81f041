use skills_read::load::{Document, LoadedSkill};
use skills_read::rules::define::{Report, rule};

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
    let Some(Document { file, .. }) = &skill.body else { return };
    if let Some(at) = file.text.find(FILLER_MARK) {
        report
            .at(file, at..at + FILLER_MARK.len(), "the scaffold's filler is still here")
            .help(format!("replace each `{FILLER_MARK}` note with your own text"));
    }
}
