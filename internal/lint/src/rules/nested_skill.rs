use std::borrow::Cow;
use std::collections::HashSet;

use skills_core::path;
use skills_core::spec::{SKILL_MD, is_eval};
use skills_read::load::{Document, LoadedFile, LoadedSkill, candidates, decode, has_samples};
use skills_read::rules::define::{Report, rule};

rule! {
    /// A skill has another `SKILL.md` in a subfolder, and its text never names that file.
    ///
    /// That one is bundled as a resource, and is not offered as a skill. One under `assets/`,
    /// `templates/`, `examples/` or `evals/` is taken for a sample.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/notes/SKILL.md
    /// skills/notes/agenda/SKILL.md
    /// ```
    ///
    /// Move it beside its parent:
    ///
    /// ```text
    /// skills/notes/SKILL.md
    /// skills/agenda/SKILL.md
    /// ```
    "nested-skill", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    let is_nested = |file: &&LoadedFile| {
        let (folder, name) = path::split(&file.path);
        name == SKILL_MD && !has_samples(folder) && !is_eval(&file.path, |_| false)
    };
    let nested: Vec<_> = skill.files.iter().filter(is_nested).collect();
    if nested.is_empty() || skill.skill_md.is_none() {
        return;
    }
    let named: HashSet<_> = skill.documents().flat_map(named_paths).collect();
    for file in nested.iter().filter(|file| !named.contains(&file.path)) {
        let message = "this skill is inside another, so it is only bundled as a resource";
        report
            .at_path(&skill.place.dir.join(&file.path), message)
            .help("move its folder beside the outer skill, or name this file in that skill's text");
    }
}

/// The path of each `SKILL.md` in another folder that `document` names.
fn named_paths(document: &Document) -> Vec<String> {
    let words = document.body().split(|c: char| c.is_whitespace() || "`\"'()[]*,;:#@".contains(c));
    let typed = words.map(|word| Cow::from(word.trim_end_matches('.')));
    let linked = document.markdown().links.iter().map(|link| decode(&link.path));
    let mut paths = Vec::new();
    for written in typed.chain(linked).filter(|path| path.ends_with("/SKILL.md")) {
        paths.extend(candidates(&document.folder, &written));
    }
    paths
}
