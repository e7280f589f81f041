//! What the rules about the `name` share.

use skills_core::name;

use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::Fields;
use crate::rules::report::{Finding, Overlap, Report};
use crate::rules::skill::{invalid_encoding, missing_name, wrong_type};
use crate::syntax::yaml::scalar;

/// A finding about the name that the skill goes by.
pub(crate) fn at_name<'a>(
    report: &'a mut Report,
    fields: &Fields,
    message: String,
) -> &'a mut Finding {
    let finding = report.at_key(fields, "name", message);
    match fields.frontmatter.field("name").map(|field| field.value.as_text().map(str::trim)) {
        // The folder's name stands in, and a rule has said so.
        None | Some(Some("")) => finding.overlaps(Overlap::AsSevere(&missing_name::RULE)),
        Some(None) => finding.overlaps(Overlap::AsSevere(&wrong_type::RULE)),
        Some(Some(name))
            if name.contains(char::REPLACEMENT_CHARACTER) && fields.source.damage.is_some() =>
        {
            finding.overlaps(Overlap::Any(&invalid_encoding::RULE))
        }
        Some(Some(_)) => finding,
    }
}

/// Offers to write the folder's name as the `name`, if that is valid.
pub(crate) fn rename_to_folder<'a>(finding: &'a mut Finding, fields: &Fields) -> &'a mut Finding {
    let folder = fields.folder.as_deref().filter(|folder| name::fault(folder).is_none());
    let span = fields.frontmatter.field("name").and_then(|field| field.value.span.clone());
    let (Some(folder), Some(span), false) = (folder, span, fields.is_linked) else {
        return finding;
    };
    let in_quotes = fields.source.text[..span.start].ends_with(['"', '\'']);
    let edit = Edit::new(span, if in_quotes { folder.into() } else { scalar(folder) });
    finding.fix(Safety::Unsafe, FixAction::fields(edit, &["name"]))
}
