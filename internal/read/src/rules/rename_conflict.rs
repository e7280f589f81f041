use std::collections::HashMap;

use skills_core::name::normalize;
use skills_core::text::quoted;

use super::define::{Report, Set, rule};
use crate::load::{DeclaredName, Outline};

rule! {
    /// A name under `renamed-from` is still in use, or two skills give the same one.
    ///
    /// An installed skill follows its old name to the new one, so an old name must lead to exactly
    /// one skill. If you have split a skill, let one part have the old name and require the others.
    ///
    /// This is reported if the set still has a skill called `deploy`:
    ///
    /// ```text
    /// name: release
    /// metadata:
    ///   renamed-from: deploy
    /// ```
    "rename-conflict", Deny;
    Set(check)
}

fn check(set: &Set, report: &mut Report) {
    let mut owners_by_name = HashMap::<_, Vec<&Outline>>::new();
    for &(skill, identity) in &set.skills {
        let owners = owners_by_name.entry(normalize(&identity.name)).or_default();
        // A second skill of one name belongs to `duplicate-name`.
        if !owners.iter().any(|owner| set.can_share_a_build(owner, skill)) {
            owners.push(skill);
        }
    }
    for &(skill, identity) in &set.skills {
        for DeclaredName { name: old_name, span, .. } in &identity.old_names {
            let owners = owners_by_name.entry(normalize(old_name)).or_default();
            // To give an old name twice is harmless, but to give one's own name is not.
            let is_rival = |owner: &&Outline| {
                (owner.name() != skill.name() || identity.name == *old_name)
                    && set.can_share_a_build(owner, skill)
            };
            let Some(other) = owners.iter().copied().find(is_rival) else {
                owners.push(skill);
                continue;
            };
            let is_in_use = other.name() == Some(old_name);
            let what = if is_in_use { "is still the name of" } else { "is also an old name of" };
            let message =
                format!("{} {what} {}", quoted(old_name), report.shown(&other.place.skill_md));
            let finding = report.at(&identity.file, span.clone(), message);
            finding.help("take it out of `renamed-from`, or leave the other skill out");
            finding.folder = skill.place.folder.clone();
        }
    }
}
