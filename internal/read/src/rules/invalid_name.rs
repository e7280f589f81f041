use skills_core::name;
use skills_core::text::quoted;

use super::define::{Report, rule};
use super::support::{at_name, rename_to_folder};
use crate::load::{Fields, PlaceKind};

rule! {
    /// The `name` is not 1 to 64 lowercase letters, digits and single inner hyphens.
    ///
    /// Strict clients refuse the skill. Where the folder's name is the valid form, the fix writes
    /// it. That is unsafe, because callers may use the old name.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// name: Notes
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// name: notes
    /// ```
    "invalid-name", Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    let Some(name) = fields.name() else { return };
    let Some(mistake) = name::fault(name) else { return };
    let finding = at_name(report, fields, format!("the name {} {mistake}", quoted(name)));
    let Some(slug) = name::slug(name) else {
        finding.help("use lowercase letters, digits and single hyphens");
        return;
    };
    let differs_from_folder = fields.place.folder.as_ref().is_some_and(|folder| *folder != slug);
    if differs_from_folder && fields.place.kind == PlaceKind::Member {
        finding.help(format!("name both the skill and its folder `{slug}`"));
    } else {
        finding.help(format!("write `{slug}`"));
    }
    if !differs_from_folder {
        rename_to_folder(finding, fields);
    }
}
