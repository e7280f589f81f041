//! What the subcommand accepts. It is not derived, because its [flags](super::flag) depend on the host's.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use skills_runtime::Client;

use super::agent_name::{AgentName, is_called};
use super::flag::{Flag, raw_values};
use crate::scope::Scope;

/// The subcommands `list`, `get`, `install`, `update`, `status` and `uninstall`. Put it in a variant of the
/// program's `Subcommand` enum, and call [`run`](Self::run).
#[derive(Clone, Debug)]
pub struct SkillsCommand {
    pub(super) action: SkillsAction,
    pub(super) options: SkillsOptions,
}

#[derive(Clone, Debug)]
pub(super) enum SkillsAction {
    List,
    Get {
        name: Option<String>,
        path: Option<String>,
    },
    /// A task, with the names of the skills that it is for. No name means all of them.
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
pub(super) struct SkillsOptions {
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

/// Adds our flags, in the order of the help. By now clap has handed down the host's global flags.
fn add_flags(mut command: Command) -> Command {
    let stand_ins = stand_ins_for_taken_flags(&command);

    let agent = AGENT
        .option("NAME")
        .value_parser(AgentName)
        .action(ArgAction::Append)
        .num_args(1..)
        .value_delimiter(',')
        .help("The agents to work for, in place of those that are detected");
    command = AGENT.add_to(command, agent);

    let scope = SCOPE
        .option("SCOPE")
        .value_parser(["project", "user"])
        .help("Work in this project, or in your home directory");
    command = SCOPE.add_to(command, scope);

    let mut global = GLOBAL.switch("Short for `--scope user`");
    if !has_short_flag(&command, 'g') {
        global = global.short('g');
    }
    command = GLOBAL.add_to(command, global);

    command = DIR.add_to(command, dir_flag());

    let help = "With `install`, also point to the skills from AGENTS.md, CLAUDE.md or the like";
    command = AGENTS_MD.add_to(command, AGENTS_MD.switch(help));

    let help = "Replace edited, newer and other tools' skills, or remove edited and required ones";
    command = FORCE.add_to(command, FORCE.switch(help));

    let help = "Say what would happen, and change nothing";
    command = DRY_RUN.add_to(command, DRY_RUN.switch(help));

    let format =
        FORMAT.option("FORMAT").value_parser(["text", "json"]).help("How to print the result");
    command = FORMAT.add_to(command, format);

    command.args(stand_ins)
}

fn dir_flag() -> Arg {
    DIR.option("DIR")
        .value_parser(value_parser!(PathBuf))
        .help("Work directly in this skills directory")
}

/// `add_to` leaves out a flag whose name the `host` has taken. Two of ours come back in another form.
fn stand_ins_for_taken_flags(host: &Command) -> Vec<Arg> {
    let mut stand_ins = Vec::new();
    if DIR.host_id(host).is_some() {
        stand_ins.push(dir_flag().long(OTHER_DIR));
    }
    // The host's `--global` takes the place of ours, which had the `-g`.
    if GLOBAL.host_id(host).is_some() && !has_short_flag(host, 'g') {
        let short_global = Arg::new(SHORT_GLOBAL)
            .short('g')
            .global(true)
            .action(ArgAction::SetTrue)
            .help("Short for `--scope user`");
        stand_ins.push(short_global);
    }
    stand_ins
}

fn has_short_flag(command: &Command, letter: char) -> bool {
    command.get_arguments().any(|arg| {
        let aliases = arg.get_all_short_aliases().unwrap_or_default();
        arg.get_short() == Some(letter) || aliases.contains(&letter)
    })
}

impl FromArgMatches for SkillsCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Some((subcommand, matches)) = matches.subcommand() else {
            return Err(clap::Error::new(ErrorKind::MissingSubcommand));
        };
        let action = read_action(subcommand, matches)?;
        let dir = raw_values(matches, DIR.id).next().map(PathBuf::from);
        let works_on_disk = matches!(action, SkillsAction::Manage(..));
        if works_on_disk && dir.is_none() && DIR.is_host_flag_typed(matches) {
            return Err(conflict(&format!(
                "`--dir` does not choose a skills directory here; use `--{OTHER_DIR}`"
            )));
        }
        if works_on_disk && !AGENT.is_host_flag_at_default(matches) {
            refuse_unknown_agents(matches)?;
        }
        let options = SkillsOptions {
            scope: read_scope(matches)?,
            agents: read_agents(matches),
            agents_md: AGENTS_MD.is_on(matches),
            dir,
            // Only the user may ask to lose their edits, and not a default of the host's.
            force: FORCE.is_on(matches) && !FORCE.is_host_flag_at_default(matches),
            dry_run: DRY_RUN.is_on(matches),
            json: FORMAT.has_value(matches, "json"),
        };
        if options.agents_md && options.dir.is_some() {
            return Err(conflict("`--agents-md` needs agents and a scope, and not a directory"));
        }
        Ok(Self { action, options })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn read_action(subcommand: &str, matches: &ArgMatches) -> Result<SkillsAction, clap::Error> {
    let texts = |id| raw_values(matches, id).map(|value| value.to_string_lossy().into_owned());
    let manage = |task| SkillsAction::Manage(task, texts(NAMES).collect());
    match subcommand {
        "list" => Ok(SkillsAction::List),
        "get" => Ok(SkillsAction::Get { name: texts(NAMES).next(), path: texts(PATH).next() }),
        "install" => Ok(manage(Task::Install)),
        "update" => Ok(manage(Task::Update)),
        "status" => Ok(manage(Task::Status)),
        "uninstall" => Ok(manage(Task::Uninstall)),
        _ => Err(clap::Error::new(ErrorKind::InvalidSubcommand)),
    }
}

/// The scope that the user chose, if they did.
fn read_scope(matches: &ArgMatches) -> Result<Option<Scope>, clap::Error> {
    // The host's flags of these names may have a default, or mean something else.
    let is_chosen = |scope: &Scope| {
        SCOPE.has_value(matches, scope.name()) && !SCOPE.is_host_flag_at_default(matches)
    };
    let scope = Scope::BOTH.into_iter().find(is_chosen);
    let is_global = GLOBAL.has_value(matches, "true")
        || raw_values(matches, SHORT_GLOBAL).any(|value| value == "true");
    if !is_global {
        return Ok(scope);
    }
    if scope == Some(Scope::Project) {
        return Err(conflict("`--global` cannot be used with `--scope project`"));
    }
    Ok(Some(Scope::User))
}

fn read_agents(matches: &ArgMatches) -> Vec<Client> {
    let is_named = |client: &Client| AGENT.values(matches).any(|typed| is_called(*client, typed));
    Client::all().filter(is_named).collect()
}

/// The host's `--agent` takes any name, and to pass over one would mean every detected agent.
fn refuse_unknown_agents(matches: &ArgMatches) -> Result<(), clap::Error> {
    for typed in AGENT.values(matches) {
        if !Client::all().any(|client| is_called(client, typed)) {
            let message = format!("{typed:?} is no agent that skills can be installed for");
            return Err(clap::Error::raw(ErrorKind::InvalidValue, message));
        }
    }
    Ok(())
}

fn conflict(message: &str) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, message)
}
