//! Keeps `--fix` from changing a name that other skills use.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use skills_read::check::Workers;
use skills_read::diagnostic::{Diagnostic, Fix, FixAction};
use skills_read::fs::FileSystem;
use skills_read::load::Outline;
use skills_read::text_file::TextFile;

/// Whether the fix for `finding` gives its skill another name.
fn has_rename_fix(finding: &Diagnostic) -> bool {
    let Some(Fix { change: FixAction::Fields { edit, keys }, .. }) = &finding.fix else {
        return false;
    };
    keys == &["name"] && !edit.span.is_empty()
}

/// Takes back each fix that would change a name which the text of another skill has. `whole_set`
/// has the skills that were checked, and their neighbours.
pub(super) fn keep_used_names(
    fs: &dyn FileSystem,
    findings: &mut [Vec<Diagnostic>],
    whole_set: &[Outline],
    workers: &impl Workers,
) {
    let renames = findings.iter().flatten().filter(|finding| has_rename_fix(finding));
    let files_to_fix: HashSet<_> = renames.map(|finding| finding.location.path()).collect();
    if files_to_fix.is_empty() {
        return;
    }
    let mut skill_md_by_name = HashMap::new();
    for skill in whole_set {
        if let Some(name) = skill.name()
            && files_to_fix.contains(&*skill.place.skill_md)
        {
            skill_md_by_name.insert(name, &*skill.place.skill_md);
        }
    }

    let mentioned = workers.map(whole_set, |skill| others_mentioned(fs, skill, &skill_md_by_name));
    let mentioned: HashSet<_> = mentioned.into_iter().flatten().collect();
    for finding in findings.iter_mut().flatten() {
        if has_rename_fix(finding) && mentioned.contains(finding.location.path()) {
            finding.fix = None;
        }
    }
}

/// The `SKILL.md` of each other skill in `skill_md_by_name` whose name is in the text of `skill`.
fn others_mentioned<'a>(
    fs: &dyn FileSystem,
    skill: &Outline,
    skill_md_by_name: &HashMap<&str, &'a Path>,
) -> HashSet<&'a Path> {
    let mut mentioned = HashSet::new();
    // Keeping every text for this rare case would take four times the memory.
    for path in skill.markdown_files() {
        let text = TextFile::decode(&path, &fs.read_all(&path).unwrap_or_default()).text;
        let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
        mentioned.extend(words.filter_map(|word| skill_md_by_name.get(word).copied()));
    }
    mentioned.remove(&*skill.place.skill_md);
    mentioned
}
