//! What the subcommand accepts.
//!
//! It is not derived, because clap panics if two flags have one name, and the host may have a
//! global `--format` or `--force` of its own.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use skills_runtime::Client;

/// The subcommands `list`, `get`, `install`, `status` and `uninstall`. Put it in a variant of the
/// program's `Subcommand` enum, and call [`run`](Self::run).
#[derive(Clone, Debug)]
pub struct SkillsCommand {
    pub(super) action: Action,
    pub(super) options: Options,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    List,
    Get { name: Option<String>, path: Option<String> },
    Manage(Task, Vec<String>),
}

/// What to do in each skills directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    Install,
    Status,
    Uninstall,
}

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub agents: Vec<Client>,
    pub for_user: bool,
    pub dir: Option<PathBuf>,
    pub force: bool,
    pub dry_run: bool,
    pub json: bool,
}

// Not the flags' names, which the host may use as the ids of other arguments.
const NAMES: &str = "skills_names";
const PATH: &str = "skills_path";
const AGENT: &str = "skills_agent";
const SCOPE: &str = "skills_scope";
const DIR: &str = "skills_dir";
const FORCE: &str = "skills_force";
const DRY_RUN: &str = "skills_dry_run";
const FORMAT: &str = "skills_format";

impl Args for SkillsCommand {
    fn augment_args(command: Command) -> Command {
        let name = Arg::new(NAMES).value_name("NAME");
        let names = |help| name.clone().action(ArgAction::Append).help(help);
        let subcommands = [
            Command::new("list").about("List the skills in this program"),
            Command::new("get")
                .about("Print a skill, or one of its files, without installing it")
                .args([
                    name.clone().help("The skill, if there are several"),
                    Arg::new(PATH)
                        .value_name("PATH")
                        .help("A file of the skill, in place of its SKILL.md"),
                ]),
            Command::new("install")
                .about("Install or update the skills for your coding agents")
                .arg(names("Only these skills, and those that they require")),
            Command::new("status")
                .about("Compare what is installed with the skills in this program")
                .arg(names("Only these skills")),
            Command::new("uninstall")
                .about("Remove the skills that this program installed")
                .arg(names("Only these skills")),
        ];
        command
            .subcommands(subcommands)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .defer(add_free_flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// Adds the flags whose names are free. By now clap has handed down the host's global flags.
fn add_free_flags(command: Command) -> Command {
    let option = |id, long, value| Arg::new(id).long(long).value_name(value);
    let switch = |id, long| Arg::new(id).long(long).action(ArgAction::SetTrue);
    let flags = [
        option(AGENT, "agent", "NAME")
            .value_parser(PossibleValuesParser::new(Client::all().map(Client::name)))
            .action(ArgAction::Append)
            .num_args(1..)
            .value_delimiter(',')
            .help("The agents to work for, in place of those that are detected"),
        option(SCOPE, "scope", "SCOPE")
            .value_parser(["project", "user"])
            .help("Work in this project, which is the default, or in your home directory"),
        option(DIR, "dir", "DIR")
            .value_parser(value_parser!(PathBuf))
            .help("Work directly in this skills directory"),
        switch(FORCE, "force").help("Replace or remove edited, newer and other tools' skills"),
        switch(DRY_RUN, "dry-run").help("Say what would happen, and change nothing"),
        option(FORMAT, "format", "FORMAT")
            .value_parser(["text", "json"])
            .help("How to print the result"),
    ];
    flags.into_iter().fold(command, |command, flag| {
        let is_taken = command.get_arguments().any(|own| {
            let mut names = own.get_all_aliases().into_iter().flatten().chain(own.get_long());
            names.any(|name| Some(name) == flag.get_long())
        });
        if is_taken { command } else { command.arg(flag.global(true)) }
    })
}

impl FromArgMatches for SkillsCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (subcommand, matches) =
            matches.subcommand().ok_or_else(|| clap::Error::new(ErrorKind::MissingSubcommand))?;
        let values = |id| matches.try_get_raw(id).ok().flatten().into_iter().flatten();
        let texts = |id| values(id).map(|value| value.to_string_lossy().into_owned());
        let is = |ids: &[&'static str], text| {
            ids.iter().flat_map(|id| values(id)).any(|value| value == text)
        };
        let action = match subcommand {
            "list" => Action::List,
            "get" => Action::Get { name: texts(NAMES).next(), path: texts(PATH).next() },
            "install" => Action::Manage(Task::Install, texts(NAMES).collect()),
            "status" => Action::Manage(Task::Status, texts(NAMES).collect()),
            "uninstall" => Action::Manage(Task::Uninstall, texts(NAMES).collect()),
            _ => return Err(clap::Error::new(ErrorKind::InvalidSubcommand)),
        };
        // Where the host has taken a flag's name, its own flag stands in.
        let options = Options {
            agents: Client::all().filter(|client| is(&[AGENT, "agent"], client.name())).collect(),
            for_user: is(&[SCOPE, "scope"], "user"),
            dir: values(DIR).next().map(PathBuf::from),
            force: is(&[FORCE, "force"], "true"),
            dry_run: is(&[DRY_RUN, "dry_run", "dry-run"], "true"),
            json: is(&[FORMAT, "format"], "json"),
        };
        Ok(Self { action, options })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
