//! References from one skill to another by name.

use skills_core::value;

use crate::support::{Tree, found, messages, skill_md};

fn with_body(body: &str) -> Tree {
    let tree = Tree::new();
    tree.file("notes/SKILL.md", skill_md("notes", "", body));
    tree.skill("writing-plans").skill("code-review").skill("agenda");
    tree
}

fn required(tree: &Tree, settings: &str) -> Vec<String> {
    let checked = tree.load_with(settings);
    let notes = checked.skills.iter().find(|skill| skill.name == "notes").unwrap();
    value::map(&notes.links).entries().map(|(_, name)| name.as_str().unwrap().into()).collect()
}

#[test]
fn a_name_that_is_plainly_a_skills_must_exist() {
    for body in [
        "Use the `making-plans` skill.",
        "Use the making-plans skill.",
        "Next, use the `making-plans`\nskill.",
        "Use\u{a0}the\u{a0}`making-plans`\u{a0}skill.",
        "Use the skill named `making-plans`.",
        "Use the Skill tool to invoke `making-plans`.",
        "Use the `making-plans` and `code-review` skills.",
        "Run `/making-plans --fast` now.",
        "For big jobs (e.g. moves), use the `making-plans` skill.",
        "Hand off to the making-plans skill.",
        "The `plans` skill has more.",
        "Invoke the **making-plans** skill.",
        "Load the skill `making-plans`.",
        "Call `Skill(making-plans)`.",
        "**REQUIRED SUB-SKILL:** Use superpowers:making-plans",
        "Use `superpowers:making-plans` first.",
        "After team:code-review comes team:plans.",
        "Run `/making-plans` to start.",
        "Then run /making-plans.",
        "先使用 `making-plans` 技能。",
        "Try `writing-plans`, `making-plans` or `code-review`.",
        "## Related skills\n\n- **making-plans**: for plans",
        "- `writing-plans` first\n- `code-review` next\n- `making-plans` last",
        "| Task | Skill |\n|---|---|\n| Plan | `plans` |\n| Meet | `agenda` |",
    ] {
        let findings = found(&with_body(body).load());
        assert!(
            findings.starts_with("unknown-skill@") && !findings.contains(' '),
            "{body}: {findings}"
        );
    }
}

#[test]
fn any_other_word_is_left_alone() {
    for body in [
        "Use the right skill, or use the built-in skill.",
        "Write a `research` skill. Create the `my-notes` skill.",
        "For example, use the `making-plans` skill.",
        "Use `/health-check` endpoints, see `/api-docs`, and run `/compact`.",
        "Run `build:web-app`, and use `node:fs` with host:port.",
        "Use `hover:bg-blue-500`, and use `$primary-color`.",
        "Edit the skill `description`, and use `/add-dir` to add a folder.",
        "Use first-person, and use **carve-out**.",
        "```text\nUse the `making-plans` skill.\n```",
        "<!-- Use the `making-plans` skill. -->",
        "Use the [`making-plans` skill](https://example.com/making-plans).",
        "Ask `plan-reviewer` + `code-review` skill.",
        "## Related skills\n\n- **pricing-page tips**: see `code-review`\n- **writing-plans**: first",
        "## Key skills\n\n- **problem-solving**\n- **team-work**",
        "- `agenda` prints it\n- `show-all` prints more\n- `code-review` starts one",
        "### /notes:make-list\n\nRun `/notes:make-list` to start.",
    ] {
        assert_eq!(found(&with_body(body).load()), "", "{body}");
    }
}

#[test]
fn a_rename_is_reported_on_every_stale_line_with_the_near_names() {
    let tree = with_body(
        "Use the `write-plans` skill.\n\nLater, see write-plans.\n\nThe `write-plans` tool is another thing.\n",
    );
    tree.file("agenda/guide.md", "Hand it to **write-plans**.\n");
    let checked = tree.load();
    assert_eq!(found(&checked), "unknown-skill@1 unknown-skill@5 unknown-skill@7");
    assert!(
        checked.diagnostics[0].help.as_ref().unwrap().starts_with("did you mean `writing-plans`?"),
        "{}",
        messages(&checked)
    );
}

#[test]
fn a_skill_from_elsewhere_or_another_part_of_the_plugin_is_no_finding() {
    let tree = with_body(
        "Use the `pdf` skill. Use superpowers:test-first. Run `/make-list`. Use the `inner` skill.\n",
    );
    tree.file("../commands/make-list.md", "List.\n").file("notes/assets/inner/SKILL.md", "");
    assert_eq!(found(&tree.load()), "unknown-skill@5 unknown-skill@5");
    assert_eq!(found(&tree.load_with("external = ['pdf', 'superpowers:*']")), "");
}

#[test]
fn a_skill_is_required_only_if_the_text_says_that_it_is_needed() {
    for body in [
        "**REQUIRED SUB-SKILL:** Use superpowers:writing-plans",
        "You must first use the writing-plans skill.",
        "Before starting, load the `writing-plans` skill.",
        "**Step 1:** Use the `writing-plans` skill.",
        "You MUST use the `writing-plans` skill, do not skip it.",
        "## Required skills\n\n| Skill |\n|---|\n| `writing-plans` |",
        "This requires the `writing-plans` skill.",
        "The `writing-plans` skill is required.",
        "2. Run `/writing-plans` to make the plan.",
        "## Prerequisites\n\n- `writing-plans`",
        "必须先使用 `writing-plans` 技能。",
    ] {
        assert_eq!(required(&with_body(body), ""), ["writing-plans"], "{body}");
    }
    for body in [
        "See also the `writing-plans` skill.",
        "## Related skills\n\n- Use `writing-plans` to plan.",
        "For plans, use the `writing-plans` skill.",
        "Use the `writing-plans` skill if the task is large.",
        "Do not\nuse the `writing-plans` skill.",
        "Use the `writing-plans` skill\nif it is large.",
        "This doesn't require the `writing-plans` skill.",
        "- If it is large:\n  - Use the `writing-plans` skill.",
        "Large task? Use the `writing-plans` skill.",
        "The `writing-plans` skill must call this skill first.",
        "## Alternatives\n\nUse the `writing-plans` skill.",
        "Do not use the `writing-plans` skill.",
        "This is required by the `writing-plans` skill.",
        "You must run `agenda` in a shell.",
        "| Plan | Use `writing-plans` |",
    ] {
        assert_eq!(required(&with_body(body), ""), [""; 0], "{body}");
    }
    let namesake = with_body("You must use superpowers:writing-plans.");
    assert_eq!(required(&namesake, "external = ['superpowers:*']"), [""; 0]);
}
