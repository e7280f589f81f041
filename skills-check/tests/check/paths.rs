//! Which paths in a skill's text are its own, and which are the user's.

use skills_check::config::Settings;
use skills_check::diagnostic::Safety;

use crate::invariants::fixed;
use crate::support::{Tree, found, messages, skill_md};

fn with_body(body: &str) -> Tree {
    let tree = Tree::new();
    tree.file("notes/SKILL.md", skill_md("notes", "", body))
        .file("notes/references/guide.md", "Be brief.\n")
        .skill("agenda")
        .file("agenda/scripts/plan.py", "");
    tree
}

#[test]
fn an_absent_file_that_is_plainly_the_skills_own() {
    for body in [
        "Run `{baseDir}/tools/gone.sh`.",
        "```sh\npython3 \"${CLAUDE_SKILL_DIR}/scripts/gone.py\"\n```",
        "Run `$CLAUDE_SKILL_DIR/tools/gone.sh`.",
        "Read `references/ovens.md`.",
        "Read this skill's `references/ovens.md`.",
        "Run `scripts/plan.py`.",
        "Run `cp -p references/ovens.md .`.",
    ] {
        let findings = found(&with_body(body).load());
        assert!(findings.starts_with("missing-file@") && !findings.contains(' '), "{body}");
    }
}

#[test]
fn any_other_path_is_the_users() {
    for body in [
        "Edit `src/main.rs` and `scripts/deploy.sh`.",
        "Save it as `references/ovens.md`.",
        "Run `cp -p mine.md references/ovens.md`.",
        "```sh\ncat > references/ovens.md\n```",
        "Read `references/<topic>.md`, such as `references/foo.md`.",
        "Copy `references/guide.md` to `references/topic-name.md`.",
        "See `baking`'s\n`references/ovens.md`, or `references/trays.md` in the baking skill.",
        "The agenda skill has `scripts/plan.py`.",
        "Run `~/.claude/skills/other/references/guide.md`.",
    ] {
        assert_eq!(found(&with_body(body).load()), "", "{body}");
    }
}

#[test]
fn a_hard_coded_path_is_shortened_safely_only_in_a_link() {
    for (body, expected) in [
        ("Run ~/.claude/skills/notes/scripts/fill.py.", "Run scripts/fill.py."),
        ("Run `$HOME/.codex/skills/notes/scripts/fill.py`", "Run `scripts/fill.py`"),
        ("See [it](skills/notes/references/guide.md)", "See [it](references/guide.md)"),
        ("`cat <~/.claude/skills/notes/scripts/fill.py`", "`cat <scripts/fill.py`"),
    ] {
        let text = skill_md("notes", "", body);
        let after = |safety| {
            String::from_utf8(fixed(text.as_bytes(), &Settings::default(), safety)).unwrap()
        };
        assert_eq!(after(Safety::Unsafe), skill_md("notes", "", expected));
        assert_eq!(after(Safety::Safe) != text, body.contains("]("), "{body}");
    }
}

#[test]
fn a_broken_link_is_given_its_namesake_and_records_are_skipped() {
    let tree = with_body("See [it](docs/old/guide.md).");
    tree.file("notes/CHANGELOG.md", "[a](gone.md)").file("notes/skill-card.md", "[a](gone.md)");
    let all = tree.load();
    assert_eq!(found(&all), "broken-link@5", "{}", messages(&all));
    assert!(all.diagnostics[0].help.as_ref().unwrap().contains("`references/guide.md`"));
}

#[test]
fn safe_fixes_leave_what_may_mean_something_else() {
    let script = "~/.claude/skills/notes/scripts/fill.py";
    for (extra, body) in [
        ("", "`cat > references/GUIDE.md`"),
        ("", "`python scripts/FILL.py`"),
        ("user_invocable: false\n", "Go."),
        ("", "Append to references/GUIDE.md. Update the project's references/GUIDE.md."),
        ("", "Run \"/Users/me/Application Support/Claude/skills/notes/scripts/fill.py\"."),
        ("", &format!("Now: !`{script}`")),
        ("", &format!("`cd \"$PROJECT\" && {script}`")),
        ("", "Run `${CLAUDE_PLUGIN_ROOT}/skills/notes/scripts/fill.py`."),
        (&format!("allowed-tools: Bash({script}:*)\n"), &format!("Run `{script}`.")),
    ] {
        let text = skill_md("notes", extra, body);
        let after = fixed(text.as_bytes(), &Settings::default(), Safety::Safe);
        assert_eq!(String::from_utf8(after).unwrap(), text);
    }
}

#[test]
fn a_hard_coded_link_is_rewritten_from_its_own_folder() {
    let tree = with_body("Go.");
    let all = tree.file("notes/docs/a.md", "[a](skills/notes/references/guide.md)").load();
    assert_eq!(all.diagnostics[0].help.as_deref(), Some("write `../references/guide.md`"));
}
