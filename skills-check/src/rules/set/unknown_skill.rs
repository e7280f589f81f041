use skills_core::suggest;
use skills_core::text::quoted;

use crate::load::{LoadedSkill, NameMention, SkillNames, name_mentions};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, RuleReport};

rule! {
    /// The text sends the model to a skill by its name, and the set has no skill of that name.
    ///
    /// This is what is left when a skill is renamed or removed. A word counts as a skill's name if
    /// the text calls it a skill, tells the reader to run `/name`, gives it a namespace that the set
    /// uses, or lists it among other skills. Each line that uses such a name is then reported. Code
    /// blocks and examples are not read.
    ///
    /// This is reported if no skill is called `writing-plans`:
    ///
    /// ```text
    /// Next, use the `writing-plans` skill.
    /// ```
    ///
    /// Correct the name. If the skill comes from somewhere else, say so in `Cargo.toml`:
    ///
    /// ```toml
    /// [package.metadata.skills]
    /// external = ["writing-plans", "superpowers:*"]
    /// ```
    "unknown-skill", Warn;
    Names(check)
}

/// How many near names a finding offers.
const MAX_NEAR: usize = 3;

fn check(skill: &LoadedSkill, skill_names: &SkillNames, report: &mut RuleReport) {
    for (document, mentions) in name_mentions(skill) {
        let file = &document.file;
        let mut reported = Vec::new();
        for mention in skill_names.mentions_of_missing(&mentions) {
            let (number, line) = file.line_at(mention.span.start);
            let place = (number, &mention.name);
            // The rules for paths report that line.
            let is_in_path = file.text[line].contains(&format!("../{}/", mention.name));
            if is_in_path || reported.contains(&place) {
                continue;
            }
            reported.push(place);
            let message = format!("there is no skill called {}", quoted(&mention.written()));
            report.at(file, mention.span.clone(), message).help(help(mention, skill_names));
            if reported.len() == MAX_FINDINGS {
                break;
            }
        }
    }
}

fn help(mention: &NameMention, skill_names: &SkillNames) -> String {
    let declare = format!(
        "if it comes from elsewhere, add `external = [{:?}]` under `[package.metadata.skills]`",
        mention.written()
    );
    let candidates =
        skill_names.usable_names.iter().copied().filter(|other| is_near(&mention.name, other));
    let near: Vec<_> =
        suggest::nearest(&mention.name, candidates, MAX_NEAR).into_iter().map(quoted).collect();
    if near.is_empty() {
        declare
    } else {
        format!("did you mean {}? Or, {declare}", near.join(" or "))
    }
}

/// Whether two names differ by a slip, or have a word in common.
fn is_near(name: &str, other: &str) -> bool {
    let shares_word =
        name.split('-').any(|word| word.len() > 3 && other.contains(word.trim_end_matches('s')));
    // Edit distance is slow in an unoptimized macro, so most names are ruled out before it.
    let shares_an_end =
        name.get(..2) == other.get(..2) || name.bytes().last() == other.bytes().last();
    let may_be_slip = shares_an_end && name.len().abs_diff(other.len()) <= 2;
    shares_word || (may_be_slip && suggest::distance(name, other) <= other.len().div_ceil(3))
}
