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
fn a_name_in_one_of_the_certain_forms_must_exist() {
    for body in [
        "Use the `making-plans` skill.",
        "Use the **`/making-plans`**\nskill.",
        "Use the `tools:making-plans` skill.",
        "Run tools:code-review, and then tools:making-plans.",
    ] {
        let all = with_body(body).load();
        assert_eq!(found(&all), "unknown-skill@5", "{body}");
        assert!(
            all.diagnostics[0].help.as_ref().unwrap().contains("did you mean `writing-plans`?")
        );
        assert_eq!(found(&with_body(body).load_with("external = ['making-*']")), "");
    }
}

#[test]
fn any_other_word_is_left_alone() {
    for body in [
        "Load the per-tree skill, and **this** skill, and `/quick-prune`.",
        "Run `npm run test:unit`. Add the labels `bug:agenda` and `bug:open`.",
        "Use the `agenda` skill, the `seal` skill, and the `survey` skill.",
        "```\nUse the `making-plans` skill.\n```\n\n<!-- tools:code-review tools:other -->",
        "| `code-review` | `writing-plans` | `making-plans` |",
    ] {
        let tree = with_body(body);
        tree.file("notes/references/seal/README.md", "Go.").file("../commands/survey.md", "Go.");
        assert_eq!(found(&tree.load()), "", "{body}");
    }
}

#[test]
fn each_line_with_a_declared_old_name_gets_one_finding() {
    let body = "Then tree-cutting takes over.\n先用tree-cutting再说。\n```\n/fell\n```\n**fell**\n\
                [it](../tree-cutting/SKILL.md)\nThey fell. See tree-cutting.md, or no-tree-cutting, https://a.b/fell, .git/fell or #tree-cutting.";
    let tree = with_body(body);
    let renamed = "metadata:\n  renamed-from: [tree-cutting, fell]\n";
    let all =
        tree.file("felling/SKILL.md", skill_md("felling", renamed, "Once tree-cutting.")).load();
    let expected =
        "unknown-skill@5 unknown-skill@6 unknown-skill@8 unknown-skill@10 broken-link@11";
    assert_eq!(found(&all), expected, "{}", messages(&all));
    for finding in &all.diagnostics {
        assert!(finding.fix.is_some() && finding.help.as_ref().unwrap().contains("felling"));
    }
}

#[test]
fn only_a_declaration_or_a_path_makes_a_requirement() {
    let tree = with_body("You must use the `agenda` skill, no exceptions.");
    assert_eq!(required(&tree, ""), [""; 0]);
    for (metadata, names, findings) in [
        ("requires-skills: code-review, agenda notes", &["agenda", "code-review"][..], ""),
        ("requires-skills: [agenda, pdf]", &["agenda", "pdf"], ""),
        (
            "requires-skills:\n    - agenda\n    - agendas",
            &["agenda", "agendas"],
            "missing-requirement@7",
        ),
        ("openclaw: {requires: {skills: [agenda, mail]}}", &["agenda", "mail"], "unknown-skill@5"),
        ("requires_skills: agenda", &[], "misspelled-key@5"),
        ("a: b\nrequires-skills: agenda", &[], "misspelled-key@6"),
        ("requires-skills: {agenda: 1}", &[], "wrong-type@5"),
    ] {
        tree.file(
            "notes/SKILL.md",
            skill_md("notes", &format!("metadata:\n  {metadata}\n"), "Go."),
        );
        assert_eq!(required(&tree, "external = ['pdf']"), names);
        assert_eq!(found(&tree.load_with("external = ['pdf']")), findings, "{metadata}");
    }
}
