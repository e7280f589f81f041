//! The findings and fixes that several rules share: about names, paths and files that do not ship.

use std::collections::HashSet;
use std::ops::Range;

use skills_core::name;
use skills_core::text::quoted;

use super::define::{MAX_FINDINGS, Report, UNDER_TABLE, list_line};
use super::{invalid_encoding, missing_name, wrong_type};
use crate::diagnostic::{Diagnostic, Edit, FixAction, Overlap, Profile, Safety};
use crate::load::{
    Correction, Fields, LeftOut, LeftOutMention, LeftOutReason, LoadedSkill, Reference,
};
use crate::syntax::yaml::scalar;

/// A finding about the name that the skill goes by.
pub fn at_name<'a>(report: &'a mut Report, fields: &Fields, message: String) -> &'a mut Diagnostic {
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
pub(crate) fn rename_to_folder(finding: &mut Diagnostic, fields: &Fields) {
    let Some(folder) = fields.place.folder.as_deref() else { return };
    let Some(field) = fields.frontmatter.field("name") else { return };
    let Some(span) = field.value.span.clone() else { return };
    if fields.place.is_linked || name::fault(folder).is_some() {
        return;
    }
    let in_quotes = fields.file.text[..span.start].ends_with(['"', '\'']);
    let edit = Edit::new(span, if in_quotes { folder.into() } else { scalar(folder) });
    finding.fix(Safety::Unsafe, FixAction::fields(edit, &["name"]));
}

pub(crate) fn check_length(fields: &Fields, key: &str, max: usize, report: &mut Report) {
    let text = fields.frontmatter.field(key).map_or("", |field| &field.value.text);
    // The reference validator also counts the line feed that ends a `>` or `|` block.
    let counted = if report.profile == Profile::Spec { text } else { text.trim() };
    let length = counted.chars().count();
    if length > max {
        let message = format!("`{key}` has {length} characters, more than {max}");
        report.at_key(fields, key, message).help("move detail into the body");
    }
}

/// Reports a path that leads nowhere, with its correction if it has one, and else with `help`.
pub fn report_dead_end(reference: &Reference, message: String, help: &str, report: &mut Report) {
    let path = reference.path;
    let finding = report.at(&path.file, path.span.clone(), message).help(help);
    if let Some(correction) = reference.correction() {
        offer(finding, path.is_replaceable.then(|| path.span.clone()), correction);
    }
}

/// Suggests `correction`, and offers to write it at `span`. Give no `span` in a linked file, since the
/// edit could be wrong for another skill that has it.
pub fn offer(finding: &mut Diagnostic, span: Option<Range<usize>>, correction: &Correction) {
    finding.help(format!("write {}", quoted(&correction.path)));
    if let Some(span) = span {
        let edit = Edit::new(span, &correction.path);
        finding.fix(Safety::unsafe_if(!correction.is_certain), FixAction::Body(vec![edit]));
    }
}

/// Reports the first mention that `is_wanted` of each file that does not ship.
pub fn report_left_out(
    skill: &LoadedSkill,
    report: &mut Report,
    is_wanted: impl Fn(&LeftOutMention) -> bool,
) {
    let mut seen = HashSet::new();
    for document in skill.documents() {
        for mention in document.left_out_mentions.iter().filter(|mention| is_wanted(mention)) {
            let LeftOutMention { span, path, left_out, .. } = mention;
            let is_reported = left_out.is_always_reported() || mention.is_of_leftover();
            if !is_reported && seen.len() < MAX_FINDINGS && seen.insert(path) {
                let message =
                    format!("{} is left out of the skill, because {left_out}", quoted(path));
                let help = left_out_help(skill, path, left_out, report);
                report.at(&document.file, span.clone(), message).help(help);
            }
        }
    }
}

fn left_out_help(skill: &LoadedSkill, path: &str, left_out: &LeftOut, report: &Report) -> String {
    if left_out.reason.yields_to_globs() {
        include_or_exclude(&report.glob_of(skill, path), report)
    } else if left_out.reason == LeftOutReason::Excluded {
        "take it out of `exclude`, or out of the text".into()
    } else {
        "take it out of the text, or name another file".into()
    }
}

const MAX_NAMES: usize = 5;

/// "is left out, because …", with the line of the `.gitignore` and some of what a folder has.
pub(crate) fn why(left_out: &LeftOut, report: &Report) -> String {
    let mut text = format!("is left out, because {left_out}");
    if let (Some((file, line)), LeftOutReason::Ignored) = (&left_out.ignored_by, left_out.reason) {
        text += &format!(" ({}:{line})", report.shown(file));
    }
    let names: Vec<_> = left_out.names.iter().take(MAX_NAMES).map(|name| quoted(name)).collect();
    if !names.is_empty() {
        let more = if left_out.names.len() > MAX_NAMES { " and more" } else { "" };
        text += &format!("; it has {}{more}", names.join(", "));
    }
    text
}

/// Both lines that settle whether `glob` ships.
pub(crate) fn include_or_exclude(glob: &str, report: &Report) -> String {
    let settings = report.settings;
    if settings.package_dir.is_none() && !settings.is_upstream {
        return "move or rename it, or change what ignores it; only in a package can `include` and `exclude` settle this".into();
    }
    let include = list_line("include", &settings.include.written, glob);
    let exclude = list_line("exclude", &settings.exclude.written, glob);
    format!("{UNDER_TABLE}, add {include} to ship it, or {exclude} to leave it out")
}
