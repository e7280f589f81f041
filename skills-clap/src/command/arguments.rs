//! What the subcommand accepts. It is not derived, because its [flags](super::flag) depend on the host's.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use skills_runtime::Client;

use super::agent_name::{AgentName, is_called};
use super::flag::{Flag, raw};
use crate::scope::Scope;

/// The subcommands `list`, `get`, `install`, `update`, `status` and `uninstall`. Put it in a variant of the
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
    Update,
    Status,
    Uninstall,
}

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub agents: Vec<Client>,
    pub scope: Option<Scope>,
    pub agents_md: bool,
    pub dir: Option<PathBuf>,
    pub force: bool,
    pub dry_run: bool,
    pub json: bool,
}

// Not the flags' names, which the host may use as the ids of other arguments.
const NAMES: &str = "skills_names";
const PATH: &str = "skills_path";
const AGENT: Flag = Flag { long: "agent", id: "skills_agent", pointer: "skills-agent-id" };
const SCOPE: Flag = Flag { long: "scope", id: "skills_scope", pointer: "skills-scope-id" };
const GLOBAL: Flag = Flag { long: "global", id: "skills_global", pointer: "skills-global-id" };
const SHORT_GLOBAL: &str = "skills_short_global";
const AGENTS_MD: Flag =
    Flag { long: "agents-md", id: "skills_agents_md", pointer: "skills-agents-md-id" };
const DIR: Flag = Flag { long: "dir", id: "skills_dir", pointer: "skills-dir-id" };
const FORCE: Flag = Flag { long: "force", id: "skills_force", pointer: "skills-force-id" };
const DRY_RUN: Flag = Flag { long: "dry-run", id: "skills_dry_run", pointer: "skills-dry-run-id" };
const FORMAT: Flag = Flag { long: "format", id: "skills_format", pointer: "skills-format-id" };
/// What `--dir` is called if the host has one, which is unlikely to mean a skills directory.
const OTHER_DIR: &str = "skills-dir";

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
            Command::new("update")
                .about("Update the skills that are installed, in this project and for you")
                .arg(names("Only these skills")),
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
            .defer(add_flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// By now clap has handed down the host's global flags.
fn add_flags(command: Command) -> Command {
    let option = |flag: Flag, value| flag.arg().value_name(value);
    let switch = |flag: Flag| flag.arg().action(ArgAction::SetTrue);
    let dir = option(DIR, "DIR")
        .value_parser(value_parser!(PathBuf))
        .help("Work directly in this skills directory");
    let other_dir = DIR.hosts_id(&command).map(|_| dir.clone().long(OTHER_DIR));
    let has_g = command.get_arguments().any(|arg| {
        arg.get_short() == Some('g')
            || arg.get_all_short_aliases().unwrap_or_default().contains(&'g')
    });
    let short_global = Arg::new(SHORT_GLOBAL).short('g').global(true).action(ArgAction::SetTrue);
    let needs_own_g = !has_g && GLOBAL.hosts_id(&command).is_some();
    let short_global = needs_own_g.then(|| short_global.help("Short for `--scope user`"));
    let flags = [
        (
            AGENT,
            option(AGENT, "NAME")
                .value_parser(AgentName)
                .action(ArgAction::Append)
                .num_args(1..)
                .value_delimiter(',')
                .help("The agents to work for, in place of those that are detected"),
        ),
        (
            SCOPE,
            option(SCOPE, "SCOPE")
                .value_parser(["project", "user"])
                .help("Work in this project, or in your home directory"),
        ),
        (
            GLOBAL,
            switch(GLOBAL)
                .short(if has_g { None } else { Some('g') })
                .help("Short for `--scope user`"),
        ),
        (DIR, dir),
        (
            AGENTS_MD,
            switch(AGENTS_MD).help(
                "With `install`, also point to the skills from AGENTS.md, CLAUDE.md or the like",
            ),
        ),
        (
            FORCE,
            switch(FORCE).help(
                "Replace edited, newer and other tools' skills, or remove edited and required ones",
            ),
        ),
        (DRY_RUN, switch(DRY_RUN).help("Say what would happen, and change nothing")),
        (
            FORMAT,
            option(FORMAT, "FORMAT").value_parser(["text", "json"]).help("How to print the result"),
        ),
    ];
    flags
        .into_iter()
        .fold(command, |command, (flag, arg)| flag.add(arg, command))
        .args(other_dir)
        .args(short_global)
}

impl FromArgMatches for SkillsCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (subcommand, matches) =
            matches.subcommand().ok_or_else(|| clap::Error::new(ErrorKind::MissingSubcommand))?;
        let texts = |id| raw(matches, id).map(|value| value.to_string_lossy().into_owned());
        let action = match subcommand {
            "list" => Action::List,
            "get" => Action::Get { name: texts(NAMES).next(), path: texts(PATH).next() },
            "install" => Action::Manage(Task::Install, texts(NAMES).collect()),
            "update" => Action::Manage(Task::Update, texts(NAMES).collect()),
            "status" => Action::Manage(Task::Status, texts(NAMES).collect()),
            "uninstall" => Action::Manage(Task::Uninstall, texts(NAMES).collect()),
            _ => return Err(clap::Error::new(ErrorKind::InvalidSubcommand)),
        };
        let dir = raw(matches, DIR.id).next().map(PathBuf::from);
        if matches!(action, Action::Manage(..)) && dir.is_none() && DIR.is_hosts_given(matches) {
            let message =
                format!("`--dir` does not choose a skills directory here; use `--{OTHER_DIR}`");
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
        }
        let is = |flag: Flag, text| flag.values(matches).any(|value| value == text);
        let is_on = |flag: Flag| flag.values(matches).any(|value| value != "false" && value != "0");
        let conflict = |message| Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
        // The host's flags of these names may have a default, or mean something else.
        let scope = Scope::BOTH
            .into_iter()
            .find(|scope| is(SCOPE, scope.name()) && !SCOPE.is_at_default(matches));
        let is_global =
            is(GLOBAL, "true") || raw(matches, SHORT_GLOBAL).any(|value| value == "true");
        if is_global && scope == Some(Scope::Project) {
            return conflict("`--global` cannot be used with `--scope project`");
        } else if is_on(AGENTS_MD) && dir.is_some() {
            return conflict("`--agents-md` needs agents and a scope, and not a directory");
        }
        let is_named =
            |client: &Client| AGENT.values(matches).any(|typed| is_called(*client, typed));
        let options = Options {
            agents: Client::all().filter(is_named).collect(),
            scope: if is_global { Some(Scope::User) } else { scope },
            agents_md: is_on(AGENTS_MD),
            dir,
            force: is_on(FORCE),
            dry_run: is_on(DRY_RUN),
            json: is(FORMAT, "json"),
        };
        Ok(Self { action, options })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
