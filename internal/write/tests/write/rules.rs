//! What the property tests leave open.

use std::fs;

use skills_write::{Deleted, Edits, Lock, Refusal, folder_name, real_path, single};

use crate::support::{End, OnDisk, World, files, node};

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn corrected_line_ends_arrive_and_converted_ones_stay() {
    let mut world = World::new();
    world.sync(&files(&[("fixed", "1\r\n"), ("text", "1\n"), ("run", "#!/bin/sh\n")]), Edits::Keep);
    fs::write(world.path("text"), "1\r\n").unwrap();
    fs::write(world.path("run"), "#!/bin/sh\r\n").unwrap();
    let next = files(&[("fixed", "1\n"), ("text", "1\n"), ("run", "#!/bin/sh\n")]);
    assert_eq!(world.sync(&next, Edits::Keep), End::Finished);
    assert_eq!(
        ["fixed", "text", "run"].map(|path| world.read(path)),
        ["1\n", "1\r\n", "#!/bin/sh\n"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs modes")]
fn an_execute_bit_changes_only_when_the_source_changes_it() {
    let mut world = World::new();
    world.sync(
        &files(&[("gains", "1"), ("loses", "#!1"), ("off", "#!1"), ("on", "1")]),
        Edits::Keep,
    );
    for (path, mode) in [("gains", 0o640), ("loses", 0o750), ("off", 0o600), ("on", 0o700)] {
        portable::set_mode(world.path(path), mode);
    }
    world.sync(
        &files(&[("gains", "#!2"), ("loses", "2"), ("off", "#!2"), ("on", "2")]),
        Edits::Keep,
    );
    for (path, text, mode) in
        [("gains", "#!2", 0o750), ("loses", "2", 0o640), ("off", "#!2", 0o600), ("on", "2", 0o700)]
    {
        assert_eq!(node(&world.path(path)), OnDisk::File(text.into(), mode), "{path}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs modes")]
fn a_record_without_modes_still_keeps_the_users() {
    let mut world = World::new();
    let skill = files(&[("run", "#!1")]);
    world.sync(&skill, Edits::Keep);
    world.record.executable = None;
    portable::set_mode(world.path("run"), 0o644);
    world.sync(&skill, Edits::Keep);
    assert_eq!(node(&world.path("run")), OnDisk::File("#!1".into(), 0o644));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_file_that_git_never_committed_is_no_edit() {
    let mut world = World::new();
    let skill = files(&[(".gitignore", "*.log\n"), ("SKILL.md", ""), ("a.log", ""), ("b.txt", "")]);
    world.sync(&skill, Edits::Keep);
    fs::remove_file(world.path("a.log")).unwrap();
    assert_eq!(
        (world.sync(&skill, Edits::Keep), world.path("a.log").exists()),
        (End::Finished, true)
    );
    fs::remove_file(world.path("b.txt")).unwrap();
    assert_eq!(
        world.sync(&skill, Edits::Keep),
        End::Refused(Refusal::Edited(vec!["b.txt".into()]))
    );
    world.deleted = Deleted::Restore;
    assert_eq!(world.sync(&skill, Edits::Keep), End::Finished);
    assert!(world.path("b.txt").exists());
}

#[test]
fn a_skill_without_a_record_is_used_or_refused_and_only_force_takes_it() {
    let mut world = World::new();
    let theirs = files(&[("SKILL.md", "1"), ("theirs", "1")]);
    world.sync(&theirs, Edits::Keep);
    world.record = Default::default();
    let ours = files(&[("SKILL.md", "1"), ("ours", "2")]);
    assert_eq!(world.sync(&theirs, Edits::Overwrite), End::UsedCopy);
    assert_eq!(world.sync(&ours, Edits::Keep), End::Refused(Refusal::Foreign));
    assert_eq!(world.sync(&ours, Edits::Overwrite), End::Finished);
    assert_eq!(Vec::from_iter(world.record.paths()), ["SKILL.md", "ours"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_source_is_not_written_through_a_link() {
    let mut world = World::new();
    portable::symlink("outside", world.path("")).unwrap();
    assert_eq!(world.sync(&files(&[("new", "")]), Edits::Overwrite), End::Refused(Refusal::Source));
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn one_file_keeps_its_link_and_mode_and_is_compared_first() {
    let world = World::new();
    let link = world.path("");
    let file = world.outside().join("x");
    portable::symlink("outside/x", &link).unwrap();
    portable::set_mode(&file, 0o640);
    single::replace(&link, Some(b"outside"), b"new").unwrap();
    assert_eq!((link.is_symlink(), node(&file)), (true, OnDisk::File("new".into(), 0o640)));
    for before in [Some(&b"outside"[..]), None] {
        assert!(
            single::replace(&link, before, b"newer").unwrap_err().to_string().contains("changed")
        );
    }
    portable::set_mode(&file, 0o440);
    assert!(
        single::replace(&link, Some(b"new"), b"newer")
            .unwrap_err()
            .to_string()
            .contains("read-only")
    );
    assert!(single::create(&link, b"newer").is_err());
    assert_eq!((fs::read(&file).unwrap(), world.tree().len()), ("new".into(), 3));
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_path_is_followed_before_it_exists() {
    let world = World::new();
    portable::symlink("outside/later", world.path("")).unwrap();
    let outside = world.outside().canonicalize().unwrap();
    assert_eq!(real_path(&world.path("a/../b")), outside.join("later/b"));
    portable::symlink("loop", outside.join("loop")).unwrap();
    assert_eq!(real_path(&outside.join("loop")), outside.join("loop"));
}

#[test]
fn a_folder_name_is_one_visible_part() {
    assert_eq!(folder_name("Odd name").unwrap(), "Odd name");
    for name in ["", "..", ".git", "a/b", "a\\b", "a\0", &"x".repeat(256)] {
        assert!(folder_name(name).is_err(), "{name}");
    }
}

#[test]
fn a_lock_keeps_others_out_and_leaves_no_file() {
    let dir = tempfile::tempdir().unwrap();
    let lock = Lock::wait(dir.path()).unwrap();
    assert!(Lock::if_free(&dir.path().join(".")).unwrap().is_none());
    std::thread::scope(|scope| {
        scope.spawn(|| Lock::wait(dir.path()).map(drop).unwrap());
        drop(lock);
    });
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_path_may_have_more_than_260_characters() {
    let mut world = World::new();
    let path = vec!["a".repeat(100); 3].join("/");
    for text in ["one", "two"] {
        assert_eq!(world.sync(&files(&[(&path, text)]), Edits::Keep), End::Finished);
        assert_eq!(world.read(&path), text);
    }
    single::replace(&world.path(&path), Some(b"two"), b"three").unwrap();
    assert_eq!(world.read(&path), "three");
}
