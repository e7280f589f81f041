//! Checks one command line. clap gets it a word at a time, so that each mismatch points at its word,
//! and then as a whole.

use std::mem;

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::grammar::{ANY_VALUE, Grammar, error_detail};
use super::report::Mismatch;
use super::shell::{ShellCommand, Word};
use super::spelling::{
    MASK, has_only_name_characters, has_placeholder, is_in_capitals, is_version, may_be_subcommand,
    stands_for_several,
};
use crate::reference::visible_subcommands;

/// Each word costs a parse of all those before it.
const MAX_WORDS: usize = 200;

/// What clap has made of a command line so far.
#[derive(Clone, Default)]
pub(super) struct ParsedLine {
    /// The words that clap has accepted.
    accepted: Vec<String>,
    /// The subcommands that those words reach.
    pub path: Vec<String>,
    /// The subcommands that each alternative reaches, as in `list|show`.
    pub alternative_paths: Vec<Vec<String>>,
    /// The first word that the command has no place for.
    extra: Option<Word>,
    /// Whether `accepted` may lack something that the text stands for.
    is_partial: bool,
}

/// Checks the `arguments` of one command, whose spans are in `file`.
pub(super) fn check_words(
    grammar: &mut Grammar,
    arguments: &[Word],
    file: &str,
) -> (ParsedLine, Vec<Mismatch>) {
    let parsed = ParsedLine { is_partial: arguments.len() > MAX_WORDS, ..ParsedLine::default() };
    let mut checker = WordChecker { grammar, file, parsed, mismatches: Vec::new() };
    let mut next = NextWord::Check;
    for (index, word) in arguments.iter().enumerate().take(MAX_WORDS) {
        let words_after = arguments.len() - index - 1;
        next = checker.step(next, word, words_after);
        if next != NextWord::Check {
            checker.parsed.is_partial = true;
        }
        if next == NextWord::Stop {
            break;
        }
    }
    (checker.parsed, checker.mismatches)
}

/// How to treat the next word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NextWord {
    /// Its place in the command is certain.
    Check,
    /// It follows an unknown flag, and may be that flag's value.
    AfterUnknownFlag,
    /// It follows a word that was passed over, which may have been a subcommand or a value.
    Uncertain,
    /// Nothing can be said about the rest of the line.
    Stop,
}

struct WordChecker<'a> {
    grammar: &'a mut Grammar,
    file: &'a str,
    parsed: ParsedLine,
    mismatches: Vec<Mismatch>,
}

impl<'a> WordChecker<'a> {
    /// Checks `word`, unless the words before it have left too much doubt about what it is.
    fn step(&mut self, treatment: NextWord, word: &Word, words_after: usize) -> NextWord {
        if may_start_remark(word, self.file) {
            if self.is_surely_remark(word, words_after) {
                return NextWord::Stop;
            }
            // It fits as an argument. Yet a sign such as `→` is unlikely to be one.
            self.parsed.is_partial |= is_sign(&word.text);
        }
        match treatment {
            NextWord::AfterUnknownFlag if self.may_be_flag_value(word) => NextWord::Uncertain,
            NextWord::Uncertain if self.may_be_of_unknown_subcommand(word) => NextWord::Stop,
            _ => self.check_word(word),
        }
    }

    /// A word after a dash or a wide gap is a remark if it starts a sentence, or if clap refuses it.
    fn is_surely_remark(&mut self, word: &Word, words_after: usize) -> bool {
        let is_sentence = word.text.starts_with(char::is_uppercase) && words_after >= 2;
        is_sentence || self.refusal(&word.text).is_some()
    }

    fn may_be_flag_value(&mut self, word: &Word) -> bool {
        !word.text.starts_with('-') && !self.enters_subcommand(word)
    }

    /// In `tool <COMMAND> --all`, nobody can say whose flag `--all` is.
    fn may_be_of_unknown_subcommand(&mut self, word: &Word) -> bool {
        self.has_subcommands() && !self.enters_subcommand(word)
    }

    fn check_word(&mut self, word: &Word) -> NextWord {
        let text = word.text.as_str();
        let written = self.written(word);
        if let Some(choices) = alternatives(word, written) {
            // In `text`, brackets and all that is in them are masked, as any placeholder is.
            let has_brackets = text.contains(MASK);
            if !has_brackets {
                self.check_alternatives(&choices);
                // It may be a pipe after all, and the next words another program's.
                return NextWord::Stop;
            }
            // The word is then checked below too, as the placeholder that takes its place in the line.
            if self.are_meant_literally(&choices, written) {
                self.check_alternatives(&choices);
            }
        }
        if text.starts_with('-') && !text.contains(' ') {
            self.check_flag(word)
        } else if has_placeholder(text) {
            self.check_placeholder(word)
        } else {
            self.check_literal(word, text)
        }
    }

    /// In `<…>` and `[…]`, choices that are all unknown only describe an argument, as in `<file|url>`.
    fn are_meant_literally(&mut self, choices: &[Word], written: &str) -> bool {
        written.starts_with(['{', '('])
            || choices.iter().any(|choice| self.refusal(&choice.text).is_none())
    }

    /// Checks each of `choices` in the same place, and takes none of them into the line.
    fn check_alternatives(&mut self, choices: &[Word]) {
        for choice in choices {
            let before = self.parsed.clone();
            self.check_literal(choice, &choice.text);
            let after = mem::replace(&mut self.parsed, before);
            self.parsed.alternative_paths.push(after.path);
        }
    }

    fn check_flag(&mut self, word: &Word) -> NextWord {
        let (name, value) = word.text.split_once('=').unwrap_or((&word.text, ""));
        if !has_only_name_characters(name) {
            // `--[no-]color` and `-n<COUNT>` are not spelled as they would be typed.
            NextWord::AfterUnknownFlag
        } else if has_placeholder(value) {
            self.check_literal(word, &format!("{name}={ANY_VALUE}"))
        } else {
            self.check_literal(word, &word.text)
        }
    }

    fn check_placeholder(&mut self, word: &Word) -> NextWord {
        let written = self.written(word);
        let is_several = stands_for_several(written);
        self.parsed.is_partial |= is_several;
        if self.grammar.awaits_value(&self.parsed.accepted) {
            return self.accept(ANY_VALUE);
        }
        let name = written.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        let stands_for_flags = matches!(name.as_str(), "options" | "flags" | "opts");
        if stands_for_flags {
            return NextWord::Check;
        }
        // `...` and `$1` may stand for anything, and a named one for a subcommand.
        let is_unnamed = name.is_empty();
        if is_unnamed || self.has_subcommands() {
            return NextWord::Uncertain;
        }
        if self.refusal(ANY_VALUE).is_none() {
            return self.accept(ANY_VALUE);
        }
        // The command takes no value here, but what the shell fills in may be a flag.
        let may_be_flag = is_several || written.starts_with(['$', '`']);
        if !may_be_flag {
            self.note_extra(word);
        }
        NextWord::Uncertain
    }

    /// Gives clap `text` for `word`. The two differ if a flag's value is a placeholder.
    fn check_literal(&mut self, word: &Word, text: &str) -> NextWord {
        if let Some(error) = self.refusal(text) {
            return self.explain_refusal(word, text, &error);
        }
        let path = self.grammar.path_after(&self.parsed.accepted, text);
        if self.grammar.is_unknown_external(&path) && !is_in_capitals(text) {
            return self.report_unknown_subcommand(word);
        }
        self.parsed.path = path;
        self.accept(text)
    }

    fn accept(&mut self, text: &str) -> NextWord {
        self.parsed.accepted.push(text.into());
        NextWord::Check
    }

    /// Decides what kind of mistake `word` is, now that clap has refused its `text`.
    fn explain_refusal(&mut self, word: &Word, text: &str, error: &clap::Error) -> NextWord {
        match error.kind() {
            ErrorKind::InvalidValue => return self.report_unknown_value(word, text, error),
            ErrorKind::TooManyValues => return self.note_extra(word),
            _ => {}
        }
        if text.starts_with('-') {
            return self.report_unknown_flag(word, text, error);
        }
        if self.has_subcommands() {
            if is_in_capitals(text) {
                return NextWord::Uncertain;
            }
            return self.report_unknown_subcommand(word);
        }
        let has_positionals = self.command().get_positionals().next().is_some();
        // After a command that takes no value at all, a plain word was meant as a subcommand.
        if !has_positionals && may_be_subcommand(text) {
            return self.report_unknown_subcommand(word);
        }
        self.note_extra(word)
    }

    /// An extra word is only noted, since it is a mistake in a block but not in a sentence.
    fn note_extra(&mut self, word: &Word) -> NextWord {
        // `tool 1.2.0` is what `--version` prints.
        if self.parsed.accepted.is_empty() && is_version(&word.text) {
            return NextWord::Stop;
        }
        self.parsed.extra.get_or_insert(word.clone());
        NextWord::Check
    }

    fn report_unknown_flag(&mut self, word: &Word, text: &str, error: &clap::Error) -> NextWord {
        let flag = error_detail(error, ContextKind::InvalidArg);
        let message = format!("`{}` has no flag `{flag}`", self.command_name());
        let mut mismatch = Mismatch::new("unknown-flag", word.span.clone(), message);
        let typed = text.split('=').next().unwrap_or_default().trim_start_matches('-');
        if typed.len() > 1 {
            let visible = self.command().get_arguments().filter(|arg| !arg.is_hide_set());
            mismatch.suggest("--", typed, visible.filter_map(|arg| arg.get_long()));
        }
        self.mismatches.push(mismatch);
        if text.contains('=') { NextWord::Check } else { NextWord::AfterUnknownFlag }
    }

    fn report_unknown_subcommand(&mut self, word: &Word) -> NextWord {
        if !may_be_subcommand(&word.text) {
            self.note_extra(word);
            return NextWord::Stop;
        }
        let message = format!("`{}` has no subcommand `{}`", self.command_name(), word.text);
        let mut mismatch = Mismatch::new("unknown-subcommand", word.span.clone(), message);
        let names: Vec<_> = visible_subcommands(self.command()).map(Command::get_name).collect();
        mismatch.suggest("", &word.text, names.iter().copied());
        if !names.is_empty() {
            mismatch.help = Some(format!("the subcommands are: {}", names.join(", ")));
        }
        self.mismatches.push(mismatch);
        NextWord::Stop
    }

    /// The line goes on as if the value had been right.
    fn report_unknown_value(&mut self, word: &Word, text: &str, error: &clap::Error) -> NextWord {
        let value = error_detail(error, ContextKind::InvalidValue);
        let valid = match error.get(ContextKind::ValidValue) {
            Some(ContextValue::Strings(valid)) => valid.as_slice(),
            _ => &[],
        };
        if !stands_for_valid_value(&value, valid) {
            let argument = argument_name(error);
            let message = format!("`{} {argument}` has no value `{value}`", self.command_name());
            let mut mismatch = Mismatch::new("unknown-value", word.span.clone(), message);
            mismatch.suggest("", &value, valid.iter().map(String::as_str));
            mismatch.help = Some(format!("the values are: {}", valid.join(", ")));
            self.mismatches.push(mismatch);
        }
        self.accept(&with_any_value(text, &value))
    }

    /// The error that is about `text` itself. Other errors say only that the line is not complete.
    fn refusal(&mut self, text: &str) -> Option<clap::Error> {
        let error = self.grammar.error_after(&self.parsed.accepted, text)?;
        let is_about_text = match error.kind() {
            ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand => true,
            ErrorKind::TooManyValues => text.starts_with("--") && text.contains('='),
            // The value may also be a default, or come from the environment.
            ErrorKind::InvalidValue => {
                let value = error_detail(&error, ContextKind::InvalidValue);
                !value.is_empty() && text.contains(&value)
            }
            _ => false,
        };
        is_about_text.then_some(error)
    }

    fn enters_subcommand(&mut self, word: &Word) -> bool {
        self.grammar.path_after(&self.parsed.accepted, &word.text).len() > self.parsed.path.len()
    }

    /// `word` as the file has it, with its quotes and placeholders.
    fn written(&self, word: &Word) -> &'a str {
        &self.file[word.span.clone()]
    }

    /// The command that the line has reached.
    fn command(&self) -> &Command {
        self.grammar.command_at(&self.parsed.path)
    }

    fn command_name(&self) -> String {
        self.grammar.typed_name(&self.parsed.path)
    }

    fn has_subcommands(&self) -> bool {
        self.command().has_subcommands() || self.command().is_allow_external_subcommands_set()
    }
}

/// Each name in `a|b`, `{a|b}`, `[a|b]`, `(a|b)` or `<a|b>`, if `word` is `written` in such a form.
fn alternatives(word: &Word, written: &str) -> Option<Vec<Word>> {
    if !written.contains('|') {
        return None;
    }
    let after_bracket = written.trim_start_matches(['{', '[', '(', '<']);
    let inside = after_bracket.trim_end_matches(['}', ']', ')', '>']);
    let opening_length = written.len() - after_bracket.len();
    let mut part_start = word.span.start + opening_length;
    let mut choices = Vec::new();
    for part in inside.split('|') {
        let name = part.trim_matches([' ', '\\']);
        if name.is_empty() || !has_only_name_characters(name) {
            return None;
        }
        // As in `a|b|...`.
        let stands_for_more = has_placeholder(name);
        if !stands_for_more {
            let start = part_start + part.find(name)?;
            choices.push(Word { text: name.into(), span: start..start + name.len() });
        }
        part_start += part.len() + 1;
    }
    Some(choices)
}

/// Whether `word` may start an explanation, as in `tool list - lists them` or after a wide gap.
fn may_start_remark(word: &Word, file: &str) -> bool {
    if matches!(word.text.as_str(), "-" | "–" | "—" | "→" | "=" | "/" | "//" | "or") {
        return true;
    }
    let before = &file[..word.span.start];
    let is_after_gap = before.ends_with("  ") && !before.trim_end_matches(' ').ends_with('\n');
    is_after_gap && !word.text.starts_with('-')
}

/// A lone `-` is none, since it means standard input.
fn is_sign(text: &str) -> bool {
    !text.contains(char::is_alphanumeric) && text != "-"
}

/// `--format FORMAT` and `--format json/text` stand for a valid value. `--format JSON` is a mistake.
fn stands_for_valid_value(value: &str, valid: &[String]) -> bool {
    let has_wrong_case = valid.iter().any(|known| known.eq_ignore_ascii_case(value));
    let is_placeholder = is_in_capitals(value) && !has_wrong_case;
    let lists_valid_values = value.split('/').all(|part| valid.iter().any(|known| known == part));
    is_placeholder || lists_valid_values
}

/// The argument that `error` is about: `--format` for clap's `--format <FORMAT>` or `--format[=<F>]`.
fn argument_name(error: &clap::Error) -> String {
    let usage = error_detail(error, ContextKind::InvalidArg);
    usage.split([' ', '=']).next().unwrap_or_default().trim_end_matches('[').into()
}

/// `text`, which is `value`, `--flag=value` or `-fvalue`, with a value that clap accepts.
fn with_any_value(text: &str, value: &str) -> String {
    if !text.starts_with('-') {
        return ANY_VALUE.into();
    }
    match text.split_once('=') {
        Some((flag, _)) => format!("{flag}={ANY_VALUE}"),
        // From the end, since `-ff` has the value in the flag's name too.
        None => match text.rsplit_once(value) {
            Some((before, after)) => [before, ANY_VALUE, after].concat(),
            None => text.into(),
        },
    }
}

/// Asks clap about a whole `command` in a block: what is missing, what is too much, and what
/// conflicts. Each of its words has been `parsed` without a mismatch.
pub(super) fn check_whole(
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
