//! The `main.rs` of the program that `dev/bench/run tool` builds. It does the work that its first
//! argument names, once, and prints the CPU seconds of that work as its last line.

use clap::{CommandFactory, Parser};
use cpu_time::ProcessTime;
use rmcp::ServiceExt;
use skills_runtime::{Registry, Skills, Source, include_skills};

static SKILLS: Skills = include_skills!("skills");

#[derive(Parser)]
#[command(name = "tool")]
enum Cli {
    Skills(skills_clap::SkillsCommand),
    Refresh,
    Drift,
    Load { dir: String },
    Mcp,
}

fn main() {
    let cli = Cli::parse();
    let start = ProcessTime::now();
    match cli {
        Cli::Skills(command) => {
            let status = command.run(&SKILLS, skills_clap::program!());
            assert_eq!(status, std::process::ExitCode::SUCCESS);
        }
        Cli::Refresh => skills_clap::refresh(&SKILLS, skills_clap::program!()),
        Cli::Drift => skills_clap::check(&SKILLS, Cli::command()).assert_ok(),
        Cli::Load { dir } => {
            let registry = Registry::new();
            let _report = registry.load(Source::dir(dir)).unwrap();
            assert_eq!(registry.len(), SKILLS.len());
        }
        Cli::Mcp => list_over_mcp(),
    }
    println!("{}", start.elapsed().as_secs_f64());
}

/// The client is in this process too, so its time counts.
#[tokio::main(flavor = "current_thread")]
async fn list_over_mcp() {
    let (near, far) = tokio::io::duplex(1 << 16);
    let server = skills_mcp::SkillsServer::new(Registry::from(&SKILLS));
    let (_server, client) = tokio::join!(server.serve(far), ().serve(near));
    assert_eq!(client.unwrap().list_all_skills().await.unwrap().len(), SKILLS.len());
}
