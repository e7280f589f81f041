//! Ships a skill with a command-line tool.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::SKILLS;

#[derive(Parser)]
enum Cli {
    List,
    Skills(skills_clap::SkillsCommand),
}

pub fn run() -> ExitCode {
    let program = skills_clap::program!()
        .with_default_scope(skills_clap::Scope::User)
        .with_skills(["notes"])
        .with_picker()
        .with_earlier_installs(|folder| folder.join(".my-tool").exists());
    match Cli::parse() {
        Cli::Skills(command) => command.run(&SKILLS, program),
        Cli::List => {
            skills_clap::refresh(&SKILLS, program);
            ExitCode::SUCCESS
        }
    }
}

pub fn test() {
    let report = skills_clap::check(SKILLS, Cli::command());
    report.assert_ok();
    println!("{}", report.unmentioned().join(", "));
    skills_clap::reference(Cli::command()).assert_fresh("skills/tool/references/cli.md");
}

pub fn test_other_files() {
    skills_clap::Check::new(Cli::command())
        .with_files(["skills", "README.md"])
        .with_name("t")
        .with_external(["plugin"])
        .with_blocks("json", |text| serde_json::from_str::<Vec<String>>(text))
        .run()
        .assert_ok();
}
