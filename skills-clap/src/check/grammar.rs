//! Asks clap about a command line, through a copy of the `Command` that runs none of its parsers.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command};

/// A value that every argument accepts.
pub(super) const ANY: &str = "\u{1}";
/// A value that every option refuses, which shows that one was waiting for it.
const PROBE: &str = "\u{2}";

pub(super) struct Grammar {
    /// It stops only at a word that it does not know.
    strict: Command,
    /// It refuses all that the program does, apart from values.
    exact: Command,
    /// It ignores errors, and so can say which subcommand a half-typed line has reached.
    lenient: Command,
    /// Each flag that can come from the environment, as a word that gives it, with the path of its command.
    with_variables: Vec<(Vec<String>, String)>,
    other_names: Vec<String>,
    /// The only external subcommands that are meant, if the author has said.
    external: Option<Vec<String>>,
}

impl Grammar {
    pub fn new(
        mut command: Command,
        other_names: Vec<String>,
        external: Option<Vec<String>>,
    ) -> Self {
        command.build();
        let mut with_variables = Vec::new();
        find_variables(&command, &mut Vec::new(), &mut with_variables);
        let exact = harmless(command).no_binary_name(true).multicall(false);
        let strict = patient(exact.clone());
        Self {
            lenient: lenient(strict.clone()),
            strict,
            exact,
            with_variables,
            other_names,
            external,
        }
    }

    /// What users may type to run the program.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let own = self.strict.get_bin_name().into_iter().chain([self.strict.get_name()]);
        own.chain(self.other_names.iter().map(String::as_str))
    }

    /// The command at `path`, as a user types it.
    pub fn typed(&self, path: &[String]) -> String {
        let words = self.names().take(1).chain(path.iter().map(String::as_str));
        words.collect::<Vec<_>>().join(" ")
    }

    /// Whether `path` ends in an external subcommand that is not meant.
    pub fn is_unknown_external(&self, path: &[String]) -> bool {
        let (Some(meant), Some((name, above))) = (&self.external, path.split_last()) else {
            return false;
        };
        self.command(above).find_subcommand(name).is_none()
            && !meant.contains(name)
            && !meant.contains(&path.join(" "))
    }

    /// Whether `line`, which reaches `path`, is whole if the reader has set one variable, or all.
    pub fn is_whole_with_variables(&mut self, line: &[String], path: &[String]) -> bool {
        let own = self.with_variables.iter().filter(|(command, _)| command == path);
        let words: Vec<_> = own.map(|(_, word)| word.clone()).collect();
        let mut additions = words.chunks(1).chain([&words[..]]);
        additions.any(|added| self.error_of_whole(&[line, added].concat()).is_none())
    }

    /// What the program would say to the whole `line`.
    pub fn error_of_whole(&mut self, line: &[String]) -> Option<clap::Error> {
        self.exact.try_get_matches_from_mut(line).err()
    }

    pub fn root(&self) -> &Command {
        &self.strict
    }

    /// The subcommand at `path`, or the last one on the way that is not external.
    pub fn command(&self, path: &[String]) -> &Command {
        path.iter()
            .fold(&self.strict, |command, name| command.find_subcommand(name).unwrap_or(command))
    }

    /// What clap says when `word` follows `line`.
    pub fn error(&mut self, line: &[String], word: &str) -> Option<clap::Error> {
        self.strict.try_get_matches_from_mut(line.iter().map(String::as_str).chain([word])).err()
    }

    /// Whether the next word would be the value of an option.
    pub fn awaits_value(&mut self, line: &[String]) -> bool {
        self.error(line, PROBE).is_some_and(|error| error.kind() == ErrorKind::ValueValidation)
    }

    /// The names of the subcommands that are reached when `word` follows `line`.
    pub fn path(&mut self, line: &[String], word: &str) -> Vec<String> {
        let words = line.iter().map(String::as_str).chain([word]);
        let matches = self.lenient.try_get_matches_from_mut(words).unwrap_or_default();
        let chain = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
        chain.map(|(name, _)| name.into()).collect()
    }
}

fn find_variables(
    command: &Command,
    path: &mut Vec<String>,
    found: &mut Vec<(Vec<String>, String)>,
) {
    for arg in command.get_arguments().filter(|arg| arg.get_env().is_some()) {
        let word = match arg.get_long() {
            Some(long) if arg.get_action().takes_values() => format!("--{long}={ANY}"),
            Some(long) => format!("--{long}"),
            None => ANY.into(),
        };
        found.push((path.clone(), word));
    }
    for sub in command.get_subcommands() {
        path.push(sub.get_name().into());
        find_variables(sub, path, found);
        path.pop();
    }
}

/// `command`, which is built, with none of its own parsers.
fn harmless(mut command: Command) -> Command {
    if command.get_external_subcommand_value_parser().is_some() {
        command = command.external_subcommand_value_parser(Values(Vec::new()));
    }
    // Once built, `help` has subcommands like any other.
    command.disable_help_subcommand(true).mut_args(harmless_arg).mut_subcommands(harmless)
}

fn harmless_arg(arg: Arg) -> Arg {
    // The reader may have set the variable. The test's own environment must not count.
    let arg = if arg.get_env().is_some() { arg.required(false).env(None) } else { arg };
    if matches!(arg.get_action(), ArgAction::Count) {
        return arg.value_parser(clap::value_parser!(u8));
    }
    let values = Values(arg.get_possible_values());
    arg.value_parser(values)
}

/// `command`, with nothing that ends a parse early but a word that it does not know.
fn patient(command: Command) -> Command {
    command.args_override_self(true).mut_args(patient_arg).mut_subcommands(patient)
}

fn patient_arg(arg: Arg) -> Arg {
    match arg.get_num_args() {
        _ if !arg.get_action().takes_values() => {
            arg.action(ArgAction::SetTrue).value_parser(Values(Vec::new()))
        }
        Some(count) if !arg.is_positional() => arg.num_args(0..=count.max_values()),
        _ => arg,
    }
}

fn lenient(command: Command) -> Command {
    command.ignore_errors(true).mut_subcommands(lenient)
}

/// Accepts the enumerated values of an argument, or anything if it has none.
#[derive(Clone)]
struct Values(Vec<PossibleValue>);

impl TypedValueParser for Values {
    type Value = ();

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<(), clap::Error> {
        if value == PROBE && arg.is_some_and(|arg| !arg.is_positional()) {
            return Err(clap::Error::new(ErrorKind::ValueValidation));
        }
        // clap's parsers of `yes`, `no` and the like ignore case without saying so.
        let is_boolean = |known: &PossibleValue| known.is_hide_set() && known.matches("yes", false);
        let ignores_case = self.0.iter().any(is_boolean);
        let is_known =
            |known: &PossibleValue| known.matches(&value.to_string_lossy(), ignores_case);
        if self.0.is_empty() || value == ANY || value == PROBE || self.0.iter().any(is_known) {
            return Ok(());
        }
        PossibleValuesParser::new(self.0.clone()).parse_ref(command, arg, value).map(drop)
    }
}
