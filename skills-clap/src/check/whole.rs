//! Asks clap about a whole command: what is missing, what is too much, and what conflicts.

use clap::error::{ContextKind, ErrorKind};

use super::grammar::{ANY_VALUE, Grammar, error_detail};
use super::mismatch::Mismatch;
use super::shell::ShellCommand;
use super::words::ParsedLine;

/// Checks a `command` in a block, once each of its words has been `parsed` without a mismatch.
pub(super) fn check(
    grammar: &mut Grammar,
    command: &ShellCommand,
    parsed: &ParsedLine,
    file: &str,
) -> Option<Mismatch> {
    let name = grammar.typed_name(&parsed.path);
    if let Some(extra) = &parsed.extra {
        let message = format!("`{name}` has no place for `{}`", &file[extra.span.clone()]);
        return Some(Mismatch::new("extra-argument", extra.span.clone(), message));
    }
    if may_be_incomplete(command, parsed) {
        return None;
    }
    let error = grammar.error_of(&parsed.accepted)?;
    let span = command.span();
    if let Some(missing) = missing_argument(&error, grammar, parsed) {
        if grammar.accepts_with_env(&parsed.accepted, &parsed.path) {
            return None;
        }
        return Some(Mismatch::new("missing-argument", span, format!("`{name}` needs {missing}")));
    }
    // A usage line has each flag that may be given, and often leaves out its value.
    let written = &file[span.clone()];
    if written.contains("[-") || written.contains("(-") {
        return None;
    }
    if is_missing_value(&error) {
        let message = format!("`{name}` needs the value in `{}`", argument_in(&error));
        return Some(Mismatch::new("missing-value", span, message));
    }
    if error.kind() == ErrorKind::ArgumentConflict {
        return Some(Mismatch::new("conflict", span, describe_conflict(&name, &error)));
    }
    None
}

/// `xargs` adds arguments, and the subcommand `help` needs none.
fn may_be_incomplete(command: &ShellCommand, parsed: &ParsedLine) -> bool {
    command.is_cut_short
        || parsed.is_partial
        || command.words.iter().any(|word| word.text == "xargs")
        || parsed.path.iter().any(|name| name == "help")
}

/// What the command needs, if `error` says that an argument or a subcommand is missing.
fn missing_argument(error: &clap::Error, grammar: &Grammar, parsed: &ParsedLine) -> Option<String> {
    match error.kind() {
        ErrorKind::MissingRequiredArgument => Some(format!("`{}`", argument_in(error))),
        ErrorKind::MissingSubcommand | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            let has_subcommands = grammar.command_at(&parsed.path).has_subcommands();
            Some(if has_subcommands { "a subcommand" } else { "an argument" }.into())
        }
        _ => None,
    }
}

fn is_missing_value(error: &clap::Error) -> bool {
    match error.kind() {
        // clap reports a missing value as an invalid one that is empty.
        ErrorKind::InvalidValue => error_detail(error, ContextKind::InvalidValue).is_empty(),
        ErrorKind::TooFewValues | ErrorKind::WrongNumberOfValues | ErrorKind::NoEquals => true,
        _ => false,
    }
}

fn describe_conflict(command_name: &str, error: &clap::Error) -> String {
    let mut argument = argument_in(error);
    if argument.is_empty() {
        argument = error_detail(error, ContextKind::InvalidSubcommand);
    }
    let other = error_detail(error, ContextKind::PriorArg);
    if other == argument {
        format!("`{command_name}` takes `{argument}` only once")
    } else if other.is_empty() {
        format!("`{command_name}` takes `{argument}` only alone")
    } else {
        format!("`{command_name}` cannot take `{argument}` together with `{other}`")
    }
}

/// The argument that `error` is about, with `…` for a placeholder.
fn argument_in(error: &clap::Error) -> String {
    error_detail(error, ContextKind::InvalidArg).replace(ANY_VALUE, "…")
}
