use skills_core::text::quoted;
use skills_read::diagnostic::SharedCause;
use skills_read::load::LoadedSkill;
use skills_read::rules::define::{Report, rule};

rule! {
    /// A skill is in a folder whose name says that it is no longer used, such as `_archive` or
    /// `deprecated`.
    ///
    /// It is embedded and offered to the model like any other. Leave the folder out with `exclude`.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/_archive/notes/SKILL.md
    /// ```
    ///
    /// Add this to `Cargo.toml`:
    ///
    /// ```toml
    /// [package.metadata.skills]
    /// exclude = ["skills/_archive"]
    /// ```
    "retired-skill", Warn;
    Skill(check)
}

const RETIRED: [&str; 8] =
    ["archive", "archived", "attic", "deprecated", "disabled", "graveyard", "obsolete", "retired"];
/// Without a mark before them, these may be the topic of a category.
const RETIRED_IF_MARKED: [&str; 7] =
    ["archives", "backup", "backups", "legacy", "old", "trash", "unused"];

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(category) = &skill.place.category else { return };
    // Each folder above the skill, the nearest first, with its name in the category.
    let mut above = skill.place.dir.ancestors().skip(1).zip(category.rsplit('/'));
    let Some((folder, _)) = above.find(|(_, name)| is_retired(name)) else { return };
    let shown = quoted(&report.shown(folder));
    let help = format!("to leave it out, add {}", report.exclusion(folder));
    let message = format!("this skill is in {shown}, but is still embedded");
    let statement = format!("are in {shown}, but are still embedded");
    let finding = report.at_path(&skill.place.skill_md, message).help(&help);
    finding.shared_cause = Some(SharedCause::of_skills(statement, help));
}

/// Whether the name is such a word, perhaps with marks, a date or "skills": `_archive-2025`.
fn is_retired(folder: &str) -> bool {
    let lowercase = folder.to_lowercase();
    let mut words = lowercase
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !matches!(*word, "" | "v" | "skills" | "z" | "zz" | "zzz"));
    let Some(word) = words.next() else { return false };
    if folder.starts_with(['_', '.']) {
        return RETIRED.contains(&word) || RETIRED_IF_MARKED.contains(&word);
    }
    RETIRED.contains(&word) && words.next().is_none()
}
