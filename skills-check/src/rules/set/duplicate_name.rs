use skills_core::text::quoted;

use crate::diagnostic::Profile;
use crate::load::Identity;
use crate::rules::define::{Set, rule};
use crate::rules::report::Report;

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
    // The reference validator looks at one skill at a time.
    let is_fatal = report.profile != Profile::Spec || set.reviewed.is_empty();
    for (first, second) in set.duplicates {
        let Some(Identity { name, location, .. }) = &second.identity else { continue };
        let owner = report.shown(&first.place.skill_md);
        let message = format!("the name {} is already that of {owner}", quoted(name));
        let home = second.place.dir.parent().filter(|home| !first.place.dir.starts_with(home));
        let copies = home.map(|home| {
            let shown = quoted(&report.shown(home));
            let setting = report.setting("exclude", home);
            (
                format!("in {shown} have the names of skills in other folders"),
                format!("if they are copies, add {setting}"),
            )
        });
        let finding = report.add(location.clone(), message).fatal_if(is_fatal);
        finding.help("rename one, or leave it out with `exclude`");
        finding.folder = second.place.folder.clone();
        if let Some((statement, help)) = copies {
            finding.shares_folder(statement, help);
        }
    }
}
