use std::collections::HashSet;

use skills_core::path;
use skills_read::load::LoadedSkill;
use skills_read::rules::define::{Report, rule};

rule! {
    /// No text in the skill names a bundled file, or the folder that it is in.
    ///
    /// It adds to the binary, and the model has no reason to read it. Mention it, or leave it out
    /// with `exclude`.
    ///
    /// This is reported in a skill that also has `references/guide.md`:
    ///
    /// ```markdown
    /// Run `scripts/fill.py`.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// Read `references/guide.md`, and run `scripts/fill.py`.
    /// ```
    "unused-file", Allow;
    Skill(check)
}

/// Files that are there for people or for clients, and not for the model.
const FOR_OTHERS: [&str; 6] = ["LICENSE", "LICENCE", "NOTICE", "README", "agents/", "evals/"];

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(skill_md) = &skill.skill_md else { return };
    let resources = skill.files.iter().map(|file| match file.document() {
        Some(document) => document.file.text.as_str().into(),
        None => String::from_utf8_lossy(file.head()),
    });
    let texts: Vec<_> = resources.chain([skill_md.text.as_str().into()]).collect();
    let words: HashSet<_> = texts.iter().flat_map(|text| last_parts(text)).collect();
    for file in &skill.files {
        let (folders, name) = path::split(&file.path);
        // The text was split at spaces, so of `my notes.md` only `notes.md` can be found.
        let last_word = name.rsplit(' ').next().unwrap_or_default();
        let is_file_named = words.contains(last_word);
        // A folder is among the words with its slash, as `fonts/`.
        let is_folder_named = folders.split_inclusive('/').any(|folder| words.contains(folder));
        let is_imported = last_word
            .strip_suffix(".py")
            .is_some_and(|module| words.contains(module) || module == "__init__");
        let is_for_others = FOR_OTHERS.iter().any(|start| file.path.starts_with(start));
        let is_used = is_file_named || is_folder_named || is_imported || is_for_others;
        if !is_used {
            report
                .at_path(&skill.place.dir.join(&file.path), "no text in the skill names this file")
                .help("mention it in SKILL.md, or leave it out with `exclude`");
        }
    }
}

/// The last part of each word, taken as a path. A folder counts only where it is named alone, as `fonts/`.
fn last_parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)).map(|path| {
        let path = path.trim_end_matches('.');
        let (folder, _) = path::split(path.trim_end_matches('/'));
        &path[folder.len()..]
    })
}
