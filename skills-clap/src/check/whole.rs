//! Asks clap about a whole command: what is missing, what is too much, and what conflicts.

use clap::error::{ContextKind, ErrorKind};

use super::fault::Fault;
use super::grammar::{ANY, Grammar};
use super::judge::{Reading, context};
use super::shell::CommandLine;

/// The fault of a `command` in a block, each of whose words is known.
pub(super) fn judge(
    grammar: &mut Grammar,
    command: &CommandLine,
    reading: &Reading,
    file: &str,
) -> Option<Fault> {
    let name = grammar.typed(&reading.path);
    if let Some(extra) = &reading.extra {
        let message = format!("`{name}` has no place for `{}`", &file[extra.span.clone()]);
        return Some(Fault::new("extra-argument", extra.span.clone(), message));
    }
    // `xargs` adds arguments, and the subcommand `help` needs none.
    let gets_more = command.is_cut || command.words.iter().any(|word| word.text == "xargs");
    if gets_more || reading.is_partial || reading.path.iter().any(|name| name == "help") {
        return None;
    }
    let error = grammar.error_of_whole(&reading.line)?;
    let span = command.words.first()?.span.start..command.words.last()?.span.end;
    // A usage line has each flag that may be given, and often leaves out its value.
    let is_usage = file[span.clone()].contains("[-") || file[span.clone()].contains("(-");
    let argument = context(&error, ContextKind::InvalidArg).replace(ANY, "…");
    let (rule, message) = match error.kind() {
        ErrorKind::MissingRequiredArgument => {
            ("missing-argument", format!("`{name}` needs `{argument}`"))
        }
        ErrorKind::MissingSubcommand | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            let needs = if grammar.command(&reading.path).has_subcommands() {
                "a subcommand"
            } else {
                "an argument"
            };
            ("missing-argument", format!("`{name}` needs {needs}"))
        }
        _ if is_usage => return None,
        ErrorKind::InvalidValue if !context(&error, ContextKind::InvalidValue).is_empty() => {
            return None;
        }
        ErrorKind::InvalidValue
        | ErrorKind::TooFewValues
        | ErrorKind::WrongNumberOfValues
        | ErrorKind::NoEquals => {
            ("missing-value", format!("`{name}` needs the value in `{argument}`"))
        }
        ErrorKind::ArgumentConflict => ("conflict", conflict(&name, &argument, &error)),
        _ => return None,
    };
    if rule == "missing-argument" && grammar.is_whole_with_variables(&reading.line, &reading.path) {
        return None;
    }
    Some(Fault::new(rule, span, message))
}

fn conflict(name: &str, argument: &str, error: &clap::Error) -> String {
    let other = context(error, ContextKind::PriorArg);
    let argument = if argument.is_empty() {
        &context(error, ContextKind::InvalidSubcommand)
    } else {
        argument
    };
    if other == argument {
        format!("`{name}` takes `{argument}` only once")
    } else if other.is_empty() {
        format!("`{name}` takes `{argument}` only alone")
    } else {
        format!("`{name}` cannot take `{argument}` together with `{other}`")
    }
}
