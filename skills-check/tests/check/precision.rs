//! Mistakes that rules must not miss, and one finding for one cause.

use skills_check::diagnostic::merge_shared_causes;

use crate::support::{Tree, found, skill_md};

fn with_body(body: &str) -> Tree {
    let tree = Tree::new();
    tree.file("notes/SKILL.md", skill_md("notes", "", body)).file("notes/scripts/count.py", "");
    tree
}

#[test]
fn mistakes_that_look_like_samples_are_found() {
    for (body, expected) in [
        ("Run `scripts/new-post.py`.", "missing-file@5"),
        ("Read [this](your-first-run.md).", "broken-link@5"),
        ("See references/signs.md for more.", "missing-file@5"),
        ("```markdown\n```python\ncount()\n```\nWhy.\n```\n\n```sh\nls\n```\n", "unclosed-fence@5"),
        ("One.\n>>>>>>> owners\n", "conflict-marker@6"),
        ("<<<<<<< HEAD\nOne.\n", "conflict-marker@5"),
        ("Add up `$B$2`.", "accidental-placeholder@5"),
    ] {
        assert_eq!(found(&with_body(body).load()), expected, "{body}");
    }
}

#[test]
fn paths_that_are_not_the_skills_own_are_left_alone() {
    for (file, text) in [
        ("guide.md", "Run `/opt/tool/scripts/verify.sh`. Later, `scripts/verify.sh` says why."),
        ("guide.md", "| Risk |\n|---|\n| Orders hidden in references/steps.md |"),
        ("guide.md", "- [[scripts/count|The counter]]"),
        (
            "guide.md",
            "Copy it into `~/.claude/skills/`. Run `~/.claude/skills/notes/scripts/count.py`.",
        ),
        ("guide.md", "```sh\ntail {baseDir}/watch.log\nchmod +x guide\n./guide\n```"),
    ] {
        assert_eq!(
            found(&with_body("Go.").file(&format!("notes/{file}"), text).load()),
            "",
            "{text}"
        );
    }
}

#[test]
fn a_cause_that_skills_share_is_one_finding_with_the_setting_that_ends_it() {
    let tree = Tree::new();
    tree.file("../RULES.md", "Be brief.\n");
    for name in ["a1", "a2", "a3"] {
        tree.file(
            &format!("{name}/SKILL.md"),
            skill_md(name, "", "Read [this](../../RULES.md).\n"),
        );
        tree.skill(&format!("_archive/old-{name}"));
    }
    let merged = merge_shared_causes(tree.load().diagnostics);
    let said: Vec<_> = merged
        .iter()
        .map(|found| format!("{}: {}", found.message, found.help.as_ref().unwrap()))
        .collect();
    assert_eq!(said.len(), 2, "{said:?}");
    assert!(
        said[0].starts_with("3 skills are in")
            && said[0].contains(r#"`exclude = ["skills/_archive"]`"#)
    );
    assert!(
        said[1].starts_with("3 skills refer to") && said[1].contains(r#"`shared = ["RULES.md"]`"#)
    );
    assert_eq!(found(&tree.load_with("exclude = ['skills/_archive']\nshared = ['RULES.md']")), "");
}

#[test]
fn the_pedantic_profile_warns_of_what_is_allowed() {
    let tree = with_body("See [the steps](#steps), and run `scripts/count.py`.\n");
    assert_eq!(found(&tree.load()), "");
    assert_eq!(found(&tree.load_with("profile = 'pedantic'")), "dead-anchor@5");
}
