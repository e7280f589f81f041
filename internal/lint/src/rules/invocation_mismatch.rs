use skills_read::load::LoadedSkill;
use skills_read::rules::define::{Report, rule};
use skills_read::syntax::invocation::FROM_MODEL;

rule! {
    /// The frontmatter and Codex's `agents/openai.yaml` disagree on whether the model may load the
    /// skill, or Codex cannot read a setting that forbids it.
    ///
    /// Either one hides the skill here. Codex reads only its own file, and other clients only the
    /// frontmatter.
    ///
    /// This is reported:
    ///
    /// ```text
    /// disable-model-invocation: true        in SKILL.md
    /// allow_implicit_invocation: true       in agents/openai.yaml
    /// ```
    "invocation-mismatch", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(policy) = &skill.policy else { return };
    let Some(fields) = &skill.fields else { return };
    let frontmatter_hides = FROM_MODEL.stated(&fields.frontmatter);
    let (message, help) = match (frontmatter_hides, policy.allows_model) {
        (Some(true), true) => (
            "this offers the skill to Codex's model, but the frontmatter hides it",
            "write `allow_implicit_invocation: false`",
        ),
        (Some(false), false) => (
            "this hides the skill from the model, but the frontmatter offers it",
            "write `disable-model-invocation: true` in SKILL.md",
        ),
        (_, false) if !policy.is_valid => (
            "Codex cannot read this setting, and so offers the skill to its model",
            "make the file valid YAML, with `allow_implicit_invocation: false` under `policy`",
        ),
        _ => return,
    };
    report.at(&policy.file, policy.span.clone(), message).help(help);
}
