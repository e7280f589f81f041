//! A package beside a repository of skills.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Folder, Run, skill_md};

/// The package `app`, beside the repository `source`.
pub struct World(pub Folder);

impl World {
    pub fn new() -> Self {
        let world = Self(Folder::new());
        let notes = skill_md("notes", "license: MIT\n", "First read `../rules/SKILL.md`.\n");
        world.0.package("app", "app", "").write("source/skills/notes/SKILL.md", notes);
        world
            .0
            .write("source/skills/notes/run.sh", "#!/bin/sh\necho one\n")
            .write("source/skills/notes/old.md", "Old.\n");
        world.0.write(
            "source/skills/rules/SKILL.md",
            "---\nname: rules\ndescription: States the rules. Use always.\n---\nBe kind.\n",
        );
        world.git("init --initial-branch main");
        world.commit();
        world
    }

    pub fn git(&self, arguments: &str) -> String {
        let mut git = self.0.program("git");
        git.args(["-C", "source", "-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let run = Run::of(git.args(arguments.split(' ')).env("GIT_CONFIG_GLOBAL", "/dev/null"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        run.stdout.trim().into()
    }

    pub fn commit(&self) -> String {
        self.git("add --all");
        self.git("commit --message change");
        self.git("rev-parse HEAD")
    }

    /// `URL` in `arguments` and in the output stands for that of the repository.
    pub fn run(&self, arguments: &str) -> Run {
        let url = format!("file://{}", self.0.path("source").display());
        let mut command = self.0.command(&arguments.replace("URL", &url));
        let run = Run::of(
            command
                .current_dir(self.0.path("app"))
                .env("GIT_CONFIG_GLOBAL", self.0.path("gitconfig"))
                .env("no_proxy", "127.0.0.1"),
        );
        Run { stdout: run.stdout.replace(&url, "URL"), ..run }
    }

    pub fn lock(&self) -> Value {
        serde_json::from_str(&self.0.read("app/skills.lock")).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        let before = self.0.tree();
        let run = self.run(arguments);
        let said = run.stdout + &run.stderr;
        assert!(
            run.status > 0 && said.contains(cause) && self.0.tree() == before,
            "{arguments}: {said}"
        );
    }
}

/// Serves the files in `dir` on loopback, as a host that knows nothing of git would.
pub fn serve_files(dir: PathBuf) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = request[0].split([' ', '?']).nth(1).unwrap().trim_start_matches('/');
            let (status, body) = match std::fs::read(dir.join(path)) {
                Ok(body) => (200, body),
                Err(_) => (404, Vec::new()),
            };
            let head = format!(
                "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    address
}
