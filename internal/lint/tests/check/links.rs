//! Paths that leave a skill.

use skills_core::value;
use skills_read::diagnostic::FixAction;

use crate::support::{Tree, found, messages, skill_md};

/// `a/beds` with this body, among other skills and files.
fn garden(body: &str) -> Tree {
    let tree = Tree::new();
    tree.file("a/beds/SKILL.md", skill_md("beds", "", body)).skill("a/yard").skill("b/shed");
    tree.file("a/yard/scripts/rake.sh", "")
        .file("a/yard/old.log", "")
        .file("../RULES.md", "Go.")
        .file("../OTHER.md", "Go.");
    tree.file("a/burn/SKILL.md", skill_md("burn", "disable-model-invocation: true\n", "Go.\n"));
    tree
}

const SETTINGS: &str = "shared = ['RULES.md']\nexclude = ['*.log']";

#[test]
fn each_kind_of_target() {
    for (body, findings, links) in [
        ("[a](../yard/SKILL.md#top) [b](../yard) [c](../yard/scripts/)", "", "../yard=yard"),
        ("`sh ../yard/scripts/rake.sh now`", "", "../yard=yard"),
        ("```\nsh ${CLAUDE_SKILL_DIR}/../../b/shed/SKILL.md\n```", "", "../../b/shed=shed"),
        ("请先读../yard/SKILL.md再开始", "", "../yard=yard"),
        ("[a](../beds/SKILL.md)", "", "../beds=beds"),
        ("[a](../../../RULES.md) `../../../RULES.md`", "", ""),
        ("[a](../../../OTHER.md)\n`../../../OTHER.md`", "link-leaves-skill@5", ""),
        ("[a](../yard/old.log)", "link-leaves-skill@5", ""),
        ("[a](../gone/SKILL.md) [b](../yard/gone.md)", "broken-link@5 broken-link@5", ""),
        ("`../gone/SKILL.md`", "missing-file@5", ""),
        (
            "`../src/main.rs` `cd ../..` `../<name>/SKILL.md` ../gone/SKILL.md `x/../gone/SKILL.md`",
            "",
            "",
        ),
        ("[a](../burn/SKILL.md)", "link-to-hidden-skill@5", "../burn=burn"),
    ] {
        let all = garden(body).load_with(SETTINGS);
        let own = value::map(&all.skills[0].links).entries();
        let own: Vec<_> =
            own.map(|(via, name)| format!("{via}={}", name.as_str().unwrap())).collect();
        assert_eq!((&*found(&all), &*own.join(" ")), (findings, links), "{body}");
    }
}

#[test]
fn the_wrong_depth_is_fixed_if_one_skill_fits() {
    for (body, correction) in [
        ("[a](../../yard/scripts/rake.sh)", Some("../yard/scripts/rake.sh")),
        ("[a](yard/SKILL.md)", Some("../yard/SKILL.md")),
        ("`../shed/SKILL.md`", Some("../../b/shed/SKILL.md")),
        ("[a](../../yard/gone.md)", None),
    ] {
        let all = garden(body).load();
        let [finding] = &all.diagnostics[..] else { panic!("{}", messages(&all)) };
        let fix = finding.fix.as_ref().filter(|fix| matches!(fix.change, FixAction::Body(_)));
        assert_eq!(fix.and(finding.help.clone()), correction.map(|path| format!("write `{path}`")));
    }
    let tree = garden("[a](../../../shed/SKILL.md)");
    let twins = tree.file("c/shed/SKILL.md", skill_md("hut", "", "Go.")).load();
    assert!(twins.diagnostics[0].fix.is_none(), "{}", messages(&twins));
}

#[test]
fn a_reference_file_is_read_from_its_folder_and_from_the_skill() {
    let tree = garden("Go.");
    tree.file("a/beds/references/a.md", "[a](../../yard/SKILL.md) [b](../yard/SKILL.md)");
    assert_eq!(found(&tree.load()), "");
}

#[test]
fn a_broken_sibling_is_one_finding() {
    assert_eq!(
        found(&garden("[a](../yard/SKILL.md)").file("a/yard/SKILL.md", "x").load()),
        "missing-frontmatter@1"
    );
}

#[test]
fn shared_files_are_checked_like_resources() {
    let tree = garden("Go.");
    tree.file("../.env", "A=1").file("../RULES.md", "\u{202e} [a](gone.md)");
    let all = tree.load_with("shared = ['.env', 'RULES.md', 'gone.md', 'skills']");
    assert_eq!(found(&all), "secret-file hidden-unicode@1 unreadable unreadable");
    let paths: Vec<_> = all.skills[0].shared.iter().map(|file| &file.path).collect();
    assert_eq!(paths, ["../../../RULES.md"]);
}

#[test]
fn a_nested_skill_that_its_parent_names_is_meant() {
    for (body, expected) in [
        ("Read `paths/SKILL.md`.", ""),
        ("[a](./paths/SKILL.md)", ""),
        ("Read other/paths/SKILL.md.", "nested-skill"),
    ] {
        assert_eq!(found(&garden(body).skill("a/beds/paths").load()), expected, "{body}");
    }
}
