use skills_core::text::quoted;

use super::define::rule;
use crate::rules::define::{RenameConflict, Set};
use crate::rules::report::RuleReport;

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

fn check(set: &Set, report: &mut RuleReport) {
    for &RenameConflict { skill, old_name, location, other } in set.rename_conflicts {
        let is_in_use = other.name() == Some(old_name);
        let what = if is_in_use { "is still the name of" } else { "is also an old name of" };
        let message =
            format!("{} {what} {}", quoted(old_name), report.shown(&other.place.skill_md));
        let finding = report.add(location.clone(), message);
        finding.help("take it out of `renamed-from`, or leave the other skill out");
        finding.folder = skill.place.folder.clone();
    }
}
