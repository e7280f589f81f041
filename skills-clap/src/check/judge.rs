//! Gives one command line to clap a word at a time, so that each fault has its word.

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::fault::{Fault, nearest};
use super::grammar::{ANY, Grammar};
use super::placeholder::{MASK, stands_for_several};
use super::shell::Word;
use crate::reference::visible_subcommands;

/// Each word costs a parse of all those before it.
const MAX_WORDS: usize = 200;

#[derive(Clone, Default)]
pub(super) struct Reading {
    /// The words that clap has accepted.
    pub line: Vec<String>,
    /// The subcommands that they reach.
    pub path: Vec<String>,
    /// The same for each alternative, as in `list|show`.
    pub other_paths: Vec<Vec<String>>,
    /// The first word that the command has no place for.
    pub extra: Option<Word>,
    /// Whether `line` may lack something that the text stands for.
    pub is_partial: bool,
}

/// Judges the `arguments` of one command, whose spans are in `file`.
pub(super) fn judge(
    grammar: &mut Grammar,
    arguments: &[Word],
    file: &str,
) -> (Reading, Vec<Fault>) {
    let reading = Reading { is_partial: arguments.len() > MAX_WORDS, ..Reading::default() };
    let mut judge = Judge { grammar, reading, faults: Vec::new() };
    let mut next = Next::Sure;
    for (position, word) in arguments.iter().enumerate().take(MAX_WORDS) {
        let may_be_remark = is_remark(word, file);
        // Lined-up arguments are no remark, but a sentence is, even if its first word would fit.
        let is_sentence = may_be_remark
            && word.text.starts_with(char::is_uppercase)
            && arguments.len() > position + 2;
        judge.reading.is_partial |=
            may_be_remark && !word.text.contains(char::is_alphanumeric) && word.text != "-";
        next = match next {
            Next::Lost => break,
            _ if is_sentence || (may_be_remark && judge.refusal(&word.text).is_some()) => {
                Next::Lost
            }
            Next::MaybeValue if !word.text.starts_with('-') && !judge.enters(word) => {
                Next::MaybeSubcommand
            }
            Next::MaybeSubcommand if judge.has_subcommands() && !judge.enters(word) => Next::Lost,
            _ => judge.read(word, &file[word.span.clone()]),
        };
        judge.reading.is_partial |= !matches!(next, Next::Sure);
    }
    (judge.reading, judge.faults)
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
    reading: Reading,
    faults: Vec<Fault>,
}

impl Judge<'_> {
    fn read(&mut self, word: &Word, written: &str) -> Next {
        let text = word.text.as_str();
        if let Some(choices) = alternatives(word, written) {
            // Without brackets it may be a pipe after all, and the next words another program's.
            if !text.contains(MASK) {
                self.try_each(&choices);
                return Next::Lost;
            }
            // In `<…>` and `[…]`, words that are all unknown describe an argument.
            if written.starts_with(['{', '('])
                || choices.iter().any(|choice| self.refusal(&choice.text).is_none())
            {
                self.try_each(&choices);
            }
        }
        if text.starts_with('-') && !text.contains(' ') {
            let (name, value) = text.split_once('=').unwrap_or((text, ""));
            return match name.chars().all(is_name_character) {
                // As in `--[no-]color` and `-n<COUNT>`.
                false => Next::MaybeValue,
                true if is_open(value) => self.literal(word, format!("{name}={ANY}")),
                true => self.literal(word, text.into()),
            };
        }
        if is_open(text) {
            self.placeholder(word, written)
        } else {
            self.literal(word, text.into())
        }
    }

    fn try_each(&mut self, choices: &[Word]) {
        for choice in choices {
            let before = self.reading.clone();
            self.literal(choice, choice.text.clone());
            let reached = std::mem::replace(&mut self.reading, before).path;
            self.reading.other_paths.push(reached);
        }
    }

    fn placeholder(&mut self, word: &Word, written: &str) -> Next {
        let is_several = stands_for_several(written);
        self.reading.is_partial |= is_several;
        if !self.grammar.awaits_value(&self.reading.line) {
            let name = written.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
            if matches!(&*name, "options" | "flags" | "opts") {
                return Next::Sure;
            } else if name.is_empty() || self.has_subcommands() {
                return Next::MaybeSubcommand;
            } else if self.refusal(ANY).is_some() {
                // A variable may hold a flag.
                if !is_several && !written.starts_with(['$', '`']) {
                    self.note_extra(word);
                }
                return Next::MaybeSubcommand;
            }
        }
        self.reading.line.push(ANY.into());
        Next::Sure
    }

    fn literal(&mut self, word: &Word, text: String) -> Next {
        let Some(error) = self.refusal(&text) else {
            let path = self.grammar.path(&self.reading.line, &text);
            if self.grammar.is_unknown_external(&path) && !is_capitals(&text) {
                return self.unknown_subcommand(word);
            }
            self.reading.path = path;
            self.reading.line.push(text);
            return Next::Sure;
        };
        match error.kind() {
            ErrorKind::InvalidValue => self.unknown_value(word, &text, &error),
            ErrorKind::TooManyValues => self.note_extra(word),
            _ if text.starts_with('-') => self.unknown_flag(word, &text, &error),
            _ if self.has_subcommands() && is_capitals(&text) => Next::MaybeSubcommand,
            _ if self.has_subcommands() => self.unknown_subcommand(word),
            _ if self.command().get_positionals().next().is_some() || !may_be_subcommand(&text) => {
                self.note_extra(word)
            }
            _ => self.unknown_subcommand(word),
        }
    }

    fn note_extra(&mut self, word: &Word) -> Next {
        // `tool 1.2.0` is what `--version` prints.
        if self.reading.line.is_empty() && is_version(&word.text) {
            return Next::Lost;
        }
        self.reading.extra.get_or_insert(word.clone());
        Next::Sure
    }

    /// The error that is about `text` itself. Others say only that the line is not complete.
    fn refusal(&mut self, text: &str) -> Option<clap::Error> {
        self.grammar.error(&self.reading.line, text).filter(|error| match error.kind() {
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
        if !may_be_subcommand(&word.text) {
            self.note_extra(word);
            return Next::Lost;
        }
        let names: Vec<_> = visible_subcommands(self.command()).map(Command::get_name).collect();
        let near = nearest(&word.text, names.iter().copied()).map(String::from);
        let help =
            (!names.is_empty()).then(|| format!("the subcommands are: {}", names.join(", ")));
        let message = format!("`{}` has no subcommand `{}`", self.name(), word.text);
        self.report("unknown-subcommand", word, message, near, help);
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
        self.reading.line.push(match text.split_once('=') {
            Some((flag, _)) if flag.starts_with('-') => format!("{flag}={ANY}"),
            _ if text.starts_with('-') => text.replacen(&value, ANY, 1),
            _ => ANY.into(),
        });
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
        self.faults
            .push(Fault { help, ..Fault::new(rule, word.span.clone(), message).suggesting(near) });
    }

    /// Whether `word` would lead into a subcommand.
    fn enters(&mut self, word: &Word) -> bool {
        self.grammar.path(&self.reading.line, &word.text).len() > self.reading.path.len()
    }

    fn command(&self) -> &Command {
        self.grammar.command(&self.reading.path)
    }

    fn has_subcommands(&self) -> bool {
        self.command().has_subcommands() || self.command().is_allow_external_subcommands_set()
    }

    /// The command so far, as a user types it.
    fn name(&self) -> String {
        self.grammar.typed(&self.reading.path)
    }
}

/// Each name in `a|b`, `{a|b}`, `[a|b]`, `(a|b)` or `<a|b>`.
fn alternatives(word: &Word, written: &str) -> Option<Vec<Word>> {
    let inner = written.trim_start_matches(['{', '[', '(', '<']);
    let mut start = word.span.end - inner.len();
    let mut choices = Vec::new();
    for part in inner.trim_end_matches(['}', ']', ')', '>']).split('|') {
        let name = part.trim_matches([' ', '\\']);
        let name_start = start + part.find(name)?;
        start += part.len() + 1;
        if name.is_empty() || !name.chars().all(is_name_character) {
            return None;
        } else if !is_open(name) {
            choices.push(Word { text: name.into(), span: name_start..name_start + name.len() });
        }
    }
    inner.contains('|').then_some(choices)
}

/// Whether `word` may start an explanation, as in `tool list - lists them` or after a wide gap.
fn is_remark(word: &Word, file: &str) -> bool {
    let before = &file[..word.span.start];
    let is_after_gap = before.ends_with("  ") && !before.trim_end_matches(' ').ends_with('\n');
    matches!(&*word.text, "-" | "–" | "—" | "→" | "=" | "/" | "//" | "or")
        || (is_after_gap && !word.text.starts_with('-'))
}

/// Whether the shell or the reader has to fill in some of `text`.
fn is_open(text: &str) -> bool {
    text.contains([MASK, '$', '`', '*', '…', '<', '{']) || text.contains("...")
}

fn is_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

fn may_be_subcommand(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(is_name_character)
        && !is_version(text)
        && !is_capitals(text)
}

fn is_version(text: &str) -> bool {
    let number = text.strip_prefix('v').unwrap_or(text);
    number.starts_with(|c: char| c.is_ascii_digit()) && number.contains('.')
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | ':' | '.')
}

pub(super) fn context(error: &clap::Error, kind: ContextKind) -> String {
    error.get(kind).map(ContextValue::to_string).unwrap_or_default()
}
