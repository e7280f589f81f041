//! The examples in the rules' explanations.

use std::path::Path;

use skills_lint::all_rules;
use skills_read::config::Settings;
use skills_read::diagnostic::{Level, Rule};
use skills_read::rules;

use crate::invariants::read;
use crate::support::{DESCRIPTION, skill_md};

/// A `SKILL.md` made from a code block, if that is frontmatter or Markdown.
fn skill_from(block: &str) -> Option<String> {
    match block.split_once('\n')? {
        ("markdown", whole) if whole.contains("---\n") => Some(whole.into()),
        ("markdown", body) => Some(skill_md("notes", "", body)),
        ("yaml", yaml) => {
            let usual = [("name:", "notes"), ("description:", DESCRIPTION)];
            let others = usual.iter().filter(|(key, _)| !yaml.starts_with(key));
            let others: String = others.map(|(key, value)| format!("{key} {value}\n")).collect();
            Some(format!("---\n{others}{yaml}---\nBe brief.\n"))
        }
        _ => None,
    }
}

fn finds(rule: &'static Rule, text: &str) -> bool {
    let mut settings = Settings::default();
    settings.levels.flags.push((rule.id, Level::Deny));
    read(text.as_bytes(), &settings).diagnostics.iter().any(|found| found.rule == rule)
}

#[test]
fn each_rule_finds_its_example_and_passes_the_correction() {
    for rule in all_rules() {
        let explanation = rule.explanation();
        let blocks: Vec<_> = explanation.split("```").skip(1).step_by(2).collect();
        assert!(!blocks.is_empty(), "{} needs an example", rule.id);
        for (index, text) in blocks.into_iter().filter_map(skill_from).enumerate() {
            assert_eq!(finds(rule, &text), index == 0, "{}:\n{text}", rule.id);
        }
    }
}

#[test]
fn each_rule_has_one_file_that_is_named_after_it() {
    let dirs = ["src/rules", "../read/src/rules"]
        .map(|dir| Path::new(env!("CARGO_MANIFEST_DIR")).join(dir));
    let files = dirs.iter().flat_map(|dir| dir.read_dir().unwrap());
    let mut files: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    files.retain(|name| !["support.rs", "mod.rs", "define.rs"].contains(&&**name));
    let mut wanted: Vec<_> = all_rules().map(|rule| rule.id.replace('-', "_") + ".rs").collect();
    // A build knows the linter's rules only by the list in `skills-core`.
    assert_eq!(rules::all_ids(), Vec::from_iter(all_rules().map(|rule| rule.id)));
    files.sort();
    wanted.sort();
    assert_eq!(files, wanted);
}
