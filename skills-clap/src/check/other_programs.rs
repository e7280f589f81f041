//! What the pages show of other programs, whose flags are no mistakes.

use std::collections::HashSet;

use super::grammar::Grammar;
use super::invocation;
use super::script::ShownIn;
use super::shell::{ShellCommand, ShellWord};
use super::spelling::{is_identifier_character, long_flag};

#[derive(Default)]
pub(super) struct OtherPrograms {
    names: HashSet<String>,
    /// Their long flags, without the dashes.
    flags: HashSet<String>,
}

impl OtherPrograms {
    /// Notes the name and the flags of `command`, if it runs another program.
    pub fn learn_from(&mut self, command: &ShellCommand, shown_in: ShownIn, grammar: &Grammar) {
        let Some((name, arguments)) = invocation::split(&command.words) else { return };
        let is_own = grammar.is_program_name(name)
            || invocation::own_arguments(&command.words, grammar).is_some()
            // A sentence may leave out the program's name.
            || (shown_in == ShownIn::Sentence && grammar.root().find_subcommand(name).is_some());
        if is_own || !name.starts_with(|c: char| c.is_ascii_lowercase()) {
            return;
        }
        for word in arguments {
            if let Some(flag) = long_flag(&word.text) {
                self.flags.insert(flag.into());
            }
        }
        if look_like_arguments(arguments, shown_in) {
            self.names.insert(name.into());
        }
    }

    pub fn has_flag(&self, name: &str) -> bool {
        self.flags.contains(name)
    }

    pub fn is_any_named_in(&self, text: &str) -> bool {
        let mut words = text.split(|c| !is_identifier_character(c));
        words.any(|word| self.names.contains(&word.to_lowercase()))
    }

    /// Whether `command` runs one of these programs with a long flag.
    pub fn is_given_flag_by(&self, command: &ShellCommand) -> bool {
        let Some((name, arguments)) = invocation::split(&command.words) else { return false };
        self.names.contains(name) && arguments.iter().any(|word| long_flag(&word.text).is_some())
    }
}

/// Whether `words` have a flag or a subcommand, which shows that the word before them is a program.
fn look_like_arguments(words: &[ShellWord], shown_in: ShownIn) -> bool {
    let is_flag = |word: &ShellWord| word.text.starts_with('-') && word.text.len() > 1;
    let is_subcommand = |word: &ShellWord| word.text.chars().all(|c| c.is_ascii_lowercase());
    if words.iter().any(is_flag) {
        return true;
    }
    // In a sentence, three plain words or more are likely a message, such as `no such book`.
    if shown_in == ShownIn::Sentence && words.len() > 1 {
        return false;
    }
    words.first().is_some_and(is_subcommand)
}
