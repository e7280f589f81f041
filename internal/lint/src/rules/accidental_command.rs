use skills_read::load::LoadedSkill;
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};

rule! {
    /// Inline code ends in a `!` that has a space before it.
    ///
    /// Claude Code takes the `!` and the closing backtick for the start of a command. It runs the
    /// text up to the next backtick when it loads the skill, and the load fails.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// Prefer `if !` to an empty branch, and quote `$name`.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// Prefer `if ! COMMAND` to an empty branch, and quote `$name`.
    /// ```
    "accidental-command", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(body) = &skill.body else { return };
    let file = &body.file;
    let code = &body.markdown().code;
    let marks =
        code.iter().filter_map(|span| Some(span.start + final_mark(&file.text[span.clone()])?));
    for at in marks.take(MAX_FINDINGS) {
        report
            .at(file, at..at + 2, "Claude Code runs what follows this as a command")
            .help("put something between the `!` and the backtick");
    }
}

/// Where the `!` is, if inline `code` ends in one after a space.
fn final_mark(code: &str) -> Option<usize> {
    let before = code.trim_end_matches('`').strip_suffix('!')?;
    before.ends_with(char::is_whitespace).then_some(before.len())
}
