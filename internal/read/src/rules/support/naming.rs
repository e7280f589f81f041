//! What the rules about the `name` share.

use skills_core::name;

use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::Fields;
use crate::rules::report::{Overlap, RuleFinding, RuleReport};
use crate::rules::{invalid_encoding, missing_name, wrong_type};
use crate::syntax::yaml::scalar;

/// A finding about the name that the skill goes by.
pub fn at_name<'a>(
    report: &'a mut RuleReport,
    fields: &Fields,
    message: String,
) -> &'a mut RuleFinding {
    let finding = report.at_key(fields, "name", message);
    finding.overlaps.extend(overlap(fields));
    finding
}

/// The rule that has already said why the name is not what its author wrote.
fn overlap(fields: &Fields) -> Option<Overlap> {
    // In the first two cases, the folder's name stands in.
    if fields.is_list_or_map("name") {
        return Some(Overlap::AsSevere(&wrong_type::RULE));
    }
    let Some(name) = fields.frontmatter.text("name") else {
        return Some(Overlap::AsSevere(&missing_name::RULE));
    };
    let is_damaged = name.contains(char::REPLACEMENT_CHARACTER) && fields.file.damage.is_some();
    is_damaged.then_some(Overlap::Any(&invalid_encoding::RULE))
}

/// Offers to write the folder's name as the `name`, if that is valid.
pub(crate) fn rename_to_folder(finding: &mut RuleFinding, fields: &Fields) {
    let Some(folder) = fields.folder.as_deref() else { return };
    let Some(field) = fields.frontmatter.field("name") else { return };
    let Some(span) = field.value.span.clone() else { return };
    if fields.is_linked || name::fault(folder).is_some() {
        return;
    }
    let in_quotes = fields.file.text[..span.start].ends_with(['"', '\'']);
    let edit = Edit::new(span, if in_quotes { folder.into() } else { scalar(folder) });
    finding.fix(Safety::Unsafe, FixAction::fields(edit, &["name"]));
}
