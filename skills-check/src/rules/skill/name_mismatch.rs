use skills_core::name;
use skills_core::text::quoted;

use super::invalid_name;
use super::support::naming::{at_name, rename_to_folder};
use crate::load::Fields;
use crate::rules::define::rule;
use crate::rules::report::{Overlap, Report};

rule! {
    /// The `name` differs from the name of its folder, compared in Unicode NFKC.
    ///
    /// Some clients go by one and some by the other. Rename either. The fix changes `name`. That is
    /// unsafe, because callers may use the old one.
    ///
    /// This is reported in `notes/SKILL.md`:
    ///
    /// ```yaml
    /// name: meeting-notes
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// name: notes
    /// ```
    "name-mismatch", Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    let (Some(name), Some(folder)) = (fields.name(), &fields.folder) else { return };
    if name::normalize(name) == name::normalize(folder) {
        return;
    }
    let message = format!("the name {} differs from its folder, {}", quoted(name), quoted(folder));
    let finding = at_name(report, fields, message).help(match name::fault(folder) {
        None => format!("write `name: {folder}`, or rename the folder"),
        Some(_) => "rename the folder".into(),
    });
    // `name: Notes` in `notes/` is one mistake.
    if name::fault(name).is_some() && name::slug(name).as_ref() == Some(folder) {
        finding.overlaps(Overlap::Any(&invalid_name::RULE));
    }
    rename_to_folder(finding, fields);
}
