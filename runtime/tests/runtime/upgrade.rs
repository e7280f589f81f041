//! Installs that meet other versions, other installers, git and kills.

use std::fs;
use std::path::Path;

use skills_runtime::install::{Conflict, Installer, Outcome, Status, Version};
use skills_runtime::{Client, Origin, Registry, Skill, Source, Trust};
use tempfile::tempdir;

use crate::install::{edited, version};
use crate::support::{SKILLS, builder, listing, write};

fn tool(major: u64, dir: &Path) -> Installer {
    Installer::new("tool", dir).with_version(Version::new(major, 0, 0))
}

fn copy(skill: &Skill, dir: &Path) {
    Installer::new("tool", dir).install(skill).unwrap();
    fs::remove_dir_all(dir.join(".skills-install")).unwrap();
}

#[test]
fn a_downgrade_needs_force() {
    let dir = tempdir().unwrap();
    let old = tool(9, dir.path());
    let new = tool(10, dir.path());
    let before = version(&[("a", "1")]);
    let after = version(&[("a", "2")]);
    new.install(&after).unwrap();
    let newer = Outcome::Refused(Conflict::Newer(Version::new(10, 0, 0)));
    assert_eq!(old.install(&after).unwrap(), Outcome::Unchanged);
    assert_eq!(old.install(&before).unwrap(), newer);
    assert_eq!(old.retire("notes").unwrap(), newer);
    assert_eq!(old.force().install(&before).unwrap(), Outcome::Updated);
    assert_eq!(new.retire("notes").unwrap(), Outcome::Removed);
}

#[test]
fn refresh_updates_only_what_is_installed_older_and_unedited() {
    let dir = tempdir().unwrap();
    let skills = ["1", "2", "3"].map(|text| version(&[("a", text)]));
    let refresh = |major, skill| tool(major, dir.path()).refresh(skill).unwrap();
    assert_eq!((refresh(2, &skills[1]), listing(dir.path())), (Outcome::Unchanged, vec![]));
    tool(1, dir.path()).install(&skills[0]).unwrap();
    assert_eq!(refresh(1, &skills[1]), Outcome::Unchanged);
    assert_eq!(refresh(2, &skills[1]), Outcome::Updated);
    assert_eq!(refresh(1, &skills[0]), Outcome::Unchanged);
    assert_eq!(refresh(3, &skills[1]), Outcome::Unchanged);
    assert!(
        fs::read_to_string(dir.path().join(".skills-install/notes.json"))
            .unwrap()
            .contains("3.0.0")
    );
    write(dir.path(), "notes/a", "mine");
    assert_eq!(refresh(4, &skills[2]), Outcome::Unchanged);
    fs::remove_dir_all(dir.path().join("notes")).unwrap();
    assert_eq!(refresh(4, &skills[2]), Outcome::Unchanged);
}

#[test]
fn an_identical_copy_stays_the_users() {
    let dir = tempdir().unwrap();
    let skill = version(&[("a", "1")]);
    let installer = tool(1, dir.path());
    copy(&skill, dir.path());
    let foreign = Outcome::Refused(Conflict::Foreign);
    assert_eq!(installer.install(&version(&[("a", "2")])).unwrap(), foreign.clone());
    assert_eq!(listing(dir.path()), ["notes"]);
    for installer in [installer.clone(), installer.force()] {
        assert_eq!(installer.install(&skill).unwrap(), Outcome::Unchanged);
        assert_eq!(installer.uninstall("notes").unwrap(), foreign);
    }
    assert_eq!(listing(dir.path()), ["notes"]);
    assert_eq!(listing(&dir.path().join("notes")), ["SKILL.md", "a"]);
}

#[test]
fn a_tool_can_recognise_what_its_own_installer_wrote() {
    let dir = tempdir().unwrap();
    let installer = tool(2, dir.path()).with_earlier_installs(|dir| dir.join(".by-tool").exists());
    let skill = version(&[("a", "2")]);
    write(dir.path(), "notes/SKILL.md", "old");
    assert_eq!(installer.status(&skill).unwrap(), Status::Conflict(Conflict::Foreign));
    write(dir.path(), "notes/.by-tool", "");
    assert_eq!(installer.install(&skill).unwrap(), Outcome::Updated);
    assert_eq!(listing(&dir.path().join("notes")), [".by-tool", "SKILL.md", "a"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs modes")]
fn a_script_that_is_taken_over_gets_its_execute_bit() {
    let dir = tempdir().unwrap();
    write(dir.path(), "notes/SKILL.md", "old");
    write(dir.path(), "notes/run", "#!/bin/sh\n");
    let installer = tool(2, dir.path()).with_earlier_installs(|_| true);
    assert_eq!(installer.install(&version(&[("run", "#!/bin/sh\n")])).unwrap(), Outcome::Updated);
    let mode = portable::mode(dir.path().join("notes/run"));
    assert_eq!(mode & 0o100, 0o100);
}

#[test]
fn a_required_skill_stays_however_often_it_is_named() {
    static AGENT: skills_runtime::Skills = skills_runtime::include_skills!("tests/fixtures/agent");
    let dir = tempdir().unwrap();
    let installer = tool(1, dir.path());
    for skill in AGENT {
        installer.install(skill).unwrap();
    }
    let outcomes = installer.uninstall_all(AGENT, &["rules".into(), "rules".into()]).unwrap();
    let refusal = Outcome::Refused(Conflict::Required(vec!["fix".into()]));
    let outcomes: Vec<_> = outcomes.into_iter().map(|(_, outcome)| outcome.unwrap()).collect();
    assert_eq!(outcomes, [refusal.clone(), refusal]);
}

#[test]
fn converted_line_endings_are_no_edit() {
    let dir = tempdir().unwrap();
    let installer = tool(1, dir.path());
    let skill = version(&[("unix", "1\n2\n"), ("dos", "1\r\n2"), ("binary", "\0\n")]);
    installer.install(&skill).unwrap();
    write(dir.path(), "notes/unix", "1\r\n2\r\n");
    write(dir.path(), "notes/dos", "1\n2");
    assert_eq!(installer.status(&skill).unwrap(), Status::Current);
    assert_eq!(installer.status(&version(&[])).unwrap(), Status::Outdated);
    write(dir.path(), "notes/binary", "\0\r\n");
    assert_eq!(installer.uninstall("notes").unwrap(), edited("binary"));
}

/// The fixture is the record of version 2, whose update was killed as it replaced `old` with `new` in both files.
#[test]
fn any_version_can_follow_an_interrupted_update() {
    for major in 0..4 {
        let dir = tempdir().unwrap();
        let record = include_str!("../fixtures/formats/install-v1-interrupted.json");
        write(dir.path(), ".skills-install/notes.json", record);
        write(dir.path(), "notes/SKILL.md", "old\n");
        write(dir.path(), "notes/sub/a", "new\n");
        write(dir.path(), "notes/sub/.partial-aB3xY9~", "ne");
        if major == 0 {
            assert_eq!(tool(1, dir.path()).uninstall("notes").unwrap(), Outcome::Removed);
            assert_eq!(listing(dir.path()), [""; 0]);
        } else {
            assert_eq!(tool(major, dir.path()).install(&version(&[])).unwrap(), Outcome::Updated);
            assert_eq!(listing(&dir.path().join("notes")), ["SKILL.md"]);
            assert_eq!(listing(&dir.path().join(".skills-install")), ["notes.json"]);
        }
    }
}

#[test]
fn a_file_that_only_looks_half_written_stays() {
    let dir = tempdir().unwrap();
    let record = include_str!("../fixtures/formats/install-v1-interrupted.json");
    write(dir.path(), ".skills-install/notes.json", record);
    let mine =
        [".skills-install/lock", ".skills-install/.partial-backup/a", "notes/sub/.partial-backup"];
    for path in mine {
        write(dir.path(), path, "mine");
    }
    assert_eq!(tool(1, dir.path()).uninstall("notes").unwrap(), Outcome::RemovedExceptAdditions);
    assert!(mine.iter().all(|path| dir.path().join(path).exists()));
}

#[test]
fn a_damaged_record_hides_only_its_own_skill() {
    let dir = tempdir().unwrap();
    tool(1, dir.path()).install(&version(&[])).unwrap();
    write(dir.path(), ".skills-install/other.json", "<<<<<<< HEAD");
    assert_eq!(tool(1, dir.path()).installed().unwrap(), ["notes"]);

    write(dir.path(), ".skills-install/notes.json", "<<<<<<< HEAD");
    write(dir.path(), "notes/mine", "");
    let forced = tool(1, dir.path()).force();
    assert_eq!(forced.install(&version(&[("a", "1")])).unwrap(), Outcome::Updated);
    assert_eq!(forced.uninstall("notes").unwrap(), Outcome::RemovedExceptAdditions);
    assert_eq!(listing(&dir.path().join("notes")), ["mine"]);
}

#[test]
fn a_dry_run_tells_the_outcome_and_writes_nothing() {
    let dir = tempdir().unwrap();
    let skill = version(&[("sub/a", "1")]);
    let skills = dir.path().join("skills");
    let dry = tool(1, &skills).dry_run();
    assert_eq!((dry.install(&skill).unwrap(), listing(dir.path())), (Outcome::Installed, vec![]));
    tool(1, &skills).install(&skill).unwrap();
    assert_eq!(dry.install(&version(&[])).unwrap(), Outcome::Updated);
    assert_eq!(dry.uninstall("notes").unwrap(), Outcome::Removed);
    write(&skills, "notes/sub/mine", "");
    assert_eq!(dry.uninstall("notes").unwrap(), Outcome::RemovedExceptAdditions);
    assert_eq!(dry.status(&skill).unwrap(), Status::Current);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn links_in_the_skills_directory_stay() {
    let dir = tempdir().unwrap();
    let elsewhere = tempdir().unwrap();
    let skill = version(&[]);
    let installer = tool(1, dir.path());
    copy(&skill, elsewhere.path());
    portable::symlink(elsewhere.path().join("notes"), dir.path().join("notes")).unwrap();
    assert_eq!(installer.install(&skill).unwrap(), Outcome::Unchanged);

    portable::symlink(elsewhere.path(), dir.path().join(".skills-install")).unwrap();
    let next = version(&[("a", "2")]);
    assert_eq!(installer.install(&next).unwrap(), Outcome::Refused(Conflict::Foreign));
    let error = installer.install(&builder("other").build().unwrap()).unwrap_err();
    assert!(error.to_string().contains(".skills-install is a link"), "{error}");
    assert!(
        dir.path().join("notes").is_symlink() && dir.path().join(".skills-install").is_symlink()
    );
    assert_eq!(listing(elsewhere.path()), ["notes"]);
}

#[test]
fn some_clients_ignore_that_a_skill_is_for_users_only() {
    let exposing =
        |skill: Skill| Client::all().filter(|client| client.exposes(&skill)).collect::<Vec<_>>();
    let hidden = || builder("deploy").hidden_from_model();
    let policy = &b"policy:\r\n  allow_implicit_invocation: false # ask\r\n"[..];
    assert_eq!(exposing(version(&[])), []);
    assert_eq!(exposing(hidden().build().unwrap()), [Client::Gemini]);

    // Only Codex's file hides this one.
    let dir = tempdir().unwrap();
    write(dir.path(), "notes/SKILL.md", crate::support::skill_md("notes", "Go.\n"));
    write(dir.path(), "notes/agents/openai.yaml", policy);
    let registry = Registry::new();
    assert!(registry.load(Source::dir(dir.path())).unwrap().is_empty());
    let exposing = exposing(registry.get("notes").unwrap());
    assert!(exposing.contains(&Client::Claude) && !exposing.contains(&Client::Codex));
}

#[test]
fn an_own_older_install_does_not_beat_the_embedded_skill() {
    let own = env!("CARGO_PKG_NAME");
    for (tool, major, added, expected) in [
        (own, 0, None, Origin::BuiltIn),
        (own, 0, Some("notes/a"), Origin::Directory),
        (own, 0, Some("notes/mine"), Origin::Directory),
        (own, 99, None, Origin::Directory),
        ("other", 0, None, Origin::Directory),
    ] {
        let dir = tempdir().unwrap();
        let installer = Installer::new(tool, dir.path()).with_version(Version::new(major, 0, 0));
        installer.install(&version(&[("a", "1")])).unwrap();
        if let Some(path) = added {
            write(dir.path(), path, "mine");
        }
        let registry = Registry::from(&SKILLS);
        let report = registry.load(Source::dir(dir.path())).unwrap();
        assert_eq!(report.shadowed().len(), usize::from(expected != Origin::BuiltIn));
        assert_eq!(registry.get("notes").unwrap().origin(), expected, "{tool} {major} {added:?}");
    }
}

#[test]
fn an_identical_copy_shadows_nothing() {
    let home = tempdir().unwrap();
    let notes = SKILLS.get("notes").unwrap();
    for dir in [".claude/skills", ".agents/skills"] {
        copy(notes, &home.path().join(dir));
    }
    let registry = Registry::from(&SKILLS);
    assert_eq!(registry.load(Source::user_in(home.path())).unwrap().to_string(), "");
    // The same folders, which are loaded already.
    assert_eq!(
        registry.load(Source::project(home.path(), Trust::Untrusted)).unwrap().to_string(),
        ""
    );
    assert!(registry.reload().unwrap().is_empty());
}
