//! Which files ship. Git is needed to compare with.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use skills_read::check::{Checked, Checker};
use skills_read::config::{IgnoreScope, Root, Settings};
use skills_read::fs::Disk;

use crate::support::{Tree, files, found, messages, names, skill_md};

/// Runs git in the package's folder, without the settings of this machine.
fn git(tree: &Tree, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "core.excludesFile=", "-c", "core.ignoreCase=false"])
        .args(arguments.split(' '));
    let output = git.current_dir(tree.path("..")).output().unwrap();
    assert!(output.status.success(), "{arguments}");
    String::from_utf8(output.stdout).unwrap()
}

/// Each file that ships, from the package's folder.
fn shipped(checked: &Checked) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for skill in &checked.skills {
        let own = files(skill).into_iter().chain(["SKILL.md"]);
        paths.extend(own.map(|file| format!("skills/{}/{file}", skill.place.path_in_source)));
    }
    paths
}

fn with_files(paths: &[&str]) -> Tree {
    let tree = Tree::with_notes();
    for path in paths {
        tree.file(&format!("notes/{path}"), "1\n");
    }
    tree
}

fn ignore_line() -> impl Strategy<Value = String> {
    let parts = vec![
        "a",
        "b",
        "one",
        "cat",
        "skills",
        "*",
        "**",
        "***",
        "*.log",
        "*.md",
        "?",
        "x*",
        "x**g",
        "[ab]",
        "[!a]",
        "[^b]",
        "[a-c]*",
        "[[:digit:]]*",
        "[",
        "x.log",
        "x.l?g",
        "\\#1",
        "#1",
        "\\!1",
        "a\\ b",
        "a b",
        "\\a",
        "x\\*",
        "é*",
        "",
    ];
    let start = select(vec!["", "", "", "!", "!", "/", "!/"]);
    let end = select(vec!["", "", "", "/", " ", "\r"]);
    (start, vec(select(parts), 1..3), end)
        .prop_map(|(start, parts, end)| format!("{start}{}{end}", parts.join("/")))
}

fn file_path() -> impl Strategy<Value = String> {
    let skill = select(vec!["one", "cat/two"]);
    let folder = select(vec!["", "", "a/", "a/b/", "b/skills/", "a/b/a/"]);
    let name = select(vec!["c", "x.log", "x.md", "1.txt", "#1", "!1", "a b", "é.txt"]);
    (skill, folder, name).prop_map(|(skill, folder, name)| format!("{skill}/{folder}{name}"))
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(29), failure_persistence: None, ..Config::default() })]

    /// The trees have no dot names, leftovers or secrets, of which git knows nothing.
    #[test]
    #[cfg_attr(wine, ignore = "needs git")]
    fn the_files_are_those_of_git_with_and_without_it(
        paths in btree_set(file_path(), 8..24),
        ignore_files in btree_map(select(vec!["..", ".", "one", "one/a", "cat", "cat/two"]), vec(ignore_line(), 1..5), 1..4),
    ) {
        let tree = Tree::new();
        tree.skill("one").skill("cat/two");
        for path in &paths {
            tree.file(path, "1\n");
        }
        for (folder, lines) in &ignore_files {
            tree.file(&format!("{folder}/.gitignore"), lines.join("\n") + "\n");
        }
        let without_git = shipped(&tree.load());
        git(&tree, "init --quiet --template=");
        let with_git = tree.load();
        prop_assert_eq!(&shipped(&with_git), &without_git);
        prop_assert!(!found(&with_git).contains("git-mismatch"), "{}", messages(&with_git));

        let kept = git(&tree, "ls-files -z --others --exclude-standard skills");
        let kept: BTreeSet<_> = kept.split_terminator('\0').map(String::from).collect();
        let mut expected = kept.clone();
        expected.retain(|path| {
            let skill = if path.starts_with("skills/one/") { "one" } else { "cat/two" };
            kept.contains(&format!("skills/{skill}/SKILL.md")) && !path.ends_with(".gitignore")
        });
        // If git keeps nothing, a line may match the source itself, and we pass over such a line.
        if !kept.is_empty() {
            prop_assert_eq!(without_git, expected);
        }
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_line_that_ignores_the_source_is_passed_over_and_the_others_count() {
    for lines in ["*\n*.log", "*.log\nskills/", "*.log\n/skills\ns*s"] {
        let tree = with_files(&["a.log", "b.txt", ".claude/settings.local.json"]);
        tree.file("../.gitignore", lines);
        git(&tree, "init --quiet");
        let all = tree.load();
        assert_eq!(
            (files(&all.skills[0]), &*found(&all)),
            (vec!["b.txt"], "left-out-file left-out-file"),
            "{lines}"
        );
    }
}

#[test]
fn a_dot_hides_a_name_whatever_the_text_says() {
    let tree = with_files(&[
        ".token",
        ".gitignore",
        ".npmrc.example",
        "out/.gitkeep",
        "docs/.notes/a.md",
        "assets/.github/ci.yml",
        "assets/.cargo-ok",
        "x/templates/.gitattributes",
    ]);
    let all = tree
        .file(
            "notes/SKILL.md",
            skill_md("notes", "", "Put your key in `.token`, or [here](.token)."),
        )
        .load();
    assert_eq!(
        files(&all.skills[0]),
        [".npmrc.example", "assets/.github/ci.yml", "out/.gitkeep", "x/templates/.gitattributes"]
    );
    assert_eq!(found(&all), "left-out-file left-out-file");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn an_ignored_skill_stays_out_and_include_brings_it_without_its_own_ignored_files() {
    let tree = Tree::with_notes();
    tree.skill("wip")
        .skill(".web-archive/fetch")
        .skill(".trash/old")
        .file("../.gitignore", "skills/wip/");
    tree.file("wip/.gitignore", "*.log").file("wip/a.log", "").file("wip/a.txt", "");
    let all = tree.load();
    assert_eq!((names(&all), &*found(&all)), (vec!["fetch", "notes"], "left-out-file"));
    assert!(messages(&all).contains(".gitignore:1"));
    git(&tree, "init --quiet");
    let included = tree.load_with("include = ['wip']");
    assert_eq!((files(&included.skills[2]), &*found(&included)), (vec!["a.txt"], ""));
    assert_eq!(found(&tree.load_with("exclude = ['wip']")), "");
}

#[test]
fn only_an_exact_path_ships_a_secret_or_a_leftover() {
    let tree = with_files(&[
        "test.env",
        "node_modules/x/run.js",
        "node_modules/x/b.js",
        "a.md",
        "a.md.bak",
        "b.bak",
    ]);
    tree.file("notes/SKILL.md", skill_md("notes", "", "Run `node_modules/x/run.js`."));
    let all = tree.load_with("include = ['*.env', 'notes/node_modules', '*.bak']");
    assert_eq!(
        (files(&all.skills[0]), &*found(&all)),
        (vec!["a.md", "b.bak"], "left-out-file@5 secret-file")
    );
    let exact =
        tree.load_with("include = ['notes/test.env', 'skills/notes/node_modules/x/run.js']");
    assert_eq!(files(&exact.skills[0]), ["a.md", "b.bak", "node_modules/x/run.js", "test.env"]);
    assert_eq!(found(&exact), "");
}

#[test]
fn the_line_that_ships_a_secret_keeps_the_existing_entries() {
    let all = with_files(&["test.env"]).load_with("include = ['notes/.config']");
    assert_eq!(found(&all), "secret-file");
    let help = all.diagnostics[0].help.as_ref().unwrap();
    assert!(help.ends_with(r#"add `include = ["notes/.config", "notes/test.env"]`"#), "{help}");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn git_only_says_where_another_machine_would_differ() {
    let tree = with_files(&["lib/old.js", "mine/a.txt", "mine/b.txt"]);
    git(&tree, "init --quiet");
    git(&tree, "add skills/notes/lib skills/notes/SKILL.md");
    tree.file("../.gitignore", "lib/").file("../.git/info/exclude", "mine/");
    let all = tree.load();
    assert_eq!(files(&all.skills[0]), ["mine/a.txt", "mine/b.txt"]);
    assert_eq!(found(&all), "git-mismatch git-mismatch");
    for (finding, path) in all.diagnostics.iter().zip(["notes/lib", "notes/mine"]) {
        assert!(finding.help.as_ref().unwrap().contains(&format!("include = [{path:?}]")));
    }
    assert_eq!(found(&tree.load_with("include = ['notes/lib']\nexclude = ['notes/mine']")), "");

    // As in a worktree whose repository is out of reach.
    fs::remove_dir_all(tree.path("../.git")).unwrap();
    let unanswered = tree.file("../.git", "gitdir: /nowhere").load();
    assert_eq!((shipped(&unanswered), &*found(&unanswered)), (shipped(&all), "left-out-file"));
}

#[test]
fn a_file_that_the_lock_records_must_ship_or_be_excluded() {
    let tree = with_files(&["dist/app.js"]);
    let lock = r#"{"version": 1, "skills": {"notes": {"dir": "skills/notes", "files": {"dist/app.js": ""}}}}"#;
    tree.file("../skills.lock", lock).file("../.gitignore", "dist");
    assert!(
        messages(&tree.load_with("lints.left-out-file = 'allow'")).contains("error[left-out-file]")
    );
    assert_eq!(found(&tree.load_with("exclude = ['dist']")), "");
}

#[test]
fn fewer_ignore_files_count_where_no_author_is_at_hand() {
    let tree = with_files(&["a.log", "b.txt"]);
    tree.file("../.gitignore", "*.txt\nnotes").file("notes/.gitignore", "*\n*.log");
    for (scope, expected) in
        [(IgnoreScope::InsideSkills, &["b.txt"][..]), (IgnoreScope::Nowhere, &["a.log", "b.txt"])]
    {
        let mut settings = Settings::default();
        settings.ignore_scope = scope;
        let all = Checker::new(&Disk, &settings).run(&[Root::at(tree.path(""))]);
        assert_eq!((&*files(&all.skills[0]), &*found(&all)), (expected, ""));
    }
}

#[test]
fn a_script_ships_with_line_feeds_unless_it_carries_an_archive() {
    let long = format!("#!/bin/sh\r\n{}", "echo\r\n".repeat(5000));
    let tree = Tree::with_notes();
    let all = tree.file("notes/long", &long).file("notes/zipapp", "#!/bin/python\nPK\0\r\n").load();
    let [script, archive] = &all.skills[0].files[..] else { panic!() };
    assert_eq!(script.bytes().unwrap(), long.replace('\r', "").as_bytes());
    assert!(!archive.differs_from_disk() && found(&all).is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_linked_skill_is_judged_where_it_really_is() {
    let tree = Tree::with_notes();
    tree.skill("../other/more")
        .file("../other/more/a.log", "")
        .file("../other/.gitignore", "*.log\nwip");
    let all =
        tree.skill("../other/wip").link("more", "../other/more").link("wip", "../other/wip").load();
    assert_eq!((names(&all), files(&all.skills[0])), (vec!["more", "notes"], vec![]));
    assert!(all.ignore_files.iter().any(|file| file.ends_with("other/.gitignore")));
}

#[test]
fn the_suggested_line_changes_only_what_it_is_about() {
    let tree = with_files(&["wip/private.md", ".claude/shared.json", ".claude/local.json"]);
    tree.skill("wip").skill("draft").file("wip/wip-keys.txt", "1").file("../.gitignore", "wip*");
    tree.file("notes/.gitignore", "wip\nlocal.json");
    let before = tree.load_with("exclude = ['draft']");
    let helps: Vec<_> = before.diagnostics.iter().filter_map(|found| found.help.clone()).collect();
    assert!(helps[1].contains(r#"`include = ["/wip"]`"#), "{helps:?}");
    assert!(helps[1].contains(r#"`exclude = ["draft", "/wip"]`"#), "{helps:?}");

    let after = tree.load_with("exclude = ['draft']\ninclude = ['/wip', 'notes/.claude']");
    let expected =
        ["skills/notes/.claude/shared.json", "skills/notes/SKILL.md", "skills/wip/SKILL.md"];
    assert_eq!(Vec::from_iter(shipped(&after)), expected);
}

#[test]
fn a_shared_file_that_is_ignored_does_not_ship() {
    let tree = Tree::with_notes();
    tree.file("notes/SKILL.md", skill_md("notes", "", "See [this](../../private/a.md)."));
    tree.file("../private/a.md", "Mine.").file("../.gitignore", "private/");
    let ignored = tree.load_with("shared = ['private/a.md']");
    assert!(ignored.skills[0].shared.is_empty());
    assert!(found(&ignored).contains("left-out-file"), "{}", found(&ignored));
    let included = tree.load_with("shared = ['private/a.md']\ninclude = ['private/a.md']");
    assert_eq!((included.skills[0].shared.len(), &*found(&included)), (1, ""));
}

#[test]
fn a_submodule_has_only_its_own_ignore_files_also_without_git() {
    let tree = with_files(&["lib/x.py"]);
    tree.file("../.gitignore", "lib/")
        .file("../.gitmodules", "[submodule]\n\tpath = skills/notes\n");
    assert_eq!(files(&tree.load().skills[0]), ["lib/x.py"]);
}
