//! `cargo skills`: creates, checks, tests and packs Agent Skills. Each command's own arguments are
//! beside its code, in `commands`.

mod commands;
mod credentials;
mod evals;
mod findings;
mod output;
mod pack;
mod project;
mod vendor;

use std::process::ExitCode;

use clap::{ArgMatches, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::{Verdict, add, check, explain, init, list, new, remove, test, update, view};
use crate::output::{Printer, tell};

/// Create, check, test and pack Agent Skills
#[derive(Parser)]
#[command(name = "cargo-skills", bin_name = "cargo skills", version)]
#[command(after_help = "Exit status: 0 no errors, 1 errors found, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour. `auto` respects NO_COLOR and pipes
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Prepare a package: the skills folder, the dependency and the build script
    Init(init::InitArguments),
    /// Create a skill
    New(new::NewArguments),
    /// Find what is wrong with skills, and fix it
    Check(check::CheckArguments),
    /// List skills, with what each costs in estimated tokens
    List(list::ListArguments),
    /// Print what `load_skill` gives the model
    Show(view::ShowArguments),
    /// Print the catalog, the system prompt or the tool definitions
    Prompt(view::PromptArguments),
    /// Show which skills a request would reach
    Search(view::SearchArguments),
    /// Test that the right skill loads for each request in evals/
    Test(test::TestArguments),
    /// Copy skills from a git repository or a folder, and record them in skills.lock
    Add(add::AddArguments),
    /// Bring the skills in skills.lock up to date
    Update(update::UpdateArguments),
    /// Remove skills that `add` copied, and their entries in skills.lock
    Remove(remove::RemoveArguments),
    /// Write the skills as archives, a Claude Code plugin or a well-known index
    Pack(commands::pack::PackArguments),
    /// Explain a rule, or list them all
    Explain(explain::ExplainArguments),
    /// Print a completion script for `cargo-skills`
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let (cli, matches) = parse_arguments();
    match cli.color {
        ColorChoice::Auto => anstream::ColorChoice::Auto.write_global(),
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let mut out = Printer::new();
    let verdict = match cli.command {
        Command::Init(arguments) => init::run(&arguments, &mut out),
        Command::New(arguments) => new::run(&arguments, &mut out),
        Command::Check(arguments) => check::run(&arguments, &matches, &mut out),
        Command::List(arguments) => list::run(&arguments, &mut out),
        Command::Show(arguments) => view::show(&arguments, &mut out),
        Command::Prompt(arguments) => view::prompt(&arguments, &mut out),
        Command::Search(arguments) => view::search(&arguments, &mut out),
        Command::Test(arguments) => test::run(&arguments, &mut out),
        Command::Add(arguments) => add::run(&arguments, &mut out),
        Command::Update(arguments) => update::run(&arguments, &mut out),
        Command::Remove(arguments) => remove::run(&arguments, &mut out),
        Command::Pack(arguments) => commands::pack::run(&arguments, &mut out),
        Command::Explain(arguments) => explain::run(&arguments, &mut out),
        Command::Completions { shell } => {
            // For the program's own name. A script for `cargo` would replace cargo's completions.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cargo-skills", &mut script);
            out.raw(&String::from_utf8_lossy(&script));
            Ok(Verdict::Clean)
        }
    };
    match out.finish().and(verdict) {
        Ok(Verdict::Clean) => ExitCode::SUCCESS,
        Ok(Verdict::Errors) => ExitCode::from(1),
        Err(error) => {
            tell("error", &format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

/// The arguments, and the subcommand's own matches, which keep the order of its flags.
fn parse_arguments() -> (Cli, ArgMatches) {
    // Cargo passes the subcommand's name on. Run directly, the program may not be given it.
    let mut words: Vec<_> = std::env::args_os().collect();
    if words.get(1).is_some_and(|word| word == "skills") {
        words.remove(1);
    }
    let mut matches = Cli::command().get_matches_from(words);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (_, subcommand_matches) = matches.remove_subcommand().unwrap_or_default();
    (cli, subcommand_matches)
}
