//! The `name`.

use super::Document;
use crate::collection::Summary;
use crate::diagnostic::{Diagnostic, display_path, quoted};
use crate::fix::{Change, Edit, Safety};
use crate::frontmatter::{Field, scalar};
use crate::name;
use crate::report::Report;
use crate::settings::{Level, Profile};

rule! {
    /// The frontmatter gives no `name`.
    ///
    /// The specification requires one. The folder's name stands in for it, and the fix writes that.
    MISSING_NAME = "missing-name", Deny
}

rule! {
    /// The `name` is not 1 to 64 lowercase letters, digits and single inner hyphens.
    ///
    /// Strict clients refuse the skill. Where the folder's name is the valid form, the fix writes
    /// it; that is unsafe, since callers may use the old name.
    INVALID_NAME = "invalid-name", Deny
}

rule! {
    /// The `name` differs from the name of its folder, compared in Unicode NFKC.
    ///
    /// Some clients go by one and some by the other. Rename either. The fix changes `name`; that is
    /// unsafe, since callers may use the old one.
    NAME_MISMATCH = "name-mismatch", Deny
}

rule! {
    /// Two skills have the same name.
    ///
    /// Only one could ever be loaded, so a waiver does not apply. Rename one, or leave it out with
    /// `exclude`.
    DUPLICATE_NAME = "duplicate-name", Deny
}

rule! {
    /// The `name` has letters outside ASCII.
    ///
    /// The specification allows them, but MCP clients and Anthropic's API refuse the skill.
    NON_ASCII_NAME = "non-ascii-name", Warn
}

rule! {
    /// The `name` contains `anthropic` or `claude`.
    ///
    /// Anthropic's Skills API refuses to upload it.
    RESERVED_NAME = "reserved-name", Allow
}

/// Returns the name that the skill goes by, if it has one.
pub(crate) fn check_name(document: Document, report: &mut Report) -> Option<String> {
    let Document { source, frontmatter, folder } = document;
    let field = frontmatter.field("name");
    let span = field.as_ref().map_or(frontmatter.fence.opening.clone(), Field::span);
    let finding = |rule, message: String| source.finding(rule, span.clone(), message);
    let valid_folder = || folder.filter(|folder| name::fault(folder).is_none());
    let rename = |finding: Diagnostic| match (
        valid_folder(),
        field.as_ref().and_then(|field| field.value.span.clone()),
    ) {
        (Some(folder), Some(span)) => {
            let in_quotes = source.text[..span.start].ends_with(['"', '\'']);
            let edit = Edit::new(span, if in_quotes { folder.into() } else { scalar(folder) });
            finding.fix(Safety::Unsafe, Change::fields(edit, &["name"]))
        }
        _ => finding,
    };

    let name = match frontmatter.text("name") {
        Some(name) => name,
        None => {
            let mut fault = match &field {
                Some(field) if field.value.as_text().is_none() => {
                    super::wrong_type(document, field, "text")
                }
                _ => missing_name(document, field.as_ref(), valid_folder()),
            };
            fault.blocking = folder.is_none();
            let is_waived = report.level(fault.rule) != Level::Deny;
            report.push(fault);
            if !is_waived {
                return folder.map(String::from);
            }
            folder?
        }
    };
    if name.contains(char::REPLACEMENT_CHARACTER) && report.has(&super::INVALID_ENCODING) {
        return Some(name.into());
    }

    let mut differing_folder =
        folder.filter(|folder| name::normalize(folder) != name::normalize(name));
    if let Some(fault) = name::fault(name) {
        let slug = name::slug(name);
        let invalid = finding(&INVALID_NAME, format!("the name {} {fault}", quoted(name)));
        report.push(match slug.as_deref() {
            Some(slug) if folder.is_none() => invalid.help(format!("write `{slug}`")),
            Some(slug) if folder == Some(slug) => {
                // `name: Notes` in `notes/` is one fault.
                differing_folder = differing_folder.filter(|_| !report.wants(&INVALID_NAME));
                rename(invalid.help(format!("write `{slug}`")))
            }
            Some(slug) => invalid.help(format!("name both the skill and its folder `{slug}`")),
            None => invalid.help("use lowercase letters, digits and single hyphens"),
        });
    } else if !name.is_ascii() {
        let message =
            format!("the name {} is not ASCII, so MCP clients refuse the skill", quoted(name));
        report.push(
            finding(&NON_ASCII_NAME, message).help("use only `a` to `z`, digits and hyphens"),
        );
    }
    if let Some(folder) = differing_folder {
        let message =
            format!("the name {} differs from its folder, {}", quoted(name), quoted(folder));
        let help = match valid_folder() {
            Some(folder) => format!("write `name: {folder}`, or rename the folder"),
            None => "rename the folder".into(),
        };
        report.push(rename(finding(&NAME_MISMATCH, message).help(help)));
    }
    if report.wants(&RESERVED_NAME)
        && let Some(word) = ["anthropic", "claude"].into_iter().find(|word| name.contains(word))
    {
        let message = format!("the name {} contains the reserved word `{word}`", quoted(name));
        report.push(finding(&RESERVED_NAME, message).help("choose a name without it"));
    }
    Some(name.into())
}

fn missing_name(document: Document, empty: Option<&Field>, folder: Option<&str>) -> Diagnostic {
    let fence = &document.frontmatter.fence;
    let span = empty.map_or(fence.opening.clone(), Field::span);
    let finding = document.source.finding(&MISSING_NAME, span, "the skill has no `name`");
    let Some(folder) = folder else {
        return finding.help("add a `name`, equal to that of the folder");
    };
    let line = format!("name: {}", scalar(folder));
    let finding = finding.help(format!("write `{line}`"));
    // A misspelled `name` is mended by its own fix.
    if empty.is_some()
        || document
            .frontmatter
            .fields()
            .any(|field| super::meant_key(document, &field.key.text) == Some("name"))
    {
        return finding;
    }
    let edit = Edit::new(fence.yaml.start..fence.yaml.start, line + "\n");
    finding.fix(Safety::Safe, Change::fields(edit, &["name"]))
}

pub(crate) fn duplicate_name(first: &Summary, second: &Summary, report: &mut Report) {
    let taken_by = display_path(report.options.shown(&first.skill_md));
    let message = format!("the name {} is already that of {taken_by}", quoted(&second.name));
    report.push(Diagnostic {
        position: second.name_position.clone(),
        // The reference validator looks at one skill at a time.
        blocking: report.options.settings.levels.profile != Profile::Spec,
        ..Diagnostic::new(&DUPLICATE_NAME, &second.skill_md, message)
            .help("rename one, or leave it out with `exclude`")
    });
}
