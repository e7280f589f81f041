//! Runs the binary with a scratch home and project, and nothing inherited that could steer it.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

use crate::server::Server;
use crate::wire::Wire;

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for dir in ["home", "project/.git"] {
            fs::create_dir_all(sandbox.path(dir)).unwrap();
        }
        sandbox
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes a skill under `home` or `project`. `keys` is further frontmatter.
    pub fn skill(&self, place: &str, name: &str, keys: &str) {
        self.write(
            &format!("{place}/.agents/skills/{name}/SKILL.md"),
            &format!("---\nname: {name}\ndescription: The {name} skill that is kept in the {place}.\n{keys}\n---\nBody of {name} in the {place}.\n"),
        );
    }

    /// The binary, with no endpoint set.
    pub fn bare(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_agent"));
        command.env_clear().current_dir(self.path("project"));
        command.envs(
            ["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name, env::var_os(name)?))),
        );
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, self.path("home"))));
        // The tests' scripts leave their marks there.
        command.arg("--script-env=HOME");
        command.env("AGENT_CACHE_DIR", self.path("cache"));
        command
    }

    pub fn agent(&self, wire: Wire, server: &Server) -> Command {
        let mut command = self.bare();
        command.args([
            "--provider",
            wire.name(),
            "--base-url",
            &server.url,
            "--model",
            "test-model",
        ]);
        command
    }

    /// Leaves standard input open.
    pub fn start(&self, command: &mut Command) -> Child {
        let log = |name| File::create(self.path(name)).unwrap();
        command.stdin(Stdio::piped()).stdout(log("stdout")).stderr(log("stderr")).spawn().unwrap()
    }

    pub fn finish(&self, mut child: Child) -> Outcome {
        let has_ended = eventually(|| child.try_wait().unwrap().is_some());
        if !has_ended {
            child.kill().unwrap();
        }
        let read = |name| fs::read_to_string(self.path(name)).unwrap();
        let outcome = Outcome {
            code: child.wait().unwrap().code(),
            stdout: read("stdout"),
            stderr: read("stderr"),
        };
        assert!(has_ended, "the agent hung: {outcome:?}");
        outcome
    }

    pub fn run(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
        let mut child = self.start(command);
        // The agent may rightly exit without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        self.finish(child)
    }
}

impl Outcome {
    #[track_caller]
    pub fn answered(&self, text: &str) {
        assert_eq!((self.code, self.stdout.as_str()), (Some(0), text), "{}", self.stderr);
    }

    #[track_caller]
    pub fn failed(&self, code: i32, cause: &str) {
        assert_eq!(self.code, Some(code), "{self:?}");
        assert_contains(&self.stderr, cause);
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

/// Whether `condition` comes true within a time that even a busy machine should not need.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(30);
    while Instant::now() < deadline {
        if condition() {
            return true;
        }
        thread::sleep(Duration::from_millis(10));
    }
    false
}
