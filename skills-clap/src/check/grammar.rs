//! Asks clap about a command line, through copies of the `Command` that run none of its parsers.
//!
//! A `line` is the words after the program's name. A `path` is the names of the subcommands that
//! lead to a command, such as `["remote", "add"]`.

use std::collections::HashMap;
use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, Command};

/// A value that every argument accepts.
pub(super) const ANY_VALUE: &str = "\u{1}";
/// A value that every option refuses, which shows that an option was waiting for it.
const REFUSED_VALUE: &str = "\u{2}";

pub(super) struct Grammar {
    /// This copy refuses all that the program does, apart from what its value parsers refuse.
    for_whole_lines: Command,
    /// This copy stops only at a word that it does not know.
    for_words: Command,
    /// This copy ignores errors, and so can say which subcommand a half-typed line has reached.
    for_paths: Command,
    /// By the path of a command, a word that gives each argument which has an environment variable.
    env_words: HashMap<Vec<String>, Vec<String>>,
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
        let mut env_words = HashMap::new();
        for (path, inner) in all_commands(&command) {
            let with_env = inner.get_arguments().filter(|arg| arg.get_env().is_some());
            env_words.insert(path, with_env.map(word_that_gives).collect());
        }
        let for_whole_lines = without_own_parsers(command).no_binary_name(true).multicall(false);
        let for_words = stopping_only_at_unknown_words(for_whole_lines.clone());
        let for_paths = ignoring_errors(for_words.clone());
        Self { for_whole_lines, for_words, for_paths, env_words, other_names, external }
    }

    /// What users may type to run the program.
    pub fn program_names(&self) -> impl Iterator<Item = &str> {
        let own = self.root().get_bin_name().into_iter().chain([self.root().get_name()]);
        own.chain(self.other_names.iter().map(String::as_str))
    }

    pub fn is_program_name(&self, word: &str) -> bool {
        self.program_names().any(|name| name == word)
    }

    /// The command at `path`, as a user types it.
    pub fn typed_name(&self, path: &[String]) -> String {
        let mut words = vec![self.root().get_bin_name().unwrap_or(self.root().get_name())];
        words.extend(path.iter().map(String::as_str));
        words.join(" ")
    }

    pub fn root(&self) -> &Command {
        &self.for_words
    }

    /// The subcommand at `path`, or the last one on the way that is not external.
    pub fn command_at(&self, path: &[String]) -> &Command {
        let mut command = self.root();
        for name in path {
            command = command.find_subcommand(name).unwrap_or(command);
        }
        command
    }

    /// Whether `path` ends in an external subcommand that the author has not listed.
    pub fn is_unknown_external(&self, path: &[String]) -> bool {
        let Some(listed) = &self.external else { return false };
        let Some((name, parent)) = path.split_last() else { return false };
        let is_external = self.command_at(parent).find_subcommand(name).is_none();
        is_external && !listed.contains(name) && !listed.contains(&path.join(" "))
    }

    /// Whether clap accepts `line`, which reaches `path`, once the reader has set one of that
    /// command's environment variables, or all of them.
    pub fn accepts_with_env(&mut self, line: &[String], path: &[String]) -> bool {
        let words = self.env_words.get(path).cloned().unwrap_or_default();
        let mut accepts_with = |added: &[String]| self.error_of(&[line, added].concat()).is_none();
        words.chunks(1).any(&mut accepts_with) || accepts_with(&words)
    }

    /// What the program would say to the whole `line`.
    pub fn error_of(&mut self, line: &[String]) -> Option<clap::Error> {
        self.for_whole_lines.try_get_matches_from_mut(line).err()
    }

    /// What clap says when `word` follows `line`.
    pub fn error_after(&mut self, line: &[String], word: &str) -> Option<clap::Error> {
        let words = line.iter().map(String::as_str).chain([word]);
        self.for_words.try_get_matches_from_mut(words).err()
    }

    /// Whether the word that follows `line` would be the value of an option.
    pub fn awaits_value(&mut self, line: &[String]) -> bool {
        let error = self.error_after(line, REFUSED_VALUE);
        error.is_some_and(|error| error.kind() == ErrorKind::ValueValidation)
    }

    /// The path that is reached when `word` follows `line`.
    pub fn path_after(&mut self, line: &[String], word: &str) -> Vec<String> {
        let words = line.iter().map(String::as_str).chain([word]);
        let mut matches = &self.for_paths.try_get_matches_from_mut(words).unwrap_or_default();
        let mut path = Vec::new();
        while let Some((name, inner)) = matches.subcommand() {
            path.push(name.into());
            matches = inner;
        }
        path
    }
}

/// One detail of clap's `error`, such as the argument that it is about. It is empty if there is none.
pub(super) fn error_detail(error: &clap::Error, kind: ContextKind) -> String {
    error.get(kind).map(ContextValue::to_string).unwrap_or_default()
}

/// `root` and its subcommands at any depth, each with its path.
pub(super) fn all_commands(root: &Command) -> Vec<(Vec<String>, &Command)> {
    let mut all = vec![(Vec::new(), root)];
    for subcommand in root.get_subcommands() {
        for (mut path, inner) in all_commands(subcommand) {
            path.insert(0, subcommand.get_name().into());
            all.push((path, inner));
        }
    }
    all
}

fn word_that_gives(arg: &clap::Arg) -> String {
    let flag = match (arg.get_long(), arg.get_short()) {
        (Some(long), _) => format!("--{long}"),
        (None, Some(short)) => format!("-{short}"),
        (None, None) => return ANY_VALUE.into(),
    };
    if arg.get_action().takes_values() { format!("{flag}={ANY_VALUE}") } else { flag }
}

/// Replaces each value parser of `command`, which is built, since one could do anything.
fn without_own_parsers(mut command: Command) -> Command {
    if command.get_external_subcommand_value_parser().is_some() {
        command = command.external_subcommand_value_parser(StandInParser::default());
    }
    // Once built, `help` has subcommands like any other.
    command
        .disable_help_subcommand(true)
        .mut_args(without_own_parser)
        .mut_subcommands(without_own_parsers)
}

fn without_own_parser(mut arg: Arg) -> Arg {
    if arg.get_env().is_some() {
        // The reader may have set the variable. The test's own environment must not count.
        arg = arg.required(false).env(None);
    }
    if matches!(arg.get_action(), ArgAction::Count) {
        return arg.value_parser(clap::value_parser!(u8));
    }
    let values = arg.get_possible_values();
    arg.value_parser(StandInParser { values })
}

/// Keeps a repeated flag, a missing value or `--help` from ending a parse early.
fn stopping_only_at_unknown_words(command: Command) -> Command {
    command
        .args_override_self(true)
        .mut_args(never_stopping)
        .mut_subcommands(stopping_only_at_unknown_words)
}

fn never_stopping(arg: Arg) -> Arg {
    if !arg.get_action().takes_values() {
        return arg.action(ArgAction::SetTrue).value_parser(StandInParser::default());
    }
    match arg.get_num_args() {
        Some(count) if !arg.is_positional() => arg.num_args(0..=count.max_values()),
        _ => arg,
    }
}

fn ignoring_errors(command: Command) -> Command {
    command.ignore_errors(true).mut_subcommands(ignoring_errors)
}

/// Accepts the enumerated values of an argument, or anything if it has none.
#[derive(Clone, Default)]
struct StandInParser {
    values: Vec<PossibleValue>,
}

impl StandInParser {
    fn accepts(&self, value: &OsStr) -> bool {
        if self.values.is_empty() || value == ANY_VALUE || value == REFUSED_VALUE {
            return true;
        }
        // clap's parsers of `yes`, `no` and the like ignore case without saying so.
        let is_boolean = |known: &PossibleValue| known.is_hide_set() && known.matches("yes", false);
        let ignores_case = self.values.iter().any(is_boolean);
        let value = value.to_string_lossy();
        self.values.iter().any(|known| known.matches(&value, ignores_case))
    }
}

impl TypedValueParser for StandInParser {
    type Value = ();

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<(), clap::Error> {
        let is_option = arg.is_some_and(|arg| !arg.is_positional());
        if is_option && value == REFUSED_VALUE {
            return Err(clap::Error::new(ErrorKind::ValueValidation));
        }
        if self.accepts(value) {
            return Ok(());
        }
        // clap's own parser honours `ignore_case`, and its error lists the values.
        PossibleValuesParser::new(self.values.clone()).parse_ref(command, arg, value).map(drop)
    }
}
