//! Installing skills for other agents.

use std::fs;

use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Registry, Skill, Skills, Source, Strictness};
use tempfile::{TempDir, tempdir};

use crate::support::{SKILLS, builder, listing, skill_md, write};

pub fn version(files: &[(&str, &'static str)]) -> Skill {
    files
        .iter()
        .fold(builder("notes"), |skill, (path, text)| skill.resource(*path, text.as_bytes()))
        .build()
        .unwrap()
}

fn installed(skill: &Skill) -> (TempDir, Installer) {
    let dir = tempdir().unwrap();
    let installer = Installer::new("tool", dir.path());
    assert_eq!(installer.status(skill).unwrap(), Status::NotInstalled);
    assert_eq!(installer.install(skill).unwrap(), Outcome::Installed);
    (dir, installer)
}

pub fn edited(path: &str) -> Outcome {
    Outcome::Refused(Conflict::Edited(vec![path.into()]))
}

#[test]
fn what_is_installed_loads_as_the_same_skill() {
    let notes = SKILLS.get("notes").unwrap();
    let (dir, installer) = installed(notes);
    assert_eq!(installer.install(notes).unwrap(), Outcome::Unchanged);
    let registry = Registry::new();
    assert!(registry.load(Source::dir(dir.path()).strict()).unwrap().is_empty());
    let files = |skill: &Skill| {
        skill
            .resources()
            .map(|file| (file.path().to_owned(), file.read().unwrap().into_owned()))
            .collect::<Vec<_>>()
    };
    let loaded = registry.get("notes").unwrap();
    assert_eq!((loaded.skill_md(), files(&loaded)), (notes.skill_md(), files(notes)));

    write(dir.path(), "notes/scripts/__pycache__/a.pyc", "");
    assert_eq!(installer.uninstall("notes").unwrap(), Outcome::Removed);
    assert_eq!(installer.uninstall("notes").unwrap(), Outcome::Unchanged);
    assert_eq!((listing(dir.path()), installer.installed().unwrap()), (vec![], vec![]));
}

#[test]
fn an_update_replaces_our_files_and_keeps_the_users() {
    let (dir, installer) =
        installed(&version(&[("a", "1"), ("old/b", "1"), ("file", "1"), ("folder/c", "1")]));
    write(dir.path(), "notes/mine", "mine");
    let next = version(&[("a", "2"), ("file/d", "2"), ("folder", "2")]);
    // As if an earlier update was killed after its first file.
    write(dir.path(), "notes/a", "2");
    assert_eq!(installer.status(&next).unwrap(), Status::Outdated);
    assert_eq!(installer.install(&next).unwrap(), Outcome::Updated);
    assert_eq!(installer.status(&next).unwrap(), Status::Current);
    assert_eq!(listing(&dir.path().join("notes")), ["SKILL.md", "a", "file", "folder", "mine"]);

    assert_eq!(installer.install(&version(&[("mine", "ours")])).unwrap(), edited("mine"));
    assert_eq!(installer.uninstall("notes").unwrap(), Outcome::RemovedExceptAdditions);
    assert_eq!(listing(&dir.path().join("notes")), ["mine"]);
    assert!(installer.installed().unwrap().is_empty());
    assert_eq!(installer.status(&next).unwrap(), Status::NotInstalled);
    assert_eq!(installer.install(&next).unwrap(), Outcome::Installed);
    assert!(dir.path().join("notes/mine").exists());
}

#[test]
fn an_edit_is_kept_without_force() {
    let (dir, installer) = installed(&version(&[("a", "1")]));
    let next = version(&[("a", "2")]);
    write(dir.path(), "notes/a", "mine");
    assert_eq!(
        (installer.install(&next).unwrap(), installer.uninstall("notes").unwrap()),
        (edited("a"), edited("a"))
    );
    assert_eq!(fs::read(dir.path().join("notes/a")).unwrap(), b"mine");
    assert_eq!(installer.force().install(&next).unwrap(), Outcome::Updated);
    assert_eq!(fs::read(dir.path().join("notes/a")).unwrap(), b"2");
}

#[test]
fn install_restores_a_deleted_file_and_refresh_does_not() {
    let skill = version(&[("sub/a", "1"), ("b", "1")]);
    let (dir, installer) = installed(&skill);
    let notes = dir.path().join("notes");
    fs::remove_dir_all(notes.join("sub")).unwrap();
    assert_eq!(installer.status(&skill).unwrap(), Status::Outdated);
    assert_eq!(installer.refresh(&skill).unwrap(), Outcome::Unchanged);
    assert!(installer.refresh_all([&skill]).unwrap().is_empty() && !notes.join("sub").exists());
    assert_eq!(installer.install(&skill).unwrap(), Outcome::Updated);

    fs::remove_file(notes.join("sub/a")).unwrap();
    write(&notes, "b", "mine");
    assert_eq!(installer.install(&skill).unwrap(), edited("b"));
    assert_eq!(
        ["sub/a", "b"].map(|path| fs::read_to_string(notes.join(path)).unwrap()),
        ["1", "mine"]
    );
}

#[test]
fn what_others_installed_is_kept_without_force() {
    let ours = version(&[]);
    let (dir, _) = installed(&ours);
    let other = Installer::new("other", dir.path());
    let foreign = Outcome::Refused(Conflict::Foreign);
    assert_eq!(
        (other.install(&ours).unwrap(), other.uninstall("notes").unwrap()),
        (foreign.clone(), foreign)
    );
    assert!(other.installed().unwrap().is_empty());
    assert_eq!(other.clone().force().install(&ours).unwrap(), Outcome::Updated);
    assert_eq!(other.installed().unwrap(), ["notes"]);
}

#[test]
fn version_1_records_open() {
    let dir = tempdir().unwrap();
    let record = include_str!("../fixtures/formats/install-v1.json");
    write(dir.path(), ".skills-install/notes.json", record);
    write(dir.path(), "notes/SKILL.md", "old\n");
    let installer = Installer::new("tool", dir.path());
    assert_eq!(installer.status(&version(&[])).unwrap(), Status::Outdated);

    for (from, to, cause) in [
        ("\"version\": 1", "\"version\": 2", "has version 2"),
        ("SKILL.md", "../outside", "not inside a skill"),
        ("{", "", "not an install record"),
    ] {
        write(dir.path(), ".skills-install/notes.json", record.replace(from, to));
        let error = installer.uninstall("notes").unwrap_err().to_string();
        assert!(error.contains("notes.json") && error.contains(cause), "{error}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn neither_a_name_nor_a_link_leads_outside() {
    let ours = version(&[("sub/a", "1")]);
    let (dir, installer) = installed(&ours);
    let outside = tempdir().unwrap();
    write(outside.path(), "a", "1");
    fs::remove_dir_all(dir.path().join("notes/sub")).unwrap();
    portable::symlink(outside.path(), dir.path().join("notes/sub")).unwrap();
    assert_eq!(installer.uninstall("notes").unwrap(), edited("sub/a"));
    let forced = installer.force();
    forced.install(&version(&[("sub/b", "2")])).unwrap();
    assert_eq!(listing(outside.path()), ["a"]);

    let (waived, _) = Skill::parse(skill_md("../escape", ""), Strictness::Lenient).unwrap();
    assert!(forced.install(&waived).is_err() && forced.uninstall("..").is_err());
}

#[test]
fn force_never_reaches_a_file_that_the_user_added() {
    let (dir, installer) = installed(&version(&[("folder/a", "1"), ("b", "1")]));
    let forced = installer.force();
    let notes = dir.path().join("notes");
    for path in ["folder/mine", "mine", "b"] {
        write(&notes, path, "mine");
    }
    for (ours, theirs) in [("folder", "folder/mine"), ("mine", "mine"), ("mine/c", "mine")] {
        let refusal = Outcome::Refused(Conflict::InTheWay(vec![theirs.into()]));
        assert_eq!(forced.install(&version(&[(ours, "2")])).unwrap(), refusal);
    }
    assert_eq!(forced.uninstall("notes").unwrap(), Outcome::RemovedExceptAdditions);
    assert_eq!(listing(&notes), ["folder", "mine"]);
    assert_eq!(listing(&notes.join("folder")), ["mine"]);
}

#[test]
fn force_replaces_only_the_files_that_a_namesake_has_too() {
    let dir = tempdir().unwrap();
    write(dir.path(), "notes/SKILL.md", "theirs");
    write(dir.path(), "notes/theirs", "theirs");
    let forced = Installer::new("tool", dir.path()).force();
    assert_eq!(forced.uninstall("notes").unwrap(), Outcome::Refused(Conflict::Foreign));
    assert_eq!(forced.install(&version(&[])).unwrap(), Outcome::Updated);
    assert_eq!(listing(&dir.path().join("notes")), ["SKILL.md", "theirs"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn corrected_line_ends_are_an_update() {
    let (dir, installer) = installed(&version(&[("run.sh", "#!/bin/sh\r\n")]));
    assert_eq!(
        installer.install(&version(&[("run.sh", "#!/bin/sh\n")])).unwrap(),
        Outcome::Updated
    );
    assert_eq!(fs::read(dir.path().join("notes/run.sh")).unwrap(), b"#!/bin/sh\n");
}

#[test]
fn a_skill_on_disk_is_not_installed_over_itself() {
    let dir = tempdir().unwrap();
    write(dir.path(), "notes/SKILL.md", skill_md("notes", "Old.\n"));
    let registry = Registry::new();
    assert!(registry.load(Source::dir(dir.path())).unwrap().is_empty());
    write(dir.path(), "notes/SKILL.md", skill_md("notes", "New.\n"));
    let outcome =
        Installer::new("tool", dir.path()).force().install(&registry.get("notes").unwrap());
    assert_eq!(outcome.unwrap(), Outcome::Refused(Conflict::Source));
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn the_tools_own_skills_folder_is_not_emptied_for_an_old_record() {
    let dir = tempdir().unwrap();
    write(dir.path(), "Cargo.toml", "[package]\nname = \"tool\"\n");
    write(dir.path(), "skills/notes/SKILL.md", "old\n");
    write(
        dir.path(),
        "skills/.skills-install/notes.json",
        include_str!("../fixtures/formats/install-v1.json"),
    );
    portable::symlink("skills", dir.path().join("linked")).unwrap();
    let outcome = Installer::new("tool", dir.path().join("linked")).force().uninstall("notes");
    assert_eq!(outcome.unwrap(), Outcome::Refused(Conflict::Source));
}

#[test]
fn each_link_works_where_the_skills_are_installed() {
    static LINKED: Skills = skills_runtime::include_skills!("tests/fixtures/linked");
    let dir = tempdir().unwrap();
    for skill in &LINKED {
        Installer::new("tool", dir.path()).install(skill).unwrap();
    }
    let registry = Registry::new();
    let report = registry.load(Source::dir(dir.path())).unwrap().to_string();
    assert!(!report.contains("broken-link") && !report.contains("missing-file"), "{report}");
    assert!(LINKED.get("beds").unwrap().body().contains("../../tools/shed"));
    for skill in &LINKED {
        let installed = registry.get(skill.name()).unwrap();
        assert!(
            installed.requires().eq(skill.requires()) && !installed.body().contains("tools/shed")
        );
    }
}

#[test]
fn builds_of_one_release_agree_whatever_their_line_ends() {
    let builds = ["1\n", "1\r\n"].map(|text| version(&[("a.md", text)]));
    for (first, second) in [(&builds[0], &builds[1]), (&builds[1], &builds[0])] {
        let (_dir, installer) = installed(first);
        assert_eq!(installer.status(second).unwrap(), Status::Current);
        let next = installer.with_version("2.0.0".parse().unwrap());
        assert_eq!(next.status(second).unwrap(), Status::Outdated);
    }
}
