//! The command line. Each command's own arguments are beside its code.

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::commands::{
    add, check, explain, init, list, new, pack, prompt, remove, search, show, test, update,
};

/// Create, check, test and pack Agent Skills
#[derive(Parser)]
#[command(name = "cargo-skills", bin_name = "cargo skills", version)]
#[command(after_help = "Exit status: 0 no errors, 1 errors found, 2 could not run.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour. `auto` respects NO_COLOR and pipes
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: Color,
}

#[derive(Subcommand)]
pub enum Command {
    /// Prepare a package: the skills folder, the dependency and the build script
    Init(init::InitArguments),
    /// Create a skill
    New(new::NewArguments),
    /// Find what is wrong with skills, and fix it
    Check(check::CheckArguments),
    /// List skills, with what each costs in estimated tokens
    List(list::ListArguments),
    /// Print what `load_skill` gives the model
    Show(show::ShowArguments),
    /// Print the catalog, the system prompt or the tool definitions
    Prompt(prompt::PromptArguments),
    /// Show which skills a request would reach
    Search(search::SearchArguments),
    /// Test that the right skill loads for each request in evals/
    Test(test::TestArguments),
    /// Copy skills from a git repository or a folder, and record them in skills.lock
    Add(add::AddArguments),
    /// Bring the skills in skills.lock up to date
    Update(update::UpdateArguments),
    /// Remove skills that `add` copied, and their entries in skills.lock
    Remove(remove::RemoveArguments),
    /// Write the skills as archives, a Claude Code plugin or a well-known index
    Pack(pack::PackArguments),
    /// Explain a rule, or list them all
    Explain(explain::ExplainArguments),
    /// Print a completion script for `cargo-skills`
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

impl Color {
    pub fn apply(self) {
        let choice = match self {
            Self::Auto => anstream::ColorChoice::Auto,
            Self::Always => anstream::ColorChoice::Always,
            Self::Never => anstream::ColorChoice::Never,
        };
        choice.write_global();
    }
}

/// The arguments, and the subcommand's own matches, which keep the order of its flags.
pub fn parse() -> (Cli, ArgMatches) {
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
