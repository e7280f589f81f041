use std::collections::HashMap;

use skills_core::name::normalize;
use skills_core::text::quoted;

use super::define::{Report, Set, rule};
use crate::diagnostic::{Profile, SharedCause};
use crate::load::{Identity, Outline};

rule! {
    /// Two skills have the same name.
    ///
    /// Only one could ever be loaded, so this is an error at every level. Rename one, or leave it
    /// out with `exclude`. If two folders are embedded under different `cfg`s, list them in the
    /// `alternatives` setting, and `cargo skills check` lets them share names.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/home/notes/SKILL.md     name: notes
    /// skills/work/notes/SKILL.md     name: notes
    /// ```
    "duplicate-name", Deny, Spec => Warn;
    Set(check)
}

fn check(set: &Set, report: &mut Report) {
    // The reference validator looks at one skill at a time, so `check --profile spec` only warns.
    // A build fails under any profile, since it could embed only one of the two.
    let only_warns = set.is_review && report.profile == Profile::Spec;
    // A name has several owners only if each is in another alternative.
    let mut owners_by_name = HashMap::<_, Vec<&Outline>>::new();
    for &(copy, Identity { name, file, name_span, .. }) in &set.skills {
        let owners = owners_by_name.entry(normalize(name)).or_default();
        let Some(&owner) = owners.iter().find(|owner| set.can_share_a_build(owner, copy)) else {
            owners.push(copy);
            continue;
        };
        let shown_owner = report.shown(&owner.place.skill_md);
        let message = format!("the name {} is already that of {shown_owner}", quoted(name));
        let shared_cause = among_copies(owner, copy, report);
        let finding = report.at(file, name_span.clone(), message).fatal_if(!only_warns);
        finding.help("rename one, or leave it out with `exclude`");
        finding.folder = copy.place.folder.clone();
        finding.shared_cause = shared_cause;
    }
}

/// What to say if the folder that `copy` is in, and `owner` is not, has many such copies.
fn among_copies(owner: &Outline, copy: &Outline, report: &Report) -> Option<SharedCause> {
    let folder = copy.place.dir.parent()?;
    if owner.place.dir.starts_with(folder) {
        return None;
    }
    Some(SharedCause::of_folder(
        format!("in {} have the names of skills in other folders", quoted(&report.shown(folder))),
        format!("if they are copies, add {}", report.exclusion(folder)),
    ))
}
