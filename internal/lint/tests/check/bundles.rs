//! Finding skills, and choosing their files.

use crate::support::{Tree, files, found, messages, names, skill_md};

#[test]
fn finds_skills_in_category_folders_and_alone() {
    let tree = Tree::new();
    tree.skill("work/zeta")
        .skill(".curated/alpha")
        .skill("mid")
        .file("README.md", "Skills go here.");
    tree.skill("node_modules/dep").skill("target/copy").file("target/CACHEDIR.TAG", "");
    let all = tree.load();
    assert_eq!((names(&all), &*found(&all)), (vec!["alpha", "mid", "zeta"], ""));
    for root in ["mid", "mid/SKILL.md", "work/../mid/."] {
        let one = tree.load_from(&tree.path(root), "");
        assert_eq!((names(&one), &*found(&one)), (vec!["mid"], ""), "{root}");
    }
}

#[test]
fn no_skills_means_none_was_found_at_all() {
    let tree = Tree::new();
    assert_eq!(found(&tree.file("README.md", "x").load()), "no-skills");
    assert_eq!(found(&tree.load_from(&tree.path("absent"), "")), "no-skills");
    assert_eq!(found(&tree.file("a/SKILL.md", "x").load()), "missing-frontmatter@1");
}

#[test]
fn a_misnamed_file_is_read_but_an_index_is_not() {
    for name in ["skill.md", "Skill.MD", "SKILL.md.txt", "SKILLS.md"] {
        let tree = Tree::new();
        let all = tree
            .file(&format!("notes/{name}"), skill_md("notes", "", "Go.\n"))
            .file("skill.md", "# Index")
            .load();
        assert_eq!((names(&all), &*found(&all)), (vec!["notes"], "misnamed-file"), "{name}");
        assert!(all.skills[0].files.is_empty());
    }
}

#[test]
fn a_misnamed_file_with_a_comment_on_top_is_still_found() {
    let tree = Tree::with_notes();
    tree.file("other/skills.md", format!("<!-- ours -->\n{}", skill_md("other", "", "Go.\n")));
    assert_eq!(names(&tree.load()), ["notes", "other"]);
}

#[test]
fn a_reference_that_the_model_cannot_read_is_reported_and_never_edited_blind() {
    let tree = Tree::with_notes();
    tree.file("notes/a.md", b"\xff\xfeH\0i\0").file("notes/b.md", b"Caf\xe9 [a](A.md)");
    let all = tree.load();
    assert_eq!(found(&all), "not-plain-utf8@1 not-plain-utf8@1 broken-link@1");
    assert!(all.diagnostics[2].fix.is_none());
}

#[test]
fn one_name_twice_cannot_be_waived() {
    let tree = Tree::new();
    let all =
        tree.skill("home/notes").skill("work/notes").load_with("lints.duplicate-name = 'allow'");
    assert_eq!((all.skills.len(), all.duplicates.len()), (1, 1));
    assert!(messages(&all).starts_with("skills/work/notes/SKILL.md:2:7: error[duplicate-name]: the name `notes` is already that of skills/home/notes/SKILL.md"));
}

#[test]
fn leftovers_and_secrets_stay_out() {
    let key = format!("-----BEGIN RSA {0}-----\nMII\n-----END RSA {0}-----\n", "PRIVATE KEY");
    let tree = Tree::with_notes();
    for leftover in [
        ".DS_Store",
        ".git/HEAD",
        "a.md~",
        ".a.md.swp",
        "#a#",
        "x/__pycache__/a.pyc",
        "node_modules/d/SKILL.md",
    ] {
        tree.file(&format!("notes/{leftover}"), "x");
    }
    tree.file("notes/.env", "A=1").file("notes/x/.env.local", "A=1").file("notes/deploy", &key);
    tree.file("notes/tls.pem", format!("-----BEGIN CERTIFICATE-----\nMII\n{key}"));
    tree.file("notes/.env.example", "A=").file("notes/ca.pem", "-----BEGIN CERTIFICATE-----\n");
    tree.file("notes/keys.md", format!("A key looks like this:\n{key}"));
    assert_eq!(found(&tree.load()), ["secret-file"; 4].join(" "));
    let waived = tree.load_with("lints.secret-file = 'allow'");
    assert_eq!(files(&waived.skills[0]), [".env.example", "ca.pem", "keys.md"]);
}

#[test]
fn resources_are_checked_too() {
    let tree = Tree::with_notes();
    tree.skill("notes/inner")
        .file("notes/run.sh", "#!/bin/sh\r\necho\r\n")
        .file("notes/lib.rs", "#![no_std]\r\n");
    tree.file(
        "notes/references/a.md",
        "[ok](../run.sh) [ok](references/a.md)\n[bad](b.md)\n\u{202e}\n",
    );
    tree.file("notes/assets/readme.md", "[the user's](docs/setup.md)\n");
    let all = tree.load();
    assert_eq!(found(&all), "nested-skill broken-link@2 hidden-unicode@3");
    let executable = all.skills[0].files.iter().filter(|file| file.is_executable);
    assert_eq!(executable.map(|file| &file.path).collect::<Vec<_>>(), ["run.sh"]);
}

#[test]
fn prose_that_nearly_names_a_file() {
    let tree = Tree::new();
    let body = "Read AGENDA.md.\nRun scripts/extarct.py\nSee README.md and DESIGN.md\n";
    tree.file("notes/SKILL.md", skill_md("notes", "", body));
    for path in ["agenda.md", "readme.md", "scripts/extract.py", "references/design.md"] {
        tree.file(&format!("notes/{path}"), "x");
    }
    assert_eq!(found(&tree.load()), "missing-file@5 missing-file@6");
}

#[test]
fn unused_files() {
    let tree = Tree::new();
    tree.file(
        "notes/SKILL.md",
        skill_md("notes", "", "Run scripts/a.py, with a font from fonts/.\n"),
    );
    tree.file("notes/scripts/a.py", "import helper")
        .file("notes/scripts/helper.py", "")
        .file("notes/scripts/old.py", "");
    tree.file("notes/fonts/a.ttf", "").file("notes/LICENSE.txt", "");
    let text = messages(&tree.load_with("lints.unused-file = 'warn'"));
    assert_eq!(
        text,
        "skills/notes/scripts/old.py: warning[unused-file]: no text in the skill names this file\n"
    );
}

mod links {
    use super::*;

    #[test]
    #[cfg_attr(windows, ignore = "needs links")]
    fn a_linked_skill_is_read_once_under_its_own_name() {
        let tree = Tree::new();
        tree.skill("../vendor/notes")
            .link("notes", "../vendor/notes")
            .skill("real")
            .link("alias", "real");
        tree.link("group/again", "..")
            .link("up", "..")
            .link("real/self", ".")
            .link("real/parent", "..");
        let all = tree.load();
        assert_eq!((names(&all), &*found(&all)), (vec!["notes", "real"], ""));
        assert!(all.skills[1].files.is_empty());
    }

    #[test]
    #[cfg_attr(windows, ignore = "needs links")]
    fn a_resource_may_link_within_the_skills_directory_only() {
        let tree = Tree::with_notes();
        tree.file("common/style.md", "x").file("../private.txt", "x").file("common/.env", "A=1");
        tree.link("notes/style.md", "../common/style.md")
            .link("notes/data.txt", "../../private.txt");
        tree.link("notes/config", "../common/.env").link("notes/shared", "../common");
        let all = tree.load();
        assert_eq!(found(&all), "secret-file symlink-escape secret-file");
        assert_eq!(files(&all.skills[0]), ["shared/style.md", "style.md"]);
        let waived = tree.load_with("overrides.notes.symlink-escape = 'allow'");
        assert_eq!(files(&waived.skills[0]), ["data.txt", "shared/style.md", "style.md"]);
    }
}
