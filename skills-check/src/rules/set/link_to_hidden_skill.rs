use std::collections::HashSet;

use skills_core::text::quoted;

use crate::load::{Destination, Form, PlaceKind, Reference};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

rule! {
    /// A link, or a path in backticks, leads into a skill that is hidden from the model.
    ///
    /// The model cannot read that skill until the user activates it. Move what both need into a
    /// skill that the model may load, or into a `shared` file.
    ///
    /// This is reported if `deploy` has `disable-model-invocation: true`:
    ///
    /// ```text
    /// First read [the checklist](../deploy/references/checklist.md).
    /// ```
    "link-to-hidden-skill", Warn;
    References(check)
}

fn check(references: &[Reference], report: &mut Report) {
    let mut seen = HashSet::new();
    let hidden = references.iter().filter_map(|reference| {
        let Destination::Skill { skill, .. } = reference.destination else { return None };
        let target = skill.identity.as_ref().filter(|target| !target.is_model_invocable)?;
        let is_own = reference.page.source.path.starts_with(&skill.place.dir)
            && skill.place.kind != PlaceKind::File;
        (reference.path.form != Form::Mention && !is_own && seen.insert(&target.name))
            .then_some((reference, target))
    });
    for (Reference { page, path, .. }, target) in hidden.take(MAX_FINDINGS) {
        let message = format!(
            "the model cannot read this, because only a user can load {}",
            quoted(&target.name)
        );
        report
            .at(&page.source, path.span.clone(), message)
            .help("move the file to a skill that the model may load, or list it in `shared`");
    }
}
