use skills_core::text::quoted;
use skills_read::load::{Description, Fields};
use skills_read::rules::define::{Report, rule};
use skills_read::rules::truncated_value::cuts;

rule! {
    /// The `description` has under 20 characters, or only repeats the name.
    ///
    /// A model cannot tell from it when to load the skill. A Chinese, Japanese or Korean character
    /// counts as three.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// description: Does notes.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// description: Turns notes into action items. Use when the user shares notes.
    /// ```
    "vague-description", Warn;
    Fields(check)
}

const MIN_CHARACTERS: usize = 20;

fn check(fields: &Fields, report: &mut Report) {
    let Description::Text(description) = fields.description() else { return };
    let name = fields.name().unwrap_or_default();
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_cut = || cuts(fields).iter().any(|cut| cut.key == "description");
    let message = if description.len() < name.len() * 2 && letters(description) == letters(name) {
        "the description only repeats the name".into()
    } else if length(description) < MIN_CHARACTERS && !is_cut() {
        format!("the description {} is too short to choose the skill by", quoted(description))
    } else {
        return;
    };
    report
        .at_key(fields, "description", message)
        .help("say what the skill does, and when to use it");
}

fn length(description: &str) -> usize {
    let is_dense = |c| matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}');
    description.chars().map(|c| if is_dense(c) { 3 } else { 1 }).sum()
}
