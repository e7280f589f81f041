//! Writing skills to the cache.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs, thread};

use skills_runtime::{Registry, Skill, Strictness, cache};
use tempfile::tempdir;

use crate::support::{SKILLS, builder, listing, load, skill, skill_md, write};

const WORKER_CACHE: &str = "SKILLS_TEST_WORKER_CACHE";

fn notes() -> &'static Skill {
    SKILLS.get("notes").unwrap()
}

fn assert_whole(skill: &Skill, folder: &Path) {
    assert_eq!(fs::read(folder.join("SKILL.md")).unwrap(), skill.skill_md());
    for file in skill.resources() {
        let path = folder.join(file.path());
        assert!(*fs::read(&path).unwrap() == *file.read().unwrap(), "{}", file.path());
        assert_eq!(portable::mode(path) & 0o100 != 0, cfg!(unix) && file.is_executable());
    }
}

#[test]
fn repairs_damage_and_keeps_what_scripts_left() {
    let dir = tempdir().unwrap();
    let folder = notes().extract(dir.path().join("new/cache")).unwrap();
    assert_whole(notes(), &folder);
    write(&folder, "scripts/output.log", "kept");
    write(&folder, "references/guide.md", "Be wordy.\n");
    fs::remove_dir_all(folder.join("assets")).unwrap();
    fs::remove_file(folder.join("SKILL.md")).unwrap();
    write(&folder, "SKILL.md/inner", "in the way");
    portable::set_mode(folder.join("scripts/count.sh"), 0o644);
    assert_eq!(notes().extract(dir.path().join("new/cache")).unwrap(), folder);
    assert_whole(notes(), &folder);
    assert!(folder.join("scripts/output.log").exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn never_writes_outside_the_cache() {
    let dir = tempdir().unwrap();
    let outside = tempdir().unwrap();
    write(outside.path(), "guide.md", "untouched");
    let folder = notes().extract(dir.path()).unwrap();
    for (path, target) in [("references/guide.md", "guide.md"), ("references", ""), ("", "")] {
        let link = folder.join(path).components().collect::<std::path::PathBuf>();
        fs::remove_file(&link).or_else(|_| fs::remove_dir_all(&link)).unwrap();
        portable::symlink(outside.path().join(target), &link).unwrap();
        assert_whole(notes(), &notes().extract(dir.path()).unwrap());
        assert!(!link.is_symlink());
    }
    for name in [
        "../escape",
        "..",
        &outside.path().join("absolute").display().to_string(),
        &"x".repeat(300),
    ] {
        let (waived, _) = Skill::parse(skill_md(name, ""), Strictness::Lenient).unwrap();
        assert_eq!(waived.extract(dir.path()).unwrap().parent(), Some(dir.path()));
    }
    assert_eq!(
        (listing(outside.path()), fs::read(outside.path().join("guide.md")).unwrap()),
        (vec!["guide.md".into()], b"untouched".into())
    );
}

#[test]
fn loading_extracts_only_with_a_cache_and_survives_a_bad_one() {
    let dir = tempdir().unwrap();
    let conversation = Registry::from(&SKILLS).conversation();
    assert!(load(&mut conversation.clone(), "notes").unwrap().data()["directory"].is_null());
    let output = load(&mut conversation.clone().with_cache_dir(dir.path()), "notes").unwrap();
    let folder = dir.path().join(&listing(dir.path())[0]);
    assert!(output.text().contains(&format!("Directory: {}\n", folder.display())));
    assert_whole(notes(), &folder);
    let output = load(&mut conversation.with_cache_dir(folder.join("SKILL.md")), "notes").unwrap();
    assert!(output.text().contains("# Notes") && output.text().contains("Its scripts cannot run"));
}

#[test]
fn old_versions_go_only_by_pruning() {
    let dir = tempdir().unwrap();
    let versions = ["Current.", "Old.", "In use elsewhere."].map(|body| skill("notes", body));
    let folders = versions.each_ref().map(|skill| skill.extract(dir.path()).unwrap());
    let others = [
        ".partial-killed",
        "not-ours",
        "notes-0123456789abcdef0123456789abcdef",
        ".partial-download",
        ".partial-active",
    ];
    let others = others.map(|name| dir.path().join(name));
    for other in &others {
        fs::create_dir(other).unwrap();
    }
    let day = Duration::from_secs(86_400);
    for folder in folders.iter().chain(&others[..4]) {
        portable::open_folder(folder).set_modified(SystemTime::now() - 2 * day).unwrap();
    }
    versions[2].extract(dir.path()).unwrap();
    assert_eq!(
        cache::prune(dir.path(), &versions[..1], day).unwrap(),
        [others[0].clone(), folders[1].clone()]
    );
    assert_eq!(listing(dir.path()).len(), 6);
}

fn large() -> Skill {
    let files = (0..300_u32).fold(builder("large"), |skill, index| {
        skill.resource(format!("data/{}/{index}", index % 7), vec![index as u8; 4096])
    });
    files
        .resource("run.sh", &b"#!/bin/sh\ncat \"$(dirname \"$0\")\"/data/*/* | wc -c\n"[..])
        .build()
        .unwrap()
}

/// Starts this test binary again as a worker, after the shell commands in `limits`.
fn worker(cache: &Path, limits: &str) -> Command {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!("{limits} exec \"$0\" --exact extract::one_process_runs_its_script"),
    ]);
    command.arg(env::current_exe().unwrap()).env(WORKER_CACHE, cache).stdout(Stdio::piped());
    command
}

/// Also what each worker process does.
#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn one_process_runs_its_script() {
    let own_cache;
    let cache = match env::var_os(WORKER_CACHE) {
        Some(shared_cache) => shared_cache.into(),
        None => {
            own_cache = tempdir().unwrap();
            own_cache.path().to_owned()
        }
    };
    let folder = large().extract(cache).unwrap();
    assert_whole(&large(), &folder);
    // Through a shell, by which time no fork of another test still has the script open.
    let output =
        Command::new("sh").args(["-c", "\"$0\""]).arg(folder.join("run.sh")).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().trim(), "1228800");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn sixteen_processes_at_once_with_some_killed_part_way() {
    let dir = tempdir().unwrap();
    let partials =
        || listing(dir.path()).iter().filter(|name| name.starts_with(".partial-")).count();
    // Stopped while it writes, so that at least one kill lands part-way however fast the disk is.
    let deadline = Instant::now() + Duration::from_secs(60);
    while partials() == 0 {
        let mut victim = worker(dir.path(), "").spawn().unwrap();
        while listing(dir.path()).is_empty() {
            assert!(Instant::now() < deadline);
            thread::yield_now();
        }
        victim.kill().and_then(|()| victim.wait()).unwrap();
        cache::prune(dir.path(), [], Duration::ZERO).unwrap();
    }
    let mut workers: Vec<_> = (0..16).map(|_| worker(dir.path(), "").spawn().unwrap()).collect();
    for mut victim in workers.drain(..6) {
        thread::sleep(Duration::from_millis(15));
        victim.kill().and_then(|()| victim.wait()).unwrap();
    }
    for survivor in workers {
        let output = String::from_utf8(survivor.wait_with_output().unwrap().stdout).unwrap();
        assert!(output.contains("1 passed"), "{output}");
    }
    assert_eq!(listing(dir.path()).len() - partials(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_write_that_fails_part_way_leaves_nothing_behind() {
    let dir = tempdir().unwrap();
    // A limit on file size makes writes fail as a full disk does.
    let output = worker(dir.path(), "trap '' XFSZ; ulimit -f 1;").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("FileTooLarge"));
    assert_eq!(listing(dir.path()), [""; 0]);
    assert!(worker(dir.path(), "").output().unwrap().status.success());
}
