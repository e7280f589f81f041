use crate::load::{Document, LoadedSkill};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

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
    let Some(Document { source, code, .. }) = &skill.body else { return };
    let marks = code.iter().filter_map(|span| {
        let inner = source.text[span.clone()].trim_end_matches('`');
        let opens = inner.strip_suffix('!')?.ends_with(char::is_whitespace);
        opens.then(|| span.start + inner.len() - 1)
    });
    for at in marks.take(MAX_FINDINGS) {
        report
            .at(source, at..at + 2, "Claude Code runs what follows this as a command")
            .help("put something between the `!` and the backtick");
    }
}
