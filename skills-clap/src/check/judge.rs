//! Gives one command line to clap a word at a time, so that each fault has its word.

use std::ops::Range;

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::grammar::{ANY, Grammar};
use super::placeholder::MASK;
use super::shell::Word;
use crate::reference::visible_subcommands;

/// Each word costs a parse of all those before it.
const MAX_WORDS: usize = 200;
/// The Jaro similarity above which clap, too, suggests a name.
const MIN_SIMILARITY: f64 = 0.7;

pub(super) struct Fault {
    pub rule: &'static str,
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Default)]
pub(super) struct Verdict {
    /// The subcommands that the line reaches.
    pub path: Vec<String>,
    pub faults: Vec<Fault>,
}

/// Judges the `arguments` of one command, whose spans are in `file`.
pub(super) fn judge(grammar: &mut Grammar, arguments: &[Word], file: &str) -> Verdict {
    let mut judge = Judge { grammar, line: Vec::new(), verdict: Verdict::default() };
    let mut next = Next::Sure;
    for word in arguments.iter().take(MAX_WORDS) {
        next = match next {
            Next::Lost => break,
            _ if is_remark(word, file) && judge.refusal(&word.text).is_some() => break,
            Next::MaybeValue if !word.text.starts_with('-') && !judge.enters(word) => {
                Next::MaybeSubcommand
            }
            Next::MaybeSubcommand if judge.has_subcommands() && !judge.enters(word) => break,
            _ => judge.read(word, &file[word.span.clone()]),
        };
    }
    judge.verdict
}

/// How much is known about where the next word stands.
enum Next {
    Sure,
    /// It follows an unknown flag, and may be its value.
    MaybeValue,
    /// It follows something that may have been a subcommand.
    MaybeSubcommand,
    Lost,
}

struct Judge<'a> {
    grammar: &'a mut Grammar,
    /// The words that clap has accepted.
    line: Vec<String>,
    verdict: Verdict,
}

impl Judge<'_> {
    fn read(&mut self, word: &Word, written: &str) -> Next {
        let text = word.text.as_str();
        if text.starts_with('-') && !text.contains(' ') {
            let (name, value) = text.split_once('=').unwrap_or((text, ""));
            return match name.chars().all(is_name_character) {
                // As in `--[no-]color` and `-n<COUNT>`.
                false => Next::MaybeValue,
                true if is_open(value) => self.literal(word, format!("{name}={ANY}")),
                true => self.literal(word, text.into()),
            };
        }
        if is_open(text) { self.placeholder(written) } else { self.literal(word, text.into()) }
    }

    fn placeholder(&mut self, written: &str) -> Next {
        if !self.grammar.awaits_value(&self.line) {
            let name = written.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
            if matches!(&*name, "options" | "flags" | "opts") {
                return Next::Sure;
            }
            if name.is_empty() || self.has_subcommands() || self.refusal(ANY).is_some() {
                return Next::MaybeSubcommand;
            }
        }
        self.line.push(ANY.into());
        Next::Sure
    }

    fn literal(&mut self, word: &Word, text: String) -> Next {
        let Some(error) = self.refusal(&text) else {
            self.verdict.path = self.grammar.path(&self.line, &text);
            self.line.push(text);
            return Next::Sure;
        };
        let is_flag = text.starts_with('-');
        match error.kind() {
            ErrorKind::InvalidValue => self.unknown_value(word, &text, &error),
            ErrorKind::TooManyValues => Next::Sure,
            _ if is_flag => self.unknown_flag(word, &text, &error),
            _ if is_capitals(&text) => Next::MaybeSubcommand,
            // One argument too many was no subcommand.
            _ if !self.has_subcommands() && self.command().get_positionals().next().is_some() => {
                Next::Sure
            }
            _ => self.unknown_subcommand(word),
        }
    }

    /// The error that is about `text` itself. Others say only that the line is not complete.
    fn refusal(&mut self, text: &str) -> Option<clap::Error> {
        self.grammar.error(&self.line, text).filter(|error| match error.kind() {
            ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand => true,
            ErrorKind::TooManyValues => text.starts_with("--") && text.contains('='),
            // The value may also be a default, or come from the environment.
            ErrorKind::InvalidValue => {
                let value = context(error, ContextKind::InvalidValue);
                !value.is_empty() && text.contains(&value)
            }
            _ => false,
        })
    }

    fn unknown_flag(&mut self, word: &Word, text: &str, error: &clap::Error) -> Next {
        let flag = context(error, ContextKind::InvalidArg);
        let arguments = self.command().get_arguments().filter(|arg| !arg.is_hide_set());
        let longs = arguments.filter_map(|arg| arg.get_long());
        let typed = text.split('=').next().unwrap_or_default().trim_start_matches('-');
        let near =
            nearest(typed, longs).filter(|_| typed.len() > 1).map(|long| format!("--{long}"));
        let message = format!("`{}` has no flag `{flag}`", self.name());
        self.report("unknown-flag", word, message, near, None);
        if text.contains('=') { Next::Sure } else { Next::MaybeValue }
    }

    fn unknown_subcommand(&mut self, word: &Word) -> Next {
        // `tool 1.2.0` is what `--version` prints.
        if word.text.starts_with(char::is_alphabetic)
            && word.text.chars().all(is_name_character)
            && !is_version(&word.text)
        {
            let names: Vec<_> =
                visible_subcommands(self.command()).map(Command::get_name).collect();
            let near = nearest(&word.text, names.iter().copied()).map(String::from);
            let help =
                (!names.is_empty()).then(|| format!("the subcommands are: {}", names.join(", ")));
            let message = format!("`{}` has no subcommand `{}`", self.name(), word.text);
            self.report("unknown-subcommand", word, message, near, help);
        }
        Next::Lost
    }

    fn unknown_value(&mut self, word: &Word, text: &str, error: &clap::Error) -> Next {
        let value = context(error, ContextKind::InvalidValue);
        let valid = match error.get(ContextKind::ValidValue) {
            Some(ContextValue::Strings(valid)) => valid.as_slice(),
            _ => &[],
        };
        // `--format FORMAT` is a placeholder, and `--format JSON` a mistake.
        let is_placeholder =
            is_capitals(&value) && !valid.iter().any(|known| known.eq_ignore_ascii_case(&value));
        let is_choice = value.split('/').all(|part| valid.iter().any(|known| known == part));
        if !is_placeholder && !is_choice {
            let argument = context(error, ContextKind::InvalidArg);
            let argument =
                argument.split([' ', '=']).next().unwrap_or_default().trim_end_matches('[');
            let near = nearest(&value, valid.iter().map(String::as_str)).map(String::from);
            let message = format!("`{} {argument}` has no value `{value}`", self.name());
            let help = format!("the values are: {}", valid.join(", "));
            self.report("unknown-value", word, message, near, Some(help));
        }
        if !text.starts_with('-') {
            self.line.push(ANY.into());
        }
        Next::Sure
    }

    fn report(
        &mut self,
        rule: &'static str,
        word: &Word,
        message: String,
        near: Option<String>,
        help: Option<String>,
    ) {
        let suggestion = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        self.verdict.faults.push(Fault {
            rule,
            span: word.span.clone(),
            message: message + &suggestion,
            help,
        });
    }

    /// Whether `word` would lead into a subcommand.
    fn enters(&mut self, word: &Word) -> bool {
        self.grammar.path(&self.line, &word.text).len() > self.verdict.path.len()
    }

    fn command(&self) -> &Command {
        self.grammar.command(&self.verdict.path)
    }

    fn has_subcommands(&self) -> bool {
        self.command().has_subcommands() || self.command().is_allow_external_subcommands_set()
    }

    /// The command so far, as a user types it.
    fn name(&self) -> String {
        let root = self.grammar.root();
        let path = self.verdict.path.iter().map(|name| format!(" {name}"));
        root.get_bin_name().unwrap_or(root.get_name()).to_owned() + &path.collect::<String>()
    }
}

/// Whether `word` may start an explanation, as in `tool list - lists them` or after a wide gap.
fn is_remark(word: &Word, file: &str) -> bool {
    let before = &file[..word.span.start];
    let is_after_gap = before.ends_with("  ") && !before.trim_end_matches(' ').ends_with('\n');
    word.text == "-" || (is_after_gap && !word.text.starts_with('-'))
}

/// Whether the shell or the reader has to fill in some of `text`.
fn is_open(text: &str) -> bool {
    text.contains([MASK, '$', '`', '*', '…', '<', '{']) || text.contains("...")
}

fn is_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

fn is_version(text: &str) -> bool {
    text.strip_prefix('v').is_some_and(|number| {
        number.starts_with(|c: char| c.is_ascii_digit()) && number.contains('.')
    })
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | ':' | '.')
}

fn context(error: &clap::Error, kind: ContextKind) -> String {
    error.get(kind).map(ContextValue::to_string).unwrap_or_default()
}

fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored =
        names.map(|name| (strsim::jaro(&typed.to_lowercase(), &name.to_lowercase()), name));
    scored
        .filter(|(score, _)| *score > MIN_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}
