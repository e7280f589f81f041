//! A tool in three versions. It is this test binary, started again with its own home directory.

use std::path::PathBuf;
use std::process::{self, Command, ExitCode};
use std::{env, fs};

use clap::Parser;
use skills_clap::{Program, Scope, SkillsCommand, Version};
use skills_runtime::{Skills, include_skills};
use tempfile::TempDir;

static VERSIONS: [&Skills; 3] = [&FIRST, &SECOND, &THIRD];
static FIRST: Skills = include_skills!("tests/fixtures/first");
static SECOND: Skills = include_skills!("tests/fixtures/second");
static THIRD: Skills = include_skills!("tests/fixtures/third");
const CALL: &str = "TOOL_CALL";
const START: &str = "\n-- start --\n";

#[derive(Parser)]
enum Cli {
    Skills(SkillsCommand),
    Refresh,
}

/// In a child process, this is the tool's `main`.
#[test]
fn main() {
    let Ok(call) = env::var(CALL) else {
        return <Cli as clap::CommandFactory>::command().debug_assert();
    };
    let major: usize = call[..1].parse().unwrap();
    let skills = VERSIONS[major - 1];
    let program = Program::new("tool", Version::new(major as u64, 0, 0));
    let program = match env::var("AUTHOR").as_deref() {
        Ok("user-scope") => program.with_default_scope(Scope::User),
        Ok("notes-only") => program.with_skills(["notes"]),
        Ok("typo") => program.with_skills(["nots"]),
        Ok("earlier") => program.with_earlier_installs(|folder| folder.join(".tool").exists()),
        Ok("claims-all") => program.with_earlier_installs(|_| true),
        Ok("other-tool") => Program::new("other", Version::new(1, 0, 0)),
        Ok("client") => program.__in_binary(Some("client")).with_skills(["notes"]),
        Ok("server") => program.__in_binary(Some("server")).with_skills(["extra"]),
        Ok("twin") => program.__in_binary(Some("twin")).with_skills(["notes"]),
        _ => program,
    };
    print!("{START}");
    let status = match Cli::parse_from(call.split(' ')) {
        Cli::Skills(command) => command.run(skills, program),
        Cli::Refresh => {
            skills_clap::refresh(skills, program);
            ExitCode::SUCCESS
        }
    };
    process::exit((0..3).find(|&code| ExitCode::from(code) == status).unwrap().into());
}

/// A home directory, and a git project with a subfolder to work in.
pub struct Machine(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Machine {
    pub fn with(folders: &[&str]) -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        for folder in ["home", "project/.git", "project/src"].iter().chain(folders) {
            fs::create_dir_all(machine.path(folder)).unwrap();
        }
        machine
    }

    pub fn path(&self, path: &str) -> PathBuf {
        // On macOS the temporary folder is behind a link, which the tool does not print.
        let top = self.0.path();
        if cfg!(unix) { top.canonicalize().unwrap().join(path) } else { top.join(path) }
    }

    pub fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.path(path)).ok()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    /// Runs the tool as an author of this kind has set it up. See [`main`].
    pub fn run_as(&self, author: &str, call: &str) -> Run {
        self.run_with(&[("AUTHOR", author)], call)
    }

    /// The names in a folder, sorted and with spaces between them.
    pub fn names(&self, dir: &str) -> String {
        let entries = self.path(dir).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names.join(" ")
    }

    /// `call` is the major version, and then the arguments.
    pub fn run(&self, call: &str) -> Run {
        self.run_with(&[], call)
    }

    /// The same, with these variables.
    pub fn run_with(&self, variables: &[(&str, &str)], call: &str) -> Run {
        let mut tool = Command::new(env::current_exe().unwrap());
        self.start(tool.env_clear().envs(variables.iter().copied()), call)
    }

    /// Runs the shell commands in `setup` first. They may set `WRAPPER` to a command that starts the tool.
    pub fn run_after(&self, setup: &str, call: &str) -> Run {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("{setup} exec $WRAPPER \"$0\" \"$@\"")]);
        self.start(shell.arg(env::current_exe().unwrap()).env_clear(), call)
    }

    fn start(&self, command: &mut Command, call: &str) -> Run {
        let output = command
            .args(["--exact", "tool::main", "--nocapture"])
            .env(if cfg!(windows) { "USERPROFILE" } else { "HOME" }, self.path("home"))
            .env(CALL, call)
            .current_dir(self.path("project/src"))
            .output()
            .unwrap();
        let root = self.path("").display().to_string();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| {
            let text = String::from_utf8(bytes).unwrap().replace(&root, "");
            if cfg!(windows) {
                text.replace('\\', "/").replace(&root.replace('\\', "/"), "")
            } else {
                text
            }
        });
        Run {
            status: output.status.code().unwrap_or(-1),
            out: out.split_once(START).unwrap().1.into(),
            err,
        }
    }
}
