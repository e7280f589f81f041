use skills_core::arguments;
use skills_core::text::quoted;
use skills_read::diagnostic::{Edit, FixAction, Safety};
use skills_read::load::LoadedSkill;
use skills_read::rules::define::{Report, rule};
use skills_read::text_file::shift;

rule! {
    /// A price, a spreadsheet cell or some code has a `$` and a number, in a skill that a user can
    /// call with arguments.
    ///
    /// Claude Code, goose and opencode put an argument there, so `$1.50` may become `three.50`. Our
    /// runtime leaves such text alone. Write it another way, or move it to a bundled file, where
    /// nothing is filled in. The unsafe fix writes `\$1`, which only Claude Code and our runtime
    /// turn back. Each file is reported once.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// A page costs $1.50.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// A page costs 1.50 USD.
    /// ```
    "accidental-placeholder", Warn;
    Skill(check)
}

/// People seldom type more words than this after a skill's name.
const MAX_ARGUMENTS: usize = 10;

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(document) = &skill.body else { return };
    let Some(fields) = &skill.fields else { return };
    if !fields.is_user_invocable() {
        return;
    }
    let text = &document.file.text;
    let is_declared = arguments::KEYS.iter().any(|key| fields.frontmatter.field(key).is_some());
    let mut at_risk = Vec::new();
    for span in arguments::lookalikes(document.body(), is_declared) {
        let span = shift(span, document.body_start());
        let is_reached =
            text[span.start + 1..span.end].parse().is_ok_and(|n: usize| n < MAX_ARGUMENTS);
        if is_reached && !arguments::ends_in_escape(&text[..span.start]) {
            at_risk.push(span);
        }
    }
    let Some(first) = at_risk.first() else { return };
    let others = match at_risk.len() - 1 {
        0 => String::new(),
        count => format!(", and in {count} more of these below"),
    };
    let message = format!(
        "other agents put an argument in place of {} here{others}",
        quoted(&text[first.clone()])
    );
    let escapes = at_risk.iter().map(|span| Edit::new(span.start..span.start, "\\"));
    report
        .at(&document.file, first.clone(), message)
        .help("write it without `$` and a number, move it to a bundled file, or write `\\$`")
        .fix(Safety::Unsafe, FixAction::Body(escapes.collect()));
}
