use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const DESCRIPTION: &str =
    "Turns meeting notes into action items. Use when the user shares notes.";

pub const BUILD_SCRIPT: &str = "fn main() { println!(\"cargo::rerun-if-changed=skills\"); }\n";

pub fn skill_md(name: &str, extra: &str, body: &str) -> String {
    // No two may be alike, or `similar-description` would find them.
    let own = format!("Does the chores that belong to {name}.");
    let description = if name.eq_ignore_ascii_case("notes") { DESCRIPTION } else { &own };
    format!("---\nname: {name}\ndescription: {description}\n{extra}---\n{body}")
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch")
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A cargo package. `rest` follows the keys of `[package]`.
    pub fn package(&self, dir: &str, name: &str, rest: &str) -> &Self {
        self.write(
            &format!("{dir}/Cargo.toml"),
            format!(
                "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n{rest}"
            ),
        );
        self.write(&format!("{dir}/src/main.rs"), "fn main() {}\n")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    pub fn skill(&self, dir: &str) -> &Self {
        self.write(
            &format!("{dir}/SKILL.md"),
            skill_md(dir.rsplit('/').next().unwrap(), "", "Be brief.\n"),
        )
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Every file, by its path.
    pub fn tree(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        let mut pending = vec![self.path("")];
        while let Some(path) = pending.pop() {
            match path.read_dir() {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => drop(files.insert(path.clone(), fs::read(path).unwrap())),
            }
        }
        files
    }

    /// `program`, in this folder, with none of the caller's settings.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for name in [
            "NO_COLOR",
            "CLICOLOR",
            "CLICOLOR_FORCE",
            "GITHUB_ACTIONS",
            "OUT_DIR",
            "CARGO_TARGET_DIR",
            "RUSTFLAGS",
            "CARGO_TERM_COLOR",
        ] {
            command.env_remove(name);
        }
        command.current_dir(self.0.path());
        command
    }

    /// `cargo skills` with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_cargo-skills"));
        command.arg("skills").args(arguments.split(' '));
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The same, with the target directory that [`cargo`](Self::cargo) builds in.
    pub fn run_after_build(&self, arguments: &str) -> Run {
        Run::of(self.command(arguments).env("CARGO_TARGET_DIR", target_dir()))
    }

    /// The exit status of `check`, and then each finding as `severity:rule`.
    #[track_caller]
    pub fn check(&self, arguments: &str) -> String {
        let run = self.run(format!("check --format json {arguments}").trim());
        let findings = run.json()["diagnostics"].as_array().unwrap().clone();
        let names = findings
            .iter()
            .map(|found| format!(" {}:{}", found["severity"], found["rule"]).replace('"', ""));
        format!("{}{}", run.status, names.collect::<String>())
    }

    /// The program that [`cargo`](Self::cargo) built for the package called `name`.
    pub fn built(name: &str) -> PathBuf {
        target_dir().join("debug").join(name)
    }

    /// Runs cargo itself, with this workspace's lock file and a shared target directory.
    pub fn cargo(&self, arguments: &str) -> Run {
        fs::copy(repository().join("Cargo.lock"), self.path("Cargo.lock")).unwrap();
        let mut cargo = self.program(env!("CARGO"));
        cargo.env("CARGO_TARGET_DIR", target_dir());
        Run::of(cargo.env("CARGO_PROFILE_DEV_DEBUG", "0").args(arguments.split(' ')))
    }
}
