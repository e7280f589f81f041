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
    strict: Command,
    /// It ignores errors, and so can say which subcommand a half-typed line has reached.
    lenient: Command,
}

impl Grammar {
    pub fn new(mut command: Command) -> Self {
        command.build();
        let strict = harmless(command).no_binary_name(true).multicall(false);
        Self { lenient: lenient(strict.clone()), strict }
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

/// `command`, which is built, with nothing that ends a parse early but a word that it does not know.
fn harmless(mut command: Command) -> Command {
    if command.get_external_subcommand_value_parser().is_some() {
        command = command.external_subcommand_value_parser(Values(Vec::new()));
    }
    // Once built, `help` has subcommands like any other.
    command
        .disable_help_subcommand(true)
        .args_override_self(true)
        .mut_args(harmless_arg)
        .mut_subcommands(harmless)
}

fn harmless_arg(arg: Arg) -> Arg {
    let values = Values(arg.get_possible_values());
    let arg = match arg.get_num_args() {
        _ if !arg.get_action().takes_values() => arg.action(ArgAction::SetTrue),
        Some(count) if !arg.is_positional() => arg.num_args(0..=count.max_values()),
        _ => arg,
    };
    arg.value_parser(values)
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
