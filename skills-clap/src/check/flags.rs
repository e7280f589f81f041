//! Checks the flags that stand alone in a sentence, as `--force` does.

use std::collections::BTreeSet;

use clap::Command;

use super::grammar::Grammar;
use super::ignore::is_ignored;
use super::markdown::InlineCode;
use super::mismatch::Mismatch;
use super::other_programs::OtherPrograms;
use super::spelling::long_flag;

pub(super) struct FlagChecker<'a> {
    program: String,
    /// Each long flag of the program, at any depth, without its dashes.
    own_flags: BTreeSet<String>,
    others: &'a OtherPrograms,
}

impl<'a> FlagChecker<'a> {
    pub fn new(grammar: &Grammar, others: &'a OtherPrograms) -> Self {
        Self { program: grammar.typed_name(&[]), own_flags: long_flags(grammar.root()), others }
    }

    /// The unknown flags at the start of `inline`, unless they may be another program's.
    pub fn check(&self, inline: &InlineCode, file: &str) -> Vec<Mismatch> {
        let mut mismatches = self.unknown_flags(inline);
        if mismatches.is_empty() || self.is_near_other_program(inline, file) {
            return Vec::new();
        }
        mismatches.retain(|mismatch| !is_ignored(file, &mismatch.span));
        mismatches
    }

    fn unknown_flags(&self, inline: &InlineCode) -> Vec<Mismatch> {
        let mut mismatches = Vec::new();
        let mut start = 0;
        for word in inline.code.text.split([' ', ',', '/', '|']) {
            if !word.is_empty() && !word.starts_with('-') {
                break;
            }
            if let Some(name) = long_flag(word)
                && !self.own_flags.contains(name)
                && !self.others.has_flag(name)
            {
                let span = inline.code.span_in_file(start..start + "--".len() + name.len());
                let message = format!("no command of `{}` has the flag `--{name}`", self.program);
                let mut mismatch = Mismatch::new("unknown-flag", span, message);
                mismatch.suggest_flag(name, self.own_flags.iter().map(String::as_str));
                mismatches.push(mismatch);
            }
            start += word.len() + 1;
        }
        mismatches
    }

    fn is_near_other_program(&self, inline: &InlineCode, file: &str) -> bool {
        self.others.is_any_named_in(&file[inline.paragraph.clone()])
            || self.others.is_any_named_in(&file[inline.heading.clone()])
    }
}

fn long_flags(program: &Command) -> BTreeSet<String> {
    let mut names = Vec::new();
    let mut pending = vec![program];
    while let Some(command) = pending.pop() {
        for arg in command.get_arguments() {
            names.extend(arg.get_long());
            names.extend(arg.get_all_aliases().unwrap_or_default());
        }
        // A subcommand can be spelled as a flag too.
        names.extend(command.get_long_flag());
        names.extend(command.get_all_long_flag_aliases());
        pending.extend(command.get_subcommands());
    }
    names.into_iter().map(String::from).collect()
}
