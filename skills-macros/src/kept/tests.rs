//! A kept result never differs from a new one.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quote::quote;
use skills_check::fs::Disk;
use skills_check::load::KEPT_DIR;
use tempfile::TempDir;

use crate::build::Build;

const FILES: [&str; 6] = [
    "notes/SKILL.md",
    "notes/guide.md",
    "notes/run.sh",
    "notes/copy.sh",
    "plans/SKILL.md",
    "plans/data.txt",
];
const SETTINGS: [&str; 4] =
    ["", "exclude = ['*.sh']", "lints.broken-link = 'deny'", "lints.unknown-skill = 'allow'"];

struct ScratchPackage {
    dir: TempDir,
    team: RefCell<String>,
}

impl ScratchPackage {
    fn new() -> Self {
        let package =
            Self { dir: tempfile::tempdir().unwrap(), team: RefCell::new("storage".into()) };
        let filler = "Keep each line short.\n".repeat(30);
        let notes = format!(
            "{{{{team}}}}: you must use the `plans` skill. Read [this](guide.md).\n{filler}"
        );
        let skill_md = |name, body| {
            format!(
                "---\nname: {name}\ndescription: Looks after the {name} of a team.\n---\n{body}"
            )
        };
        let texts = [
            &*skill_md("notes", &*notes),
            "See [data](../plans/data.txt).\n",
            "echo a\n",
            "echo a\n",
            &skill_md("plans", "Go on.\n"),
            &filler,
        ];
        for (file, text) in FILES.iter().zip(texts) {
            fs::create_dir_all(package.skill_file(file).parent().unwrap()).unwrap();
            fs::write(package.skill_file(file), text).unwrap();
        }
        fs::create_dir(package.path("out")).unwrap();
        fs::write(package.path("build.rs"), "fn main() {}").unwrap();
        package.set(SETTINGS[0]);
        assert!(
            Command::new("git")
                .args(["init", "--quiet"])
                .current_dir(package.path(""))
                .status()
                .unwrap()
                .success()
        );
        package
    }

    fn path(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    fn skill_file(&self, file: &str) -> PathBuf {
        self.path("skills").join(file)
    }

    fn set(&self, settings: &str) {
        let manifest = format!("[package.metadata.skills]\nvars.team = '$TEAM'\n{settings}\n");
        fs::write(self.path("Cargo.toml"), manifest).unwrap();
    }

    /// The expansion, with `out` as `OUT_DIR`. Nothing can be kept in a folder that is not there.
    fn expand(&self, out: &str) -> String {
        let variable = |name: &str| match name {
            "CARGO_MANIFEST_DIR" => self.path("").to_str().map(String::from),
            "OUT_DIR" => self.path(out).to_str().map(String::from),
            "TEAM" => Some(self.team.borrow().clone()),
            _ => None,
        };
        let build = Build { fs: &Disk, variable: &variable };
        crate::expand::skills(quote!([runtime] plain debug ["skills"]), &build).to_string()
    }

    fn kept_file(&self) -> PathBuf {
        self.path("out").join(KEPT_DIR).read_dir().unwrap().next().unwrap().unwrap().path()
    }

    /// Makes one kind of change. That fails if an earlier one has removed the `file`.
    fn change(&self, kind: usize, file: &str, seed: usize) -> io::Result<()> {
        let path = self.skill_file(file);
        let other = self.skill_file(FILES[seed % FILES.len()]);
        match kind {
            0 => edit_unseen(&path, seed),
            1 => fs::write(path.with_file_name(format!("added-{}.md", seed % 2)), "New.\n"),
            2 => fs::remove_file(path),
            3 => fs::rename(&path, with_suffix(&path, "x")),
            4 => fs::set_permissions(path, Permissions::from_mode([0o644, 0o755][seed % 2])),
            5 => {
                let link = with_suffix(&path, ".link");
                let _ = fs::remove_file(&link);
                symlink(other, link)
            }
            6 => fs::write(self.path(".gitignore"), ["", "*.txt", "guide.md"][seed % 3]),
            7 => {
                self.set(SETTINGS[seed % SETTINGS.len()]);
                Ok(())
            }
            _ => {
                self.team.replace(format!("team {}", seed % 3));
                Ok(())
            }
        }
    }
}

fn with_suffix(path: &Path, suffix: &str) -> OsString {
    OsString::from_iter([path.as_os_str(), suffix.as_ref()])
}

/// Changes one byte, and puts the old time back.
fn edit_unseen(path: &Path, seed: usize) -> io::Result<()> {
    let time = path.metadata()?.modified()?;
    let mut bytes = fs::read(path)?;
    let at = seed % bytes.len().min(130);
    bytes[at] = if bytes[at] == b'q' { b'z' } else { b'q' };
    fs::write(path, bytes)?;
    File::options().write(true).open(path)?.set_modified(time)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_change_gives_the_same_expansion_with_and_without_a_kept_result(
        changes in prop::collection::vec((0..9_usize, 0..FILES.len(), 0..1000_usize), 1..5),
    ) {
        let package = ScratchPackage::new();
        package.expand("out");
        for (kind, file, seed) in changes {
            if package.change(kind, FILES[file], seed).is_ok() {
                let fresh = package.expand("absent");
                prop_assert_eq!(&package.expand("out"), &fresh);
                prop_assert_eq!(&package.expand("out"), &fresh);
            }
        }
    }
}

/// Alters the first place where the kept file has `old`, searching from its end.
fn alter_kept(package: &ScratchPackage, old: &str, new: &str) {
    let mut bytes = fs::read(package.kept_file()).unwrap();
    let at = bytes.windows(old.len()).rposition(|part| part == old.as_bytes()).unwrap();
    bytes[at..at + old.len()].copy_from_slice(new.as_bytes());
    fs::write(package.kept_file(), bytes).unwrap();
}

#[test]
fn the_kept_result_is_used_unless_it_is_busy_cut_short_or_of_another_build() {
    let package = ScratchPackage::new();
    let fresh = package.expand("out");
    alter_kept(&package, "Looks after", "Lurks after");
    let altered = fs::read(package.kept_file()).unwrap();
    assert!(package.expand("out").contains("Lurks after"));

    let writer = File::open(package.kept_file()).unwrap();
    writer.lock().unwrap();
    assert_eq!(package.expand("out"), fresh);
    writer.unlock().unwrap();

    for length in (0..altered.len()).rev().step_by(397) {
        fs::write(package.kept_file(), &altered[..length]).unwrap();
        assert_eq!(package.expand("out"), fresh);
    }
    fs::write(package.kept_file(), &altered).unwrap();
    alter_kept(&package, &env!("SKILLS_MACRO_BUILD")[..6], "Others");
    assert_eq!(package.expand("out"), fresh);
}

#[test]
fn neither_an_error_nor_a_secret_is_kept() {
    let key = format!("-----BEGIN PRIVATE KEY-----\n{}", "bWFkZSB1cA\n".repeat(60));
    for (file, text) in [("plans/SKILL.md", "No frontmatter."), ("notes/server.pem", &*key)] {
        let package = ScratchPackage::new();
        package.expand("out");
        fs::write(package.skill_file(file), text).unwrap();
        package.expand("out");
        assert_eq!(package.kept_file().metadata().unwrap().len(), 0, "{file}");
    }
}

#[test]
fn a_secret_among_the_shared_files_is_not_kept() {
    let package = ScratchPackage::new();
    let key = format!("-----BEGIN PRIVATE KEY-----\n{}", "bWFkZSB1cA\n".repeat(60));
    fs::write(package.path("server.pem"), key).unwrap();
    package.set("shared = ['server.pem']\nlints.secret-file = 'allow'");
    assert!(!package.expand("out").contains("compile_error"));
    assert_eq!(package.kept_file().metadata().unwrap().len(), 0);
}

#[test]
fn a_file_beside_the_skills_is_not_copied() {
    let package = ScratchPackage::new();
    fs::write(package.skill_file("mine.md"), "TOKEN=made-up\n".repeat(100)).unwrap();
    package.expand("out");
    let kept = String::from_utf8_lossy(&fs::read(package.kept_file()).unwrap()).into_owned();
    assert!(kept.contains("mine.md") && !kept.contains("made-up"));
}
