use skills_core::delimiters::Delimiters;
use skills_read::diagnostic::{Edit, FixAction, Safety};
use skills_read::load::{Document, LoadedSkill};
use skills_read::rules::define::{Report, rule};

rule! {
    /// Blank lines, a comment or a title stand above the opening `---`.
    ///
    /// They are no part of the skill here, and many clients then find no frontmatter. The fix
    /// removes blank lines. It moves other text into the body, which is unsafe because the model
    /// then reads it.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// # Notes
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    /// ---
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    /// ---
    /// # Notes
    /// ```
    "text-before-frontmatter", Warn, Spec => Deny, Anthropic => Deny;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(Document { file, delimiters: Some(delimiters), .. }) = &skill.body else {
        return;
    };
    let Delimiters { opening, body_start, .. } = delimiters;
    let preamble = &file.text[..opening.start];
    if preamble.is_empty() {
        return;
    }
    let mut edits = vec![Edit::new(0..opening.start, "")];
    let (what, safety) = if preamble.trim().is_empty() {
        ("blank space", Safety::Safe)
    } else {
        let line_end = if file.text[..*body_start].ends_with('\n') { "" } else { "\n" };
        edits.push(Edit::new(*body_start..*body_start, format!("{line_end}{preamble}")));
        ("text", Safety::Unsafe)
    };
    report
        .at(file, 0..opening.start, format!("{what} stands above the frontmatter"))
        .help("make `---` the first line of the file")
        .fix(safety, FixAction::Body(edits));
}
