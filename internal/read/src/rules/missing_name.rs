use skills_core::name;

use super::define::{Report, rule};
use super::misspelled_key::meant_key;
use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::{Fields, PlaceKind};
use crate::syntax::yaml::scalar;

rule! {
    /// The frontmatter has no `name`.
    ///
    /// The specification requires one. The folder's name stands in for it, and the fix writes that.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// ---
    /// description: Turns meeting notes into action items.
    /// ---
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    /// ---
    /// ```
    "missing-name", Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    // A list or a map belongs to `wrong-type`.
    if fields.frontmatter.text("name").is_some() || fields.is_list_or_map("name") {
        return;
    }
    let finding =
        report.at_key(fields, "name", "the skill has no `name`").fatal_if(fields.name().is_none());
    let Some(name) = folder_as_name(fields) else {
        finding.help(if fields.place.kind == PlaceKind::Member {
            "add a `name`, equal to that of the folder"
        } else {
            "add a `name`"
        });
        return;
    };
    let line = format!("name: {}", scalar(name));
    finding.help(format!("write `{line}`"));

    let has_key = fields.frontmatter.field("name").is_some();
    if !has_key && !fields.place.is_linked && !has_misspelled_name_key(fields) {
        let top = fields.frontmatter.delimiters.yaml.start;
        finding.fix(Safety::Safe, FixAction::fields(Edit::new(top..top, line + "\n"), &["name"]));
    }
}

/// The name of the skill's folder, if it would do for the skill.
fn folder_as_name(fields: &Fields) -> Option<&str> {
    let folder = fields.place.folder.as_deref()?;
    let is_generic = fields.place.kind != PlaceKind::Member && matches!(folder, "skill" | "skills");
    (name::fault(folder).is_none() && !is_generic).then_some(folder)
}

/// Such a key has a fix of its own.
fn has_misspelled_name_key(fields: &Fields) -> bool {
    let mut meant =
        fields.frontmatter.fields().filter_map(|field| meant_key(fields, &field.key.text));
    meant.any(|key| key.name == "name")
}
