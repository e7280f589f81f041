use crate::diagnostic::find_rule;
use crate::load::LoadedSkill;
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, RuleReport};
use crate::syntax::allow_comment::allowed_in;

rule! {
    /// A comment that allows a rule names none that exists.
    ///
    /// `<!-- skills: allow RULE -->` allows a warning on its own line, or on the next if it stands
    /// alone. With a misspelled name it allows nothing.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// Save it as `references/plan.md`. <!-- skills: allow missing-files -->
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// Save it as `references/plan.md`. <!-- skills: allow missing-file -->
    /// ```
    "unknown-rule", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut RuleReport) {
    for document in skill.documents() {
        let mut faults = Vec::new();
        for comment in &document.comments {
            let Some(ids) = allowed_in(&document.file.text[comment.clone()]) else { continue };
            if ids.is_empty() {
                faults.push((comment, "this comment names no rule".into()));
            }
            let unknown =
                ids.iter().take(MAX_FINDINGS).filter_map(|id| find_rule(id, report.rules).err());
            faults.extend(unknown.map(|message| (comment, message)));
            if faults.len() >= MAX_FINDINGS {
                break;
            }
        }
        for (comment, message) in faults {
            report
                .at(&document.file, comment.clone(), message)
                .help("`cargo skills explain` lists the rules");
        }
    }
}
