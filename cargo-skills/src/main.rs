//! `cargo skills`: creates, checks, tests and packs Agent Skills.

mod arguments;
mod commands;
mod credentials;
mod evals;
mod output;
mod pack;
mod project;
mod scaffold;
mod vendor;

use std::process::ExitCode;

use arguments::{Cli, Command};
use clap::CommandFactory;
use commands::Verdict;
use output::Printer;

fn main() -> ExitCode {
    let (cli, matches) = arguments::parse();
    cli.color.apply();
    let mut out = Printer::new();
    let verdict = match cli.command {
        Command::Init(arguments) => commands::init::run(&arguments, &mut out),
        Command::New(arguments) => commands::new::run(&arguments, &mut out),
        Command::Check(arguments) => commands::check::run(&arguments, &matches, &mut out),
        Command::List(arguments) => commands::list::run(&arguments, &mut out),
        Command::Show(arguments) => commands::show::run(&arguments, &mut out),
        Command::Prompt(arguments) => commands::prompt::run(&arguments, &mut out),
        Command::Search(arguments) => commands::search::run(&arguments, &mut out),
        Command::Test(arguments) => commands::test::run(&arguments, &mut out),
        Command::Add(arguments) => commands::add::run(&arguments, &mut out),
        Command::Update(arguments) => commands::update::run(&arguments, &mut out),
        Command::Remove(arguments) => commands::remove::run(&arguments, &mut out),
        Command::Pack(arguments) => commands::pack::run(&arguments, &mut out),
        Command::Explain(arguments) => commands::explain::run(&arguments, &mut out),
        Command::Completions { shell } => {
            Ok(commands::completions::run(shell, Cli::command(), &mut out))
        }
    };
    match out.finish().and(verdict) {
        Ok(Verdict::Clean) => ExitCode::SUCCESS,
        Ok(Verdict::Errors) => ExitCode::from(1),
        Err(error) => {
            output::tell("error", &format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
