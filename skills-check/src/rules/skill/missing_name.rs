use skills_core::name;

use super::misspelled_key::meant_key;
use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::{Fields, PlaceKind};
use crate::rules::define::rule;
use crate::rules::report::Report;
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
    let frontmatter = &fields.frontmatter;
    let field = frontmatter.field("name");
    // A list or a map belongs to `wrong-type`.
    if frontmatter.text("name").is_some()
        || field.as_ref().is_some_and(|field| field.value.as_text().is_none())
    {
        return;
    }
    let finding =
        report.at_key(fields, "name", "the skill has no `name`").fatal_if(fields.name().is_none());
    let is_generic =
        |folder: &str| fields.kind != PlaceKind::Member && matches!(folder, "skill" | "skills");
    let Some(folder) = fields
        .folder
        .as_deref()
        .filter(|folder| name::fault(folder).is_none() && !is_generic(folder))
    else {
        finding.help(if fields.kind == PlaceKind::Member {
            "add a `name`, equal to that of the folder"
        } else {
            "add a `name`"
        });
        return;
    };
    let line = format!("name: {}", scalar(folder));
    finding.help(format!("write `{line}`"));
    // A misspelled `name` has a fix of its own.
    let mut meant = frontmatter.fields().filter_map(|field| meant_key(fields, &field.key.text));
    if field.is_none() && !fields.is_linked && !meant.any(|key| key.name == "name") {
        let top = frontmatter.fence.yaml.start;
        finding.fix(Safety::Safe, FixAction::fields(Edit::new(top..top, line + "\n"), &["name"]));
    }
}
