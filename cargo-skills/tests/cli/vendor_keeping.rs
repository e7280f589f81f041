//! What `add`, `update` and `remove` must never lose.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Run, skill_md};
use crate::world::World;

fn mode(world: &World, path: &str) -> u32 {
    portable::mode(world.0.path(path))
}

/// Moves `path` to `to`, and leaves a link to it.
fn move_and_link(world: &World, path: &str, to: &str) {
    fs::rename(world.0.path(path), world.0.path(to)).unwrap();
    portable::symlink(world.0.path(to), world.0.path(path)).unwrap();
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn an_update_leaves_folders_modes_and_links_in_place() {
    let world = World::new();
    world.run("add ../source");
    move_and_link(&world, "app/skills/notes", "moved");
    move_and_link(&world, "app/skills.lock", "moved.lock");
    world.0.write("moved/.git/HEAD", "mine");
    fs::create_dir(world.0.path("moved/empty")).unwrap();
    portable::symlink("old.md", world.0.path("moved/link.md")).unwrap();
    portable::set_mode(world.0.path("moved/old.md"), 0o600);
    world.0.write("source/skills/notes/old.md", "New.\n");
    let lock = world.0.read("moved.lock");

    assert_eq!(world.run("update").status, 0);
    assert_eq!((&*world.0.read("moved/link.md"), mode(&world, "moved/old.md")), ("New.\n", 0o600));
    assert!(world.0.path("moved/.git/HEAD").exists() && world.0.path("moved/empty").is_dir());
    assert!(
        ["app/skills/notes", "app/skills.lock", "moved/link.md"]
            .iter()
            .all(|link| world.0.path(link).is_symlink())
    );
    assert_ne!(world.0.read("moved.lock"), lock);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn force_reaches_only_the_named_skill_that_would_be_refused() {
    let world = World::new();
    world.run("add ../source");
    let rules = world.0.read("app/skills/rules/SKILL.md");
    world
        .0
        .write("app/skills/rules/SKILL.md", format!("{rules}Mine.\n"))
        .write("app/skills/notes/old.md", "Mine.\n");
    assert_eq!(world.run("update --force").status, 0);
    assert_eq!(world.0.read("app/skills/notes/old.md"), "Mine.\n");

    world
        .0
        .write("source/skills/rules/new.md", "New.\n")
        .write("source/skills/notes/new.md", "New.\n");
    assert_eq!(world.run("update notes --force").status, 1);
    assert_eq!(world.0.read("app/skills/notes/old.md"), "Old.\n");
    assert!(world.0.read("app/skills/rules/SKILL.md").ends_with("Mine.\n"));

    world
        .0
        .write("app/skills/notes/both.md", "Mine.\n")
        .write("source/skills/notes/both.md", "Theirs.\n");
    world.refuses("update notes --force", "move your own files out of the way (both.md)");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn an_edit_that_is_saved_during_a_fetch_stays() {
    let world = World::new();
    world.run("add URL#main --skill rules");
    world.0.write("far/zebra/SKILL.md", skill_md("zebra", "", "Go.\n"));
    world.run("add ../far");
    world.0.write("far/zebra/SKILL.md", skill_md("zebra", "", "Stop.\n"));
    world.0.write("source/skills/rules/new.md", "New.\n");
    world.commit();
    // The source's git runs this as it sends the new commit, after `../far` was read.
    let edited = world.0.path("app/skills/zebra/SKILL.md");
    let hook =
        format!("[uploadpack]\npackObjectsHook = \"echo Mine. >>{} && exec\"\n", edited.display());
    world.0.write("gitconfig", hook);
    assert!(world.run("update").stderr.contains("it was edited (SKILL.md)"));
    assert!(world.0.read("app/skills/zebra/SKILL.md").contains("Go.\nMine.\n"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn corrected_line_ends_arrive() {
    let world = World::new();
    world
        .0
        .write("source/skills/notes/run.sh", "#!/bin/sh\r\n")
        .write("source/skills/notes/a.py", "1\r\n");
    world.run("add ../source");
    world
        .0
        .write("source/skills/notes/run.sh", "#!/bin/sh\n")
        .write("source/skills/notes/a.py", "1\n");
    assert_eq!(world.run("update").status, 0);
    assert_eq!(
        ["run.sh", "a.py"].map(|name| world.0.read(&format!("app/skills/notes/{name}"))),
        ["#!/bin/sh\n", "1\n"]
    );
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn six_adds_at_once_are_all_recorded() {
    let world = World::new();
    let start = |index| {
        world.0.skill(&format!("far/skill-{index}"));
        let mut add = world.0.command(&format!("add ../far/skill-{index}"));
        add.current_dir(world.0.path("app"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut add in (0..6).map(start).collect::<Vec<_>>() {
        assert!(add.wait().unwrap().success());
    }
    assert_eq!(world.lock()["skills"].as_object().unwrap().len(), 6);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn after_a_kill_the_next_update_finishes_and_blames_nobody() {
    let world = World::new();
    let release = |number: u32| {
        for index in 0..150 {
            world.0.write(&format!("source/skills/notes/data/{index}.txt"), number.to_string());
        }
    };
    release(0);
    world.run("add ../source");
    world.0.write("app/skills/notes/mine.md", "Mine.\n");
    for number in 1..=4 {
        release(number);
        let mut update = world.0.command("update");
        let mut update =
            update.current_dir(world.0.path("app")).stdout(Stdio::null()).spawn().unwrap();
        // As near as can be to the moment when files start to change.
        while !world.0.read("app/skills.lock").contains("pending")
            && update.try_wait().unwrap().is_none()
        {
            std::thread::sleep(Duration::from_micros(200));
        }
        update.kill().and_then(|()| update.wait()).unwrap();
    }
    release(9);
    assert_eq!(world.run("update").status, 0);
    let tree = world.0.tree();
    let of_notes =
        tree.iter().filter(|(path, _)| path.starts_with(world.0.path("app/skills/notes")));
    let others: Vec<_> = of_notes
        .filter(|(_, bytes)| *bytes != b"9")
        .map(|(path, _)| path.file_name().unwrap())
        .collect();
    assert_eq!(others, ["SKILL.md", "mine.md", "old.md", "run.sh"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs modes")]
fn nothing_changes_if_the_lock_cannot_be_written_or_has_a_conflict() {
    let world = World::new();
    world.run("add ../source");
    world.0.write("source/skills/notes/old.md", "New.\n");
    portable::set_mode(world.0.path("app/skills.lock"), 0o444);
    world.refuses("update", "is read-only");
    portable::set_mode(world.0.path("app/skills.lock"), 0o644);
    world.0.write(
        "app/skills.lock",
        world.0.read("app/skills.lock").replacen("\n", "\n<<<<<<< HEAD\n", 1),
    );
    for arguments in ["update", "add ../source", "remove notes"] {
        world.refuses(arguments, "line 2 has a merge conflict marker");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn members_that_share_a_folder_do_not_blame_each_other() {
    let world = World::new();
    world.0.write("app/Cargo.toml", "[workspace]\nmembers = ['a', 'b']\n").skill("app/skills/own");
    world.0.package("app/a", "a", "").package("app/b", "b", "");
    for member in ["a", "b"] {
        portable::symlink("../skills", world.0.path(&format!("app/{member}/skills"))).unwrap();
        assert_eq!(world.run(&format!("add ../source -p {member}")).status, 0);
    }
    for (member, text) in [("a", "1"), ("b", "2"), ("b", "3"), ("a", "4")] {
        world
            .0
            .write("source/skills/notes/old.md", text)
            .write(&format!("source/skills/notes/{text}.md"), text);
        assert_eq!(world.run(&format!("update -p {member}")).status, 0);
        assert_eq!(world.0.read("app/skills/notes/old.md"), text);
    }
    assert_eq!(world.run("remove notes -p b").status, 0);
    assert!(
        !world.0.path("app/skills/notes").exists()
            && !world.0.read("app/a/skills.lock").contains("\"notes\"")
    );
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_file_that_a_vendored_gitignore_hid_comes_back() {
    let world = World::new();
    world
        .0
        .write("source/skills/notes/assets/.gitignore", "*.log\n")
        .write("source/skills/notes/assets/sample.log", "1");
    world.git("add --force skills/notes/assets/sample.log");
    world.commit();
    assert!(world.run("add URL").stdout.contains("error[left-out-file]"));
    fs::remove_file(world.0.path("app/skills/notes/assets/sample.log")).unwrap();
    world.0.write("source/skills/notes/old.md", "New.\n");
    world.commit();
    assert_eq!(world.run("update").status, 0);
    assert_eq!(world.0.read("app/skills/notes/assets/sample.log"), "1");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn remove_takes_only_what_add_wrote() {
    let world = World::new();
    world.run("add ../source");
    world.refuses("remove note", "did you mean `notes`");
    world.refuses("remove rules", "it is required by `notes`");
    world
        .0
        .write("app/skills/notes/old.md", "Mine.\n")
        .write("app/skills/notes/mine.md", "Mine.\n");
    world.refuses("remove notes rules", "it was edited (old.md)");
    let before = world.0.tree();
    assert_eq!(
        (world.run("remove notes rules --force --dry-run").status, world.0.tree()),
        (0, before)
    );

    assert_eq!(world.run("remove notes rules --force --format json").json()["written"], true);
    let left: Vec<_> = world
        .0
        .tree()
        .into_keys()
        .filter(|path| path.starts_with(world.0.path("app/skills")))
        .collect();
    assert_eq!(left, [world.0.path("app/skills/notes/mine.md")]);
    assert_eq!(world.lock()["skills"], serde_json::json!({}));
    assert_eq!(world.run("add ../source").status, 0);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn an_identical_copy_and_a_linked_source_stay() {
    let world = World::new();
    world.0.write("app/skills/rules/SKILL.md", world.0.read("source/skills/rules/SKILL.md"));
    assert!(world.run("add ../source").stdout.contains("rules: up to date; this copy is your own"));
    fs::remove_dir_all(world.0.path("app/skills/notes")).unwrap();
    portable::symlink("../../source/skills/notes", world.0.path("app/skills/notes")).unwrap();
    assert_eq!(world.run("remove notes rules --force").status, 0);
    assert!(
        world.0.path("app/skills/rules/SKILL.md").exists()
            && world.0.path("app/skills/notes/run.sh").exists()
    );
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn fix_leaves_an_added_skill_so_that_it_still_updates() {
    let world = World::new();
    world.0.write("source/skills/rules/SKILL.md", skill_md("rules", "licence: MIT\n", "Go.\n"));
    world.run("add ../source");
    let before = world.0.read("app/skills/rules/SKILL.md");
    for arguments in ["check --fix", "check skills/rules --fix"] {
        let Run { stdout, stderr, .. } = world.run(arguments);
        assert!(
            stderr.contains("left 1 problem in skills that skills.lock records")
                && !stdout.contains("can fix")
        );
        assert_eq!(world.0.read("app/skills/rules/SKILL.md"), before);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_moved_skill_is_followed_and_a_namesake_is_not() {
    let world = World::new();
    world.0.write("source/skills/rules/SKILL.md", skill_md("rules", "licence: MIT\n", "Go.\n"));
    world.run("add ../source --skill rules");
    fs::create_dir(world.0.path("app/skills/theirs")).unwrap();
    fs::rename(world.0.path("app/skills/rules"), world.0.path("app/skills/theirs/rules")).unwrap();
    assert!(world.run("check --fix").stderr.contains("left 1 problem"));

    fs::remove_dir_all(world.0.path("app/skills/theirs")).unwrap();
    world.0.skill("app/skills/mine/rules");
    assert_eq!(world.run("remove rules --force").status, 0);
    assert!(world.0.path("app/skills/mine/rules/SKILL.md").exists());
}
