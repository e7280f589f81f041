//! `pack`, into a folder that has something in it.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, skill_md};

const INDEX: &str = "out/.well-known/agent-skills/index.json";
const KINDS: [(&str, &str); 3] = [
    ("skill", "out/one.skill"),
    ("plugin", "out/skills/one/SKILL.md"),
    ("well-known", "out/.well-known/agent-skills/one/SKILL.md"),
];

fn package() -> Folder {
    let folder = Folder::new();
    folder.package(".", "app", "").skill("skills/one").skill("skills/two");
    folder
}

fn pack(folder: &Folder, kind: &str, rest: &str) -> i32 {
    folder.run(format!("pack --as {kind} --out out {rest}").trim()).status
}

fn listed(folder: &Folder) -> Vec<String> {
    let index: Value = serde_json::from_str(&folder.read(INDEX)).unwrap();
    index["skills"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn only_a_whole_pack_removes_a_deleted_skill() {
    for (kind, one) in KINDS {
        let folder = package();
        folder
            .write("out/mine.txt", "mine")
            .package("other", "other", "[workspace]")
            .skill("other/skills/three");
        assert_eq!(pack(&folder, kind, ""), 0);
        fs::remove_dir_all(folder.path("skills/one")).unwrap();
        assert_eq!(pack(&folder, kind, "skills/two"), 0);
        pack(&folder, kind, "--manifest-path other/Cargo.toml");
        assert!(folder.path(one).exists(), "{kind}");
        assert!(kind != "well-known" || listed(&folder) == ["one", "three", "two"]);

        assert_eq!(pack(&folder, kind, ""), 0);
        assert!(!folder.path(one).exists() && folder.path("out/mine.txt").exists(), "{kind}");
        assert!(kind != "well-known" || listed(&folder) == ["three", "two"]);
    }
}

#[test]
fn an_edit_or_a_namesake_needs_force_and_a_deleted_file_does_not() {
    for (kind, one) in KINDS {
        let folder = package();
        pack(&folder, kind, "skills/two");
        for _ in ["never packed", "packed, and then edited"] {
            let before = folder.write(one, "mine").tree();
            assert_eq!((pack(&folder, kind, ""), folder.tree()), (1, before), "{kind}");
            assert_eq!(pack(&folder, kind, "--force"), 0);
        }
        fs::remove_file(folder.path(one)).unwrap();
        assert_eq!((pack(&folder, kind, ""), folder.path(one).exists()), (0, true));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs modes")]
fn a_script_that_force_takes_over_gets_its_execute_bit() {
    let folder = package();
    pack(&folder, "plugin", "skills/two");
    folder.write("skills/one/run.sh", "#!/bin/sh\n");
    folder.write("out/skills/one/SKILL.md", "mine").write("out/skills/one/run.sh", "#!/bin/sh\n");
    assert_eq!(pack(&folder, "plugin", "--force"), 0);
    let mode = portable::mode(folder.path("out/skills/one/run.sh"));
    assert_eq!(mode & 0o100, 0o100);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn what_the_user_added_to_a_plugin_or_an_index_stays() {
    let folder = package();
    pack(&folder, "plugin", "");
    pack(&folder, "well-known", "");
    let manifest = folder.path("out/.claude-plugin/plugin.json");
    fs::remove_file(&manifest).unwrap();
    portable::symlink(folder.write("real.json", r#"{"name": "app"}"#).path("real.json"), &manifest)
        .unwrap();
    folder.write(
        INDEX,
        folder.read(INDEX).replacen('[', r#"[{"name": "mine", "url": "/elsewhere.zip"},"#, 1),
    );
    folder.write("out/skills/one/mine.md", "Mine.").write("skills/one/new.md", "New.");

    assert_eq!((pack(&folder, "plugin", ""), pack(&folder, "well-known", "")), (0, 0));
    assert!(manifest.is_symlink() && folder.read("real.json").contains("0.1.0"));
    assert!(folder.path("out/skills/one/mine.md").exists());
    assert_eq!(listed(&folder), ["mine", "one", "two"]);
    assert!(!folder.path("out/.well-known/agent-skills/one").exists());
    assert_eq!(pack(folder.skill("skills/mine"), "well-known", ""), 1);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn no_source_is_replaced_even_by_force() {
    let folder = Folder::new();
    folder
        .package("app", "app", "")
        .skill("app/skills/one")
        .write("app/.claude-plugin/plugin.json", r#"{"name": "app"}"#);
    folder.write("far/one/SKILL.md", skill_md("one", "", "Another.\n"));
    folder
        .package("linking", "plugin", "")
        .write("plugin/.claude-plugin/plugin.json", r#"{"name": "plugin"}"#);
    folder
        .skill("plugin/skills/two")
        .write("plugin/skills/two/evals/a.json", "[]")
        .skill("linking/skills/own");
    portable::symlink("../../plugin/skills/two", folder.path("linking/skills/two")).unwrap();
    folder.write("plugin/skills/two/SKILL.md", skill_md("two", "", "For {{v}}.\n"));
    folder.package("linking", "plugin", "[package.metadata.skills]\nvars = { v = '1' }");
    let before = folder.tree();
    for arguments in ["far/one --out app", "--manifest-path linking/Cargo.toml --out plugin"] {
        assert_ne!(folder.run(&format!("pack --as plugin --force {arguments}")).status, 0);
        assert_eq!(folder.tree(), before);
    }
}

#[test]
fn output_without_a_record_stays_until_force_takes_it_over() {
    for (kind, one) in KINDS {
        let folder = package();
        pack(&folder, kind, "");
        fs::remove_file(folder.path("out/.skills-pack.json")).unwrap();
        // The same bytes may be used, but that does not make them ours.
        assert_eq!(pack(&folder, kind, ""), 0, "{kind}");
        fs::remove_dir_all(folder.path("skills/two")).unwrap();
        let before = folder.tree();
        assert_eq!((pack(&folder, kind, ""), folder.tree()), (0, before), "{kind}");

        let before = folder.write("skills/one/SKILL.md", skill_md("one", "", "New.\n")).tree();
        assert_eq!((pack(&folder, kind, ""), folder.tree()), (1, before), "{kind}");
        assert_eq!(pack(folder.skill("skills/two"), kind, "--force"), 0);
        assert!(folder.path(&one.replace("one", "two")).exists());
        fs::remove_dir_all(folder.path("skills/two")).unwrap();
        assert_eq!(pack(&folder, kind, ""), 0);
        assert!(!folder.path(&one.replace("one", "two")).exists(), "{kind}");
    }
}

#[test]
fn a_manifest_that_only_has_our_name_is_not_ours() {
    let schema = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
    let mine = format!(r#"{{"$schema": "{schema}", "name": "app", "version": "9.0.0"}}"#);
    for path in ["out/.claude-plugin/plugin.json", "out/plugin.json"] {
        let folder = package();
        let before = folder.write(path, &mine).tree();
        assert_eq!((pack(&folder, "plugin", ""), folder.tree()), (1, before));
        assert_eq!(pack(&folder, "plugin", "--force"), 0);
        assert!(folder.read(path).contains("0.1.0"));
    }
}

#[test]
fn version_1_of_the_record_opens_and_is_not_trusted() {
    let record = include_str!("../../../runtime/tests/fixtures/formats/pack-v1.json");
    let folder = package();
    folder.write("out/gone.skill", "old\n");
    for (from, to, cause) in
        [(": 1", ": 2", "has version 2"), ("gone.skill", "../Cargo.toml", "not inside")]
    {
        folder.write("out/.skills-pack.json", record.replace(from, to));
        assert!(folder.run("pack --as skill --out out").stderr.contains(cause));
    }
    folder.write("out/.skills-pack.json", record);
    assert_eq!((pack(&folder, "skill", ""), folder.path("out/gone.skill").exists()), (0, false));
}
