//! `[package.metadata.skills]`.

use std::path::Path;

use crate::support::{Tree, files, found, messages, names, parse_settings, skill_md};

#[test]
fn every_mistake_is_reported_with_its_place_and_a_suggestion() {
    let manifest = "[package.metadata.skills]\ndir = ['a']\ncompress = 'yes'\nexclude = ['a**']\ncatalog-budget = -1\n\
        [package.metadata.skills.lints]\nbroken-links = 'deny'\nsecret-file = 'forbid'\n";
    let error = parse_settings(Path::new("Cargo.toml"), manifest).unwrap_err().to_string();
    let expected = [
        "Cargo.toml:2:1: unknown setting `dir`; did you mean `dirs`?",
        "Cargo.toml:3:12: invalid type: string \"yes\", expected a boolean",
        "Cargo.toml:4:12: `a**` is no glob: recursive wildcards must form a single path component",
        "Cargo.toml:5:18: invalid value: integer `-1`, expected a whole number, 0 or more",
        "Cargo.toml:7:1: unknown rule `broken-links`; did you mean `broken-link`?",
        "Cargo.toml:8:15: expected `allow`, `warn` or `deny`, found `forbid`",
    ];
    assert_eq!(error.lines().collect::<Vec<_>>(), expected);
    assert!(parse_settings(Path::new("Cargo.toml"), "package.metadata.skills.dirs = []").is_err());
}

#[test]
fn a_bad_size_says_what_a_size_is() {
    for size in ["-1", "'10 Gbit'"] {
        let manifest = format!("package.metadata.skills.limits.file-size = {size}");
        let error = parse_settings(Path::new("Cargo.toml"), &manifest).unwrap_err().to_string();
        assert!(error.ends_with(r#"expected bytes, or a size such as "128 MiB""#), "{error}");
    }
}

#[test]
fn an_override_beats_the_lints_table_for_one_folder() {
    let tree = Tree::new();
    tree.file("a/SKILL.md", skill_md("one", "", "Go."))
        .file("b/SKILL.md", skill_md("two", "", "Go.\n"));
    let all = tree.load_with("lints.name-mismatch = 'warn'\noverrides.a.name-mismatch = 'allow'");
    assert!(messages(&all).starts_with("skills/b/SKILL.md:2:7: warning[name-mismatch]"));
    assert_eq!((names(&all), all.diagnostics.len()), (vec!["one", "two"], 1));
}

#[test]
fn allowing_a_rule_never_drops_a_skill_in_silence() {
    let tree = Tree::new();
    tree.file("a/SKILL.md", "---\nname: a\n---\n").file("b/SKILL.md", "No frontmatter.");
    let all =
        tree.load_with("lints = { missing-description = 'allow', missing-frontmatter = 'allow' }");
    assert_eq!(names(&all), ["a"]);
    assert!(messages(&all).contains(
        "error[missing-frontmatter]: this file has no frontmatter (this cannot be allowed"
    ));
}

#[test]
fn exclude_takes_files_folders_and_skills() {
    let tree = Tree::with_notes();
    tree.skill("drafts/wip")
        .skill("notes/evals/case")
        .file("notes/x/a.log", "")
        .file("notes/big.bin", "")
        .file("notes/kept.txt", "");
    let all =
        tree.load_with("exclude = ['**/evals/**', 'drafts/**', '*.log', 'skills/notes/big.bin']");
    assert_eq!(
        (names(&all), files(&all.skills[0]), &*found(&all)),
        (vec!["notes"], vec!["kept.txt"], "")
    );
}

#[test]
fn the_budget_counts_listed_skills_only() {
    let tree = Tree::with_notes();
    tree.file("hidden/SKILL.md", skill_md("hidden", "disable-model-invocation: true\n", "Go.\n"));
    assert_eq!(found(&tree.load_with("catalog-budget = 40")), "");
    assert_eq!(
        found(&tree.skill("more").load_with("catalog-budget = 40")),
        "catalog-over-budget@2"
    );
}

#[test]
fn a_glob_with_a_slash_starts_at_the_top() {
    let tree = Tree::with_notes();
    tree.skill("drafts/wip").file("notes/references/drafts/a.md", "");
    for glob in
        ["drafts/**", "./drafts/**", "/drafts", "drafts/**/", "drafts/*", "skills/drafts/**"]
    {
        let all = tree.load_with(&format!("exclude = ['{glob}']"));
        assert_eq!(
            (names(&all), files(&all.skills[0])),
            (vec!["notes"], vec!["references/drafts/a.md"]),
            "{glob}"
        );
    }
    assert_eq!(found(&tree.load_with("exclude = ['/**']")), "no-skills");
    for glob in ["drafts", "drafts/", "**/drafts/**"] {
        let all = tree.load_with(&format!("exclude = ['{glob}']"));
        assert_eq!((names(&all), files(&all.skills[0])), (vec!["notes"], vec![]), "{glob}");
    }
}

#[test]
fn levels_never_change_what_another_rule_finds() {
    let tree = Tree::new();
    tree.file("a/SKILL.md", "---\nname: a\nwhen_to_use: \"\\u202E\"\n---\nGo.");
    assert_eq!(found(&tree.load()), "missing-description@1 hidden-unicode@3");
    assert_eq!(found(&tree.load_with("lints.missing-description = 'allow'")), "hidden-unicode@3");
}
