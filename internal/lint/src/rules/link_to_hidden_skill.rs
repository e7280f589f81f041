use std::collections::HashSet;

use skills_core::text::quoted;
use skills_read::load::{Destination, PathForm, PlaceKind, Reference};
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};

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
    for reference in references {
        let Some(name) = hidden_target(reference) else { continue };
        if !seen.insert(name) {
            continue;
        }
        if seen.len() > MAX_FINDINGS {
            return;
        }
        let message =
            format!("the model cannot read this, because only a user can load {}", quoted(name));
        report
            .at(&reference.path.file, reference.path.span.clone(), message)
            .help("move the file to a skill that the model may load, or list it in `shared`");
    }
}

/// The name of the other skill that `reference` sends the model into, if only a user can load it.
fn hidden_target<'a>(reference: &Reference<'a>) -> Option<&'a str> {
    let Destination::Skill { skill: target, .. } = reference.destination else { return None };
    let identity = target.identity.as_ref()?;
    if identity.is_model_invocable || reference.path.form == PathForm::Mention {
        return None;
    }
    let is_own_skill = target.place.kind != PlaceKind::File
        && reference.path.file.path.starts_with(&target.place.dir);
    if is_own_skill { None } else { Some(&identity.name) }
}
