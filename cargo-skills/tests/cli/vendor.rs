//! `cargo skills add` and `update`, on repositories made here.

use std::fs;

use crate::support::{Folder, Run, skill_md};
use crate::world::World;

#[test]
#[cfg_attr(windows, ignore = "needs modes")]
fn a_skill_comes_with_what_it_requires_and_an_update_shows_what_changed() {
    let world = World::new();
    world.0.write("source/skills/broken/SKILL.md", "No frontmatter.");
    let first = world.commit();
    let added = world.run("add URL --skill notes");
    assert_eq!(
        (added.status, &world.lock()["skills"]["rules"]["commit"]),
        (0, &first.as_str().into())
    );
    assert_ne!(portable::mode(world.0.path("app/skills/notes/run.sh")) & 0o100, 0);

    fs::remove_file(world.0.path("source/skills/notes/old.md")).unwrap();
    world
        .0
        .write("source/skills/notes/run.sh", "#!/bin/sh\necho \u{1b}two\n")
        .write("app/skills/notes/my/own.md", "Mine.\n");
    let second = world.commit();
    let story = [added, world.run("update"), world.run("update")]
        .map(|run| run.stderr + &run.stdout)
        .join("\n");
    insta::assert_snapshot!(story.replace(&first[..10], "FIRST").replace(&second[..10], "SECOND"));
    assert!(
        world.0.path("app/skills/notes/my/own.md").exists()
            && !world.0.path("app/skills/notes/old.md").exists()
    );
    assert!(world.run("list").stdout.contains("  MIT\n"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn an_edit_stays_without_force_and_converted_line_ends_are_none() {
    let world = World::new();
    world.run("add ../source");
    world.0.write("app/skills/notes/run.sh", "mine").write("app/skills/notes/old.md", "Old.\r\n");
    assert_eq!(world.run("update").status, 0);
    world.0.write("source/skills/notes/new.md", "New.\n");
    world.refuses("update", "it was edited (run.sh)");
    assert_eq!(
        (world.run("update --force --dry-run").status, &*world.0.read("app/skills/notes/run.sh")),
        (0, "mine")
    );
    assert_eq!(world.run("update notes --force").status, 0);
    assert_eq!(world.0.read("app/skills/notes/run.sh"), "#!/bin/sh\necho one\n");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_refusal_changes_nothing() {
    let world = World::new();
    world.0.skill("app/skills/mine/rules");
    world.refuses("add URL#main@notes", "skills/mine/rules is there already");
    world.refuses("add URL --skill note", "`notes`");
    world.refuses("add URL#nowhere", "`git fetch` failed");
    world.0.write(
        "source/skills/rules/SKILL.md",
        "---\nname: Rules\ndescription: States the rules.\n---\nGo.\n",
    );
    world.refuses("add ../source --skill notes --force", "error[invalid-name]");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn no_link_is_followed_out_of_the_source() {
    for (link, target, cause) in [
        ("skills/notes/a.txt", "../../../private/SKILL.md", "out of the source"),
        ("skills/notes/a.txt", "../../.git/config", "is left out"),
        ("skills/private", "../../private", "out of the source"),
    ] {
        let world = World::new();
        world.0.skill("private").package(
            "app",
            "app",
            "[package.metadata.skills.lints]\nsymlink-escape = 'allow'\n",
        );
        portable::symlink(target, world.0.path(&format!("source/{link}"))).unwrap();
        let run = world.run("add ../source");
        assert!(!world.0.path(&format!("app/{link}")).exists(), "{}", run.stdout);
        assert!((run.stdout + &run.stderr).contains(cause), "{link} to {target}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn no_filter_runs_and_a_short_commit_is_found() {
    let world = World::new();
    let ran = world.0.path("ran");
    world.0.write(
        "gitconfig",
        format!("[core]\nautocrlf = true\n[filter \"mark\"]\nsmudge = touch {}\n", ran.display()),
    );
    world.0.write("source/.gitattributes", "* filter=mark\n");
    let pinned = world.commit();
    world.0.write("source/skills/notes/old.md", "Later.\n");
    world.commit();
    assert_eq!(world.run(&format!("add URL#{}", &pinned[..8])).status, 0);
    assert_eq!((ran.exists(), &*world.0.read("app/skills/notes/old.md")), (false, "Old.\n"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn links_across_categories_and_from_one_folder_still_work() {
    let world = World::new();
    assert_eq!(world.run("add ../source/skills/notes").status, 0);
    assert_eq!((world.run("update").status, world.0.path("app/skills/rules").exists()), (0, true));

    world.0.write(
        "far/a/one/SKILL.md",
        skill_md("one", "license: Proprietary\n", "Read [it](../../b/two/SKILL.md).\n"),
    );
    world.0.skill("far/b/two");
    assert!(world.run("add ../far --skill one").stderr.contains("`one` looks proprietary"));
    assert_eq!(world.lock()["skills"]["two"]["dir"], "skills/b/two");
    world.0.write(
        "far/c/three/SKILL.md",
        skill_md("three", "", "Read [it](../../b/four/SKILL.md).\n"),
    );
    world.0.skill("far/b/four");
    world.run("add ../far --skill four");
    assert!(world.run("add ../far --skill three").stderr.contains("`four` is not where the links"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn version_1_of_the_lock_opens_and_is_not_trusted() {
    let world = World::new();
    let lock = include_str!("../../../runtime/tests/fixtures/formats/skills-lock-v1.json");
    for (from, to, cause) in [
        ("\"version\": 1", "\"version\": 2", "has version 2"),
        ("\"dir\": \"skills/notes\"", "\"dir\": \"src\"", "not inside the package's skills"),
        ("\"main\"", "\"--upload-pack=x\"", "no branch"),
        ("\"SKILL.md\"", "\"../x\"", "not inside a skill"),
    ] {
        world.0.write("app/skills.lock", lock.replace(from, to));
        world.refuses("update --force", cause);
    }
    world.0.write("app/skills.lock", lock);
    world.0.write(
        "app/skills/notes/SKILL.md",
        "---\nname: notes\ndescription: Takes notes.\n---\nOld.\n",
    );
    assert_eq!(world.run("update --format json").json()["skills"][0]["action"], "update");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_kill_or_a_full_disk_leaves_no_half_of_anything() {
    for limit in ["trap '' XFSZ; ulimit -f 8;", "ulimit -c 0; ulimit -f 8;"] {
        let world = World::new();
        let noise: String =
            (0..9000_u64).map(|n| format!("{:x}", n.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
        world.0.write("source/skills/rules/large.txt", noise);
        for arguments in ["add ../source", "pack ../source/skills/rules --as skill --out dist"] {
            let mut shell = world.0.program("sh");
            shell.args([
                "-c",
                &format!("{limit} exec \"$0\" {arguments}"),
                env!("CARGO_BIN_EXE_cargo-skills"),
            ]);
            assert!(!shell.current_dir(world.0.path("app")).output().unwrap().status.success());
        }
        assert!(
            ["skills/notes", "skills/rules", "skills.lock", "dist/rules.skill"]
                .iter()
                .all(|path| !world.0.path("app").join(path).exists())
        );
        assert_eq!(world.run("add ../source").status, 0);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn force_replaces_one_skill_and_nothing_around_it() {
    let world = World::new();
    world.0.skill("app/skills/rules/blog");
    world.refuses("add URL --force", "would overlap that of `blog`");
    world.refuses("add . --force", "this package's own skills");

    let world = World::new();
    world.0.skill("app/skills/rules").write("app/skills/rules/mine.md", "Mine.");
    assert_eq!(world.run("add URL --force").status, 0);
    assert_eq!(world.0.read("app/skills/rules/mine.md"), "Mine.");
    world.refuses("add ../source", "it was added from file://");
}

#[test]
#[cfg_attr(windows, ignore = "needs modes")]
fn an_update_takes_an_execute_bit_and_goes_on_past_a_lost_source() {
    let world = World::new();
    world
        .0
        .write("gone/LICENSE", "MIT License")
        .write("gone/paid/LICENSE", "Proprietary. Its fonts are under the Apache License.");
    world.0.skill("gone/paid/skills/extra");
    assert!(world.run("add ../gone").stderr.contains("looks proprietary"));
    world.run("add URL");
    fs::remove_dir_all(world.0.path("gone")).unwrap();
    portable::set_mode(world.0.path("source/skills/notes/old.md"), 0o755);
    world.commit();
    assert_eq!(world.run("update").status, 2);
    assert_ne!(portable::mode(world.0.path("app/skills/notes/old.md")) & 0o100, 0);
}

#[test]
fn a_folder_is_added_updated_and_removed_without_git() {
    let folder = Folder::new();
    folder.package("app", "app", "").skill("source/notes");
    let run = |arguments| Run::of(folder.command(arguments).current_dir(folder.path("app"))).status;
    assert_eq!(run("add ../source"), 0);
    assert!(folder.read("app/skills.lock").contains(r#""../source""#));
    folder.write("source/notes/more/new.md", "New.");
    assert_eq!((run("update"), &*folder.read("app/skills/notes/more/new.md")), (0, "New."));
    assert_eq!((run("remove notes"), folder.path("app/skills/notes").exists()), (0, false));
}
