use skills_core::suggest;
use skills_core::text::quoted;
use skills_read::load::LoadedSkill;
use skills_read::rules::all_ids;
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};
use skills_read::syntax::allow_comment::allowed_in;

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

fn check(skill: &LoadedSkill, report: &mut Report) {
    for document in skill.documents() {
        for comment in &document.markdown().comments {
            let Some(named) = allowed_in(&document.file.text[comment.clone()]) else { continue };
            let ids = all_ids();
            let (message, help) = match named.iter().find(|id| !ids.contains(id)) {
                Some(&id) => {
                    let near = suggest::nearest(id, ids, 1).concat();
                    (format!("unknown rule {}", quoted(id)), format!("did you mean `{near}`?"))
                }
                None if named.is_empty() => (
                    "this comment names no rule".into(),
                    "`cargo skills explain` lists them".into(),
                ),
                None => continue,
            };
            report.at(&document.file, comment.clone(), message).help(help);
            if report.findings.len() == MAX_FINDINGS {
                return;
            }
        }
    }
}
