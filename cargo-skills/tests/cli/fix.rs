//! `check --fix` and `--diff`.

use crate::support::{BUILD_SCRIPT, Folder, skill_md};

const BEFORE: &str = "---\nname: Notes\ndescription: Reviews notes: owners first.\nlicence: MIT # ours\n---\nRead GUIDE.md.\n";

fn untidy() -> Folder {
    let folder = Folder::new();
    folder
        .write("notes/skill.md", BEFORE)
        .write("notes/guide.md", "See [more](More.md).\n")
        .write("notes/more.md", "");
    folder
}

#[test]
fn a_diff_shows_every_change_and_makes_none() {
    let folder = untidy();
    let before = folder.tree();
    insta::assert_snapshot!(folder.run("check . --diff").stdout);
    assert_eq!(folder.tree(), before);
}

#[test]
#[cfg_attr(wine, ignore = "needs a rename that changes only the case")]
fn a_second_run_changes_nothing_and_a_rename_needs_asking_for() {
    let folder = untidy();
    assert_eq!(folder.check(". --fix"), "1 error:invalid-name");
    let once = folder.tree();
    assert_eq!(once.len(), 3);
    let again = folder.run("check . --fix");
    assert_eq!(
        (again.status, again.stdout.lines().last(), folder.tree()),
        (1, Some("Checked 1 skill: 1 error. `--fix --unsafe-fixes` can fix 1."), once)
    );
    assert_eq!(
        folder.run("check . --fix --unsafe-fixes").stdout,
        "Fixed 1 problem. Checked 1 skill: no problems.\n"
    );
    let after = "---\nname: notes\ndescription: \"Reviews notes: owners first.\"\nlicense: MIT # ours\n---\nRead guide.md.\n";
    assert_eq!(folder.read("notes/SKILL.md"), after);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn modes_links_and_mixed_line_ends_stay() {
    use std::fs;

    let folder = Folder::new();
    folder.write(
        "source.md",
        format!("\u{feff}{}", skill_md("notes", "licence: MIT\r\n", "One.\r\nTwo.\n")),
    );
    portable::set_mode(folder.path("source.md"), 0o640);
    fs::create_dir(folder.path("notes")).unwrap();
    portable::symlink("../source.md", folder.path("notes/SKILL.md")).unwrap();
    assert_eq!(folder.check("notes --fix"), "0");
    assert_eq!(folder.read("source.md"), skill_md("notes", "license: MIT\r\n", "One.\r\nTwo.\n"));
    assert_eq!(portable::mode(folder.path("source.md")), 0o640);
    assert!(folder.path("notes/SKILL.md").is_symlink());
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_file_that_has_another_place_or_is_read_only_keeps_its_text() {
    let folder = Folder::new();
    // Both paths are right where the files really are.
    folder
        .write("real/a/SKILL.md", skill_md("a", "", "Read [it](Guide.md).\n"))
        .write("real/a/Guide.md", "");
    folder
        .write("skills/a/guide.md", "")
        .write("real/beta/SKILL.md", "---\ndescription: Does the chores of a second.\n---\nGo.\n");
    portable::symlink("../../real/a/SKILL.md", folder.path("skills/a/SKILL.md")).unwrap();
    portable::symlink("../real/beta", folder.path("skills/b")).unwrap();
    folder.write("skills/c/SKILL.md", skill_md("c", "licence: MIT\n", "Go.\n"));
    portable::set_mode(folder.path("skills/c/SKILL.md"), 0o444);
    let before = folder.tree();
    let run = folder.run("check skills --fix --unsafe-fixes");
    assert_eq!(folder.tree(), before);
    assert!(
        run.stderr.contains("left 1 problem in read-only files") && !run.stdout.contains("can fix")
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_run_that_cannot_write_a_file_says_what_it_did_and_what_is_left() {
    let folder = Folder::new();
    for (name, lines) in [("a", 1), ("b", 300), ("c", 1)] {
        let body = "Be brief, and be kind too.\n".repeat(lines);
        folder.write(&format!("{name}/SKILL.md"), skill_md(name, "licence: MIT\n", &body));
    }
    let mut shell = folder.program("sh");
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 2; exec \"$0\" check . --fix",
        env!("CARGO_BIN_EXE_cargo-skills"),
    ]);
    let run = crate::support::Run::of(&mut shell);
    assert!(
        run.stderr.starts_with("fixed: a/SKILL.md\nerror: cannot fix b/SKILL.md")
            && run.stderr.contains("fixed: c/")
    );
    assert!(
        run.status == 2
            && run
                .stdout
                .ends_with("Fixed 2 problems. Checked 3 skills: 1 warning. `--fix` can fix 1.\n")
    );
}

#[test]
fn no_fix_is_promised_twice_for_a_value_with_a_variable() {
    let settings = "publish = false\n[package.metadata.skills]\nvars = { tool = 'Mill', n = '1.10', does = 'grinds: all of the grain' }\n";
    for keys in [
        "description: It {{does}}",
        "description: {{tool}} grinds the grain, see #mill for more",
        "description: {{tool}}: grinds the grain of a farm\nlicence: MIT",
        "description: [{{tool}} grinds the grain of a farm]",
        "description: {{tool}} grinds the grain of a farm\nargument-hint: [{{n}}]\nlicence: {{n}}",
        "description: >\n  Grinds the grain of a farm\nargument-hint: [{{tool}}]\nmetadata:\n  by: {{tool}} {{n}}",
        "description: Grinds the grain: all of it\nlicence: MIT\nversion: {{n}}\nby: {{tool}}-{{n}}",
    ] {
        let folder = Folder::new();
        folder.package(".", "app", settings).write("build.rs", BUILD_SCRIPT);
        folder.write("skills/a/SKILL.md", format!("---\nname: a\n{keys}\n---\nGo.\n"));
        let run = folder.run("check --fix --unsafe-fixes");
        assert!(run.stdout.ends_with("no problems.\n"), "{keys}: {}", run.stdout);
        assert_eq!(
            folder.read("skills/a/SKILL.md").matches("{{").count(),
            keys.matches("{{").count()
        );
    }
}

#[test]
fn an_old_name_is_replaced_everywhere_but_in_a_signed_skill() {
    let folder = Folder::new();
    let stale = |name, old| {
        let frontmatter =
            format!("when_to_use: After {old}.\nmetadata:\n  requires-skills: {old}\n");
        skill_md(name, &frontmatter, &format!("Run `{old}`, and then {old}.\n"))
    };
    folder
        .write(
            "felling/SKILL.md",
            skill_md("felling", "metadata:\n  renamed-from: tree-cutting\n", "Go.\n"),
        )
        .write("open/SKILL.md", stale("open", "tree-cutting"))
        .write("signed/SKILL.md", stale("signed", "tree-cutting"))
        .write("signed/skill.oms.sig", "{}");
    let run = folder.run("check . --fix --unsafe-fixes");
    assert_eq!(folder.read("open/SKILL.md"), stale("open", "felling"));
    assert_eq!(folder.read("signed/SKILL.md"), stale("signed", "tree-cutting"));
    assert!(run.stderr.contains("left 4 problems in signed skills"), "{}", run.stderr);
}
