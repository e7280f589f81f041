//! What the subcommand accepts. It is not derived, because its flags depend on those of the host,
//! which is the program that has this subcommand.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValue, Str, TypedValueParser};
use clap::error::ErrorKind;
use clap::parser::{RawValues, ValueSource};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Id, value_parser};
use skills_core::{escape, suggest};
use skills_runtime::__private::alias;
use skills_runtime::Client;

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
/// How many agents are suggested for an unknown one.
const MAX_NEAR: usize = 3;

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
    // `add_to` leaves out a flag whose name the host has taken. Two of ours come back in another form.
    let mut stand_ins = Vec::new();

    let agent = AGENT
        .option("NAME", "The agents to work for, in place of those that are detected")
        .value_parser(AgentParser)
        .action(ArgAction::Append)
        .num_args(1..)
        .value_delimiter(',');
    command = AGENT.add_to(command, agent);

    let scope = SCOPE.option("SCOPE", "Work in this project, or in your home directory");
    command = SCOPE.add_to(command, scope.value_parser(["project", "user"]));

    let mut global = GLOBAL.switch("Short for `--scope user`");
    if !has_short_flag(&command, 'g') {
        global = global.short('g');
        if GLOBAL.host_id(&command).is_some() {
            stand_ins.push(global.clone().id(SHORT_GLOBAL).long(None));
        }
    }
    command = GLOBAL.add_to(command, global);

    let dir = DIR.option("DIR", "Work directly in this skills directory");
    let dir = dir.value_parser(value_parser!(PathBuf));
    if DIR.host_id(&command).is_some() {
        stand_ins.insert(0, dir.clone().long(OTHER_DIR));
    }
    command = DIR.add_to(command, dir);

    let help = "With `install`, also point to the skills from AGENTS.md, CLAUDE.md or the like";
    command = AGENTS_MD.add_to(command, AGENTS_MD.switch(help));

    let help = "Replace edited, newer and other tools' skills, or remove edited and required ones";
    command = FORCE.add_to(command, FORCE.switch(help));

    let help = "Say what would happen, and change nothing";
    command = DRY_RUN.add_to(command, DRY_RUN.switch(help));

    let format = FORMAT.option("FORMAT", "How to print the result");
    command = FORMAT.add_to(command, format.value_parser(["text", "json"]));

    command.args(stand_ins)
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
        let works_on_disk = matches!(action, Action::Manage(..));
        if works_on_disk && dir.is_none() && DIR.is_host_flag_typed(matches) {
            return Err(conflict(&format!(
                "`--dir` does not choose a skills directory here; use `--{OTHER_DIR}`"
            )));
        }
        let is_agent_checked = works_on_disk && !AGENT.is_host_flag_at_default(matches);
        let agents = read_agents(matches, is_agent_checked)?;
        let options = Options {
            scope: read_scope(matches)?,
            agents,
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

fn read_action(subcommand: &str, matches: &ArgMatches) -> Result<Action, clap::Error> {
    let texts = |id| raw_values(matches, id).map(|value| value.to_string_lossy().into_owned());
    let manage = |task| Action::Manage(task, texts(NAMES).collect());
    match subcommand {
        "list" => Ok(Action::List),
        "get" => Ok(Action::Get { name: texts(NAMES).next(), path: texts(PATH).next() }),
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

/// The agents of `--agent`, each once and in the table's order.
fn read_agents(matches: &ArgMatches, refuses_unknown: bool) -> Result<Vec<Client>, clap::Error> {
    let mut named = Vec::new();
    for typed in AGENT.values(matches) {
        match client_called(typed) {
            Some(client) => named.push(client),
            // The host's `--agent` takes any name, and to pass over one would mean every detected agent.
            None if refuses_unknown => {
                let message = format!("{typed:?} is no agent that skills can be installed for");
                return Err(clap::Error::raw(ErrorKind::InvalidValue, message));
            }
            None => {}
        }
    }
    Ok(Client::all().filter(|client| named.contains(client)).collect())
}

fn conflict(message: &str) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, message)
}

/// A flag that gives way to the host's global flag of the same name. clap would panic at two.
#[derive(Clone, Copy)]
struct Flag {
    long: &'static str,
    id: &'static str,
    /// The name of a hidden option whose default is the id of the host's flag. Values are found by
    /// id, and nothing else passes from the `Command` to the code that reads them.
    pointer: &'static str,
}

impl Flag {
    /// Our own flag, as one that takes a value.
    fn option(self, value_name: &'static str, help: &'static str) -> Arg {
        Arg::new(self.id).long(self.long).global(true).value_name(value_name).help(help)
    }

    /// Our own flag, as one that takes no value.
    fn switch(self, help: &'static str) -> Arg {
        Arg::new(self.id).long(self.long).global(true).action(ArgAction::SetTrue).help(help)
    }

    /// The id of the host's flag of this name, if it has one.
    fn host_id(self, command: &Command) -> Option<Id> {
        let has_name = |arg: &&Arg| {
            let aliases = arg.get_all_aliases().unwrap_or_default();
            arg.get_long() == Some(self.long) || aliases.contains(&self.long)
        };
        command.get_arguments().find(has_name).map(|arg| arg.get_id().clone())
    }

    /// Adds our `own` flag to `command`, or a pointer to the host's if the name is taken.
    fn add_to(self, command: Command, own: Arg) -> Command {
        let Some(host_id) = self.host_id(&command) else { return command.arg(own) };
        let pointer = Arg::new(self.pointer)
            .long(self.pointer)
            .global(true)
            .hide(true)
            .default_value(Str::from(host_id));
        command.arg(pointer)
    }

    /// The values of whichever flag has the name.
    fn values(self, matches: &ArgMatches) -> impl Iterator<Item = &OsStr> {
        raw_values(matches, self.id_in_use(matches))
    }

    fn has_value(self, matches: &ArgMatches, wanted: &str) -> bool {
        self.values(matches).any(|value| value == wanted)
    }

    /// Whether a switch is on. The host's may be a counter or take a value, and may come from a variable.
    fn is_on(self, matches: &ArgMatches) -> bool {
        const NO: [&str; 8] = ["", "0", "false", "n", "no", "none", "off", "never"];
        if let Ok(Some(&is_on)) = matches.try_get_one::<bool>(self.id_in_use(matches)) {
            return is_on;
        }
        let is_typed_without_value =
            self.is_host_flag_typed(matches) && self.values(matches).count() == 0;
        is_typed_without_value
            || self.values(matches).any(|value| !NO.iter().any(|no| value.eq_ignore_ascii_case(no)))
    }

    fn id_in_use(self, matches: &ArgMatches) -> &str {
        self.pointed_at(matches).unwrap_or(self.id)
    }

    fn is_host_flag_typed(self, matches: &ArgMatches) -> bool {
        self.host_value_source(matches) == Some(ValueSource::CommandLine)
    }

    fn is_host_flag_at_default(self, matches: &ArgMatches) -> bool {
        self.host_value_source(matches) == Some(ValueSource::DefaultValue)
    }

    fn host_value_source(self, matches: &ArgMatches) -> Option<ValueSource> {
        matches.value_source(self.pointed_at(matches)?)
    }

    /// The id of the host's flag, if that has taken the place of ours.
    fn pointed_at(self, matches: &ArgMatches) -> Option<&str> {
        raw_values(matches, self.pointer).next()?.to_str()
    }
}

/// The values of `id`. There are none if the subcommand has no such argument.
fn raw_values<'a>(matches: &'a ArgMatches, id: &str) -> RawValues<'a> {
    matches.try_get_raw(id).ok().flatten().unwrap_or_default()
}

fn client_called(typed: &OsStr) -> Option<Client> {
    let is_typed = |name: &str| typed.eq_ignore_ascii_case(name);
    Client::all().find(|&client| is_typed(client.name()) || alias(client).is_some_and(is_typed))
}

/// Parses `--agent`. For an unknown name it gives the near ones, where clap's own parser would list them all.
#[derive(Clone)]
struct AgentParser;

impl TypedValueParser for AgentParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        _: Option<&Arg>,
        typed: &OsStr,
    ) -> Result<String, clap::Error> {
        if let Some(client) = client_called(typed) {
            return Ok(client.name().into());
        }
        let typed = typed.to_string_lossy();
        let names = Client::all().map(Client::name).chain(Client::all().filter_map(alias));
        let near = suggest::nearest(&typed, names, MAX_NEAR).join("`, `");
        let message = format!(
            "there is no agent `{}`; the nearest are `{near}`, and `--help` lists them all\n",
            escape::terminal_line(&typed)
        );
        Err(clap::Error::raw(ErrorKind::InvalidValue, message).with_cmd(command))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let value = |client: Client| PossibleValue::new(client.name()).aliases(alias(client));
        Some(Box::new(Client::all().map(value)))
    }
}
