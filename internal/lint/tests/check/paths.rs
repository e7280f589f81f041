//! Which paths in a skill's text are its own, and which are the user's.

use skills_read::config::Settings;
use skills_read::diagnostic::Safety;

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
        "```sh\ncat > references/ovens.md\n```",
        "Read `references/<topic>.md`, and `references/prices.csv`.",
        "Run `scripts/plan.py` in the other repository.",
        "The agenda skill has `scripts/plan.py`.",
        "Run `~/.claude/skills/other/references/guide.md`.",
    ] {
        assert_eq!(found(&with_body(body).load()), "", "{body}");
    }
}

#[test]
fn a_path_is_rewritten_only_where_no_shell_reads_it() {
    for (body, expected) in [
        ("See [it](skills/notes/references/guide.md)", Some("See [it](references/guide.md)")),
        ("Read references/guides.md.", Some("Read references/guide.md.")),
        ("Run `python skills/notes/scripts/fill.py`.", None),
        ("Run `$HOME/.codex/skills/notes/scripts/fill.py`", None),
        ("Run `scripts/fill`, or `python scripts/FILL.py`.", None),
    ] {
        let text = skill_md("notes", "", body);
        let after = fixed(text.as_bytes(), &Settings::default(), Safety::Unsafe);
        assert_eq!(
            String::from_utf8(after).unwrap(),
            skill_md("notes", "", expected.unwrap_or(body))
        );
    }
}

#[test]
fn a_broken_link_is_given_its_namesake_and_is_found_in_any_page() {
    let tree = with_body("See [it](docs/old/guide.md).");
    let all = tree.file("notes/changelog.md", "[a](path-to-market.md)").load();
    assert_eq!(found(&all), "broken-link@5 broken-link@1", "{}", messages(&all));
    assert!(all.diagnostics[0].help.as_ref().unwrap().contains("`references/guide.md`"));
}

#[test]
fn a_comment_allows_a_warning_on_one_line_and_never_an_error() {
    let allow = "<!-- skills: allow body-too-long, broken-link -->";
    let tree = with_body(&format!("{allow}\n[a](a.md)\n[a](a.md)\n[b](b.md) {allow}\n[c](c.md)"));
    assert_eq!(found(&tree.load()), "broken-link@7 broken-link@9");
    let before_text = with_body("<!-- skills: allow missing-file -- it is made --> See [a](a.md).");
    assert_eq!(found(&before_text.load()), "broken-link@5");
    let denied = tree.load_with("lints = { broken-link = 'deny' }");
    assert_eq!(found(&denied), "broken-link@6 broken-link@7 broken-link@8 broken-link@9");
}

#[test]
fn safe_fixes_leave_what_may_mean_something_else() {
    let script = "~/.claude/skills/notes/scripts/fill.py";
    for (extra, body) in [
        ("", "`cat > references/GUIDE.md`"),
        ("", "`python scripts/FILL.py`"),
        ("user_invocable: false\n", "Go."),
        ("", "Read references/guide.md, and update the project's references/GUIDE.md."),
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
    let tree = with_body("Read docs/a.md.");
    let all = tree.file("notes/docs/a.md", "[a](skills/notes/references/guide.md)").load();
    assert_eq!(found(&with_body("[a](skills/notes/references/guide.md)").load()), "broken-link@5");
    assert_eq!(all.diagnostics[0].help.as_deref(), Some("write `../references/guide.md`"));
}
