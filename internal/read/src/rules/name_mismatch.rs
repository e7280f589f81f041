use skills_core::name;
use skills_core::text::quoted;

use super::define::{Report, rule};
use super::invalid_name;
use super::support::{at_name, rename_to_folder};
use crate::diagnostic::{Overlap, Profile};
use crate::load::{Fields, PlaceKind};

rule! {
    /// The `name` differs from the name of its folder, compared in Unicode NFKC.
    ///
    /// Some clients go by one and some by the other. Rename the folder, since others call the skill
    /// by its name. The unsafe fix changes `name` instead, and is not offered if another skill's
    /// Markdown has that name. A source that is itself one skill, and a folder called `skill`, may
    /// have a skill of any name, except under the profiles `spec` and `anthropic`.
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
    let Some(name) = fields.name() else { return };
    let Some(folder) = &fields.place.folder else { return };
    if may_differ(fields.place.kind, folder, report.profile)
        || name::normalize(name) == name::normalize(folder)
    {
        return;
    }
    let message = format!("the name {} differs from its folder, {}", quoted(name), quoted(folder));
    let finding = at_name(report, fields, message).help(help(name, folder));
    // `name: Notes` in `notes/` is one mistake.
    let is_folder_miswritten =
        name::slug(name).is_some_and(|slug| letters(&slug) == letters(folder));
    if name::fault(name).is_some() && is_folder_miswritten {
        finding.overlaps.push(Overlap::Any(&invalid_name::RULE));
    }
    rename_to_folder(finding, fields);
}

/// Whether a skill in `folder` may have any name.
fn may_differ(kind: PlaceKind, folder: &str, profile: Profile) -> bool {
    // A project with one skill keeps it in `skill/`, which says nothing of its name.
    let is_generic = matches!(
        &*folder.trim_start_matches(['.', '_']).to_lowercase(),
        "skill" | "skills" | "agent-skill" | "claude-skill"
    );
    // Stricter clients get the folder as it is, and compare.
    let is_strict = matches!(profile, Profile::Spec | Profile::Anthropic);
    match kind {
        PlaceKind::File => true,
        PlaceKind::Folder => !is_strict,
        PlaceKind::Member => is_generic && !is_strict,
    }
}

fn help(name: &str, folder: &str) -> String {
    let allow = format!("set `overrides.{}.name-mismatch = \"allow\"`", toml_key(folder));
    match (name::fault(name), name::fault(folder)) {
        (None, None) => {
            format!("rename the folder to `{name}`, or write `name: {folder}`, or {allow}")
        }
        (None, Some(_)) => format!("rename the folder to `{name}`, or {allow}"),
        (Some(_), None) => format!("write `name: {folder}`"),
        (Some(_), Some(_)) => "give both the same valid name".into(),
    }
}

fn toml_key(key: &str) -> String {
    let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    if is_bare { key.into() } else { format!("{key:?}") }
}

fn letters(name: &str) -> String {
    name.replace('-', "")
}
