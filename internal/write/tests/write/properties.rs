//! Random trees, edits and links, with a kill at every step.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use skills_core::path;
use skills_write::{Deleted, Edits, WantedFile, WantedFiles};

use crate::support::{End, OnDisk, World, files, node};

/// Some are the folders of others, so that a file can become a folder and the reverse.
const PATHS: [&str; 7] = ["SKILL.md", "a", "d", "d/x", "d/y", "d/e", "d/e/z"];
const TEXTS: [&str; 4] = ["one\n", "one\r\n", "two\n", "#!/bin/sh\n"];

#[derive(Clone, Copy, Debug)]
enum Act {
    Write,
    /// Writes what the next version has there.
    Copy,
    Delete,
    MakeFolder,
    LinkToFile,
    LinkToFolder,
    MakePrivate,
}

fn version() -> impl Strategy<Value = WantedFiles<'static>> {
    btree_map(select(&PATHS[..]), select(&TEXTS[..]), 0..6).prop_map(|texts| {
        let is_possible = |path: &str| !path::folders(path).any(|above| texts.contains_key(above));
        let possible = texts.iter().filter(|(path, _)| is_possible(path));
        let mut files = files(&possible.map(|(path, text)| (*path, *text)).collect::<Vec<_>>());
        files.entry("SKILL.md".into()).or_insert(WantedFile::plain(b"one\n"));
        files
    })
}

fn acts() -> impl Strategy<Value = Vec<(&'static str, Act)>> {
    use Act::*;
    let mut acts = vec![Write, Copy, Delete, MakeFolder];
    if cfg!(unix) {
        acts.extend([LinkToFile, LinkToFolder, MakePrivate]);
    }
    let paths = [&PATHS[..], &["mine", "d/mine", "d/e/mine"]].concat();
    vec((select(paths), select(acts)), 0..4)
}

/// What the user has made, by its path in the skill.
#[derive(Default)]
struct Belongings {
    /// No command may touch these.
    added: BTreeMap<&'static str, OnDisk>,
    /// Only force may touch these.
    edited: BTreeMap<&'static str, OnDisk>,
    /// These files of ours have a mode of the user's.
    private: Vec<&'static str>,
}

/// A world in which `old` was written, and the user then did `acts`.
fn prepare(
    old: &WantedFiles,
    acts: &[(&'static str, Act)],
    next: &WantedFiles,
) -> (World, Belongings) {
    let mut world = World::new();
    let mut belongings = Belongings::default();
    assert_eq!(world.sync(old, Edits::Keep), End::Finished);
    let mut touched = Vec::<&str>::new();
    for &(path, act) in acts {
        let meets =
            |other: &&str| Path::new(path).starts_with(other) || Path::new(other).starts_with(path);
        let file = world.path(path);
        if touched.iter().any(meets)
            || file.is_dir()
            || fs::create_dir_all(file.parent().unwrap()).is_err()
        {
            continue;
        }
        touched.push(path);
        let is_ours = old.contains_key(path);
        if is_ours && !matches!(act, Act::MakePrivate) {
            fs::remove_file(&file).unwrap();
        }
        match (act, next.get(path)) {
            (Act::Delete, _) => continue,
            (Act::MakePrivate, _) if is_ours => {
                portable::set_mode(&file, 0o600);
                belongings.private.push(path);
                continue;
            }
            (Act::Copy, Some(wanted)) if !is_ours => fs::write(&file, &wanted.bytes).unwrap(),
            (Act::MakeFolder, _) => fs::create_dir(&file).unwrap(),
            (Act::LinkToFile, _) => portable::symlink(to_outside(path).join("x"), &file).unwrap(),
            (Act::LinkToFolder, _) => portable::symlink(to_outside(path), &file).unwrap(),
            _ => fs::write(&file, format!("mine at {path}")).unwrap(),
        }
        let made = node(&file);
        // An empty folder that we then fill is like one that we made.
        if made == OnDisk::Folder
            && next.keys().any(|own| path::folders(own).any(|above| above == path))
        {
            continue;
        }
        let list = if is_ours && made != OnDisk::Folder {
            &mut belongings.edited
        } else {
            &mut belongings.added
        };
        list.insert(path, made);
    }
    (world, belongings)
}

fn to_outside(from: &str) -> PathBuf {
    PathBuf::from("../".repeat(from.split('/').count())).join("outside")
}

fn assert_nothing_lost(world: &World, belongings: &Belongings, edits: Edits) {
    let tree = world.tree();
    let at = |path: &str| tree.get(&Path::new("skill").join(path));
    for (path, made) in &belongings.added {
        assert_eq!(at(path), Some(made), "{path}");
    }
    if edits == Edits::Keep {
        for (path, made) in &belongings.edited {
            assert_eq!(at(path), Some(made), "{path}");
        }
    }
    for path in &belongings.private {
        if let Some(OnDisk::File(_, mode)) = at(path) {
            assert_eq!(mode & 0o077, 0, "{path}");
        }
    }
    assert_eq!(world.outside().read_dir().unwrap().count(), 1);
    assert_eq!(fs::read(world.outside().join("x")).unwrap(), b"outside");
}

/// The folder has `wanted`, and no file that is neither that nor the user's.
fn assert_finished(world: &World, wanted: &WantedFiles, belongings: &Belongings) {
    assert!(!world.record.is_interrupted());
    for (path, file) in wanted {
        let expected = String::from_utf8_lossy(&file.bytes);
        if belongings.added.contains_key(path.as_str()) {
            assert_eq!(world.read(path).replace('\r', ""), expected.replace('\r', ""));
        } else {
            assert_eq!(world.read(path), expected, "{path}");
        }
    }
    for (path, node) in world.tree().iter().filter(|(path, _)| !path.starts_with("outside")) {
        let own = &*path::display(path.strip_prefix("skill").unwrap_or(path));
        let is_explained = wanted.contains_key(own) || belongings.added.contains_key(own);
        assert!(is_explained || !matches!(node, OnDisk::File(..)), "{own} is left over");
    }
}

proptest! {
    #![proptest_config(Config {
        // Wine takes a second for each.
        cases: if cfg!(wine) { 20 } else { 300 },
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_kill_loses_a_byte_and_the_next_run_finishes(
        old in version(),
        new in version(),
        acts in acts(),
        edits in select(vec![Edits::Keep, Edits::Overwrite]),
        deleted in select(vec![Deleted::Restore, Deleted::IsEdit]),
    ) {
        for last_step in 0.. {
            let (mut world, belongings) = prepare(&old, &acts, &new);
            world.deleted = deleted;
            let before = world.tree();
            let end = world.sync_until(&new, edits, |step| step < last_step).unwrap();
            if let End::Refused(_) = end {
                assert!(!acts.is_empty());
                assert_eq!(world.tree(), before);
                break;
            }
            assert_nothing_lost(&world, &belongings, edits);
            assert_eq!(world.sync(&new, edits), End::Finished, "after step {last_step}");
            assert_nothing_lost(&world, &belongings, edits);
            assert_finished(&world, &new, &belongings);

            assert_eq!(world.sync(&WantedFiles::new(), Edits::Overwrite), End::Finished);
            assert_nothing_lost(&world, &belongings, Edits::Overwrite);
            assert_finished(&world, &WantedFiles::new(), &belongings);
            if end == End::Finished {
                break;
            }
        }
    }

    #[test]
    fn any_version_can_follow_a_kill_and_blames_nobody(old in version(), new in version(), other in version()) {
        for last_step in 0.. {
            let (mut world, belongings) = prepare(&old, &[], &new);
            let end = world.sync_until(&new, Edits::Keep, |step| step < last_step).unwrap();
            assert_eq!(world.sync(&other, Edits::Keep), End::Finished, "after step {last_step}");
            assert_finished(&world, &other, &belongings);
            if end == End::Finished {
                break;
            }
        }
    }

    #[test]
    fn a_file_that_is_saved_at_any_step_stays(old in version(), new in version(), path in select(&PATHS[..])) {
        for late_step in 0.. {
            let (mut world, _) = prepare(&old, &[], &new);
            let file = world.path(path);
            let mut is_saved = false;
            let mut is_reached = false;
            let _ = world.sync_until(&new, Edits::Overwrite, |step| {
                if step == late_step {
                    is_reached = true;
                    is_saved = fs::write(&file, "saved late").is_ok();
                }
                true
            });
            if !is_reached {
                break;
            }
            assert!(!is_saved || world.read(path) == "saved late", "at step {late_step}");
        }
    }
}
