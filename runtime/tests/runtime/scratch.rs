//! Throwaway cargo projects. They share one target directory, so each needs a name of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{skill_md, write};

pub const BUILD_SCRIPT: &str =
    "//! Watches.\nfn main() {\n    println!(\"cargo::rerun-if-changed=skills\");\n}\n";

/// Prints every skill, and each of its files.
pub const MAIN: &str = r#"
static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();
fn main() {
    for skill in &SKILLS {
        println!("{} {:?} {}", skill.name(), skill.body(), skill.skill_md().len());
        for file in skill.resources() {
            let bytes = file.read().unwrap();
            assert_eq!(bytes.len() as u64, file.size());
            println!("{} {} {:?}", file.path(), bytes.len(), String::from_utf8_lossy(&bytes[..bytes.len().min(8)]));
        }
    }
}
"#;

pub struct Project(TempDir);

pub struct Run {
    pub ok: bool,
    pub stdout: String,
    pub stderr: String,
}

/// A manifest that depends on the runtime as `alias`.
pub fn manifest(name: &str, alias: &str, rest: &str) -> String {
    let runtime = env!("CARGO_MANIFEST_DIR");
    format!(
        "[package]\nname = '{name}'\nedition = '2021'\n[dependencies]\n\
         {alias} = {{ package = 'skills-runtime', path = '{runtime}', features = ['compress'] }}\n{rest}"
    )
}

pub fn target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch")
}

impl Project {
    pub fn empty() -> Self {
        let project = Self(tempfile::Builder::new().prefix("a project ").tempdir().unwrap());
        project.write("Cargo.lock", include_str!("../../../Cargo.lock"));
        project
    }

    /// A binary with a build script and the skill `notes`.
    pub fn new(name: &str) -> Self {
        let project = Self::empty();
        project.settings(name, "").write("build.rs", BUILD_SCRIPT).write("src/main.rs", MAIN);
        project.write("skills/notes/SKILL.md", skill_md("notes", "First.\n"));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        write(self.0.path(), path, contents);
        self
    }

    pub fn settings(&self, name: &str, table: &str) -> &Self {
        self.write(
            "Cargo.toml",
            manifest(name, "skills-runtime", &format!("[package.metadata.skills]\n{table}")),
        )
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        let mut cargo = Command::new(env!("CARGO"));
        for name in ["OUT_DIR", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_TERM_QUIET"] {
            cargo.env_remove(name);
        }
        cargo
            .env("CARGO_TARGET_DIR", target_dir())
            .env("CARGO_TERM_COLOR", "never")
            .env("CARGO_PROFILE_DEV_DEBUG", "0");
        let output = cargo.args(arguments.split(' ')).current_dir(self.0.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            ok: output.status.success(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs cargo, which must succeed.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Run {
        let run = self.cargo(arguments);
        assert!(run.ok, "{}{}", run.stdout, run.stderr);
        run
    }
}
