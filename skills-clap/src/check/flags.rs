//! Checks the flags that stand alone in a sentence, as `--force` does.

use std::collections::{BTreeSet, HashSet};

use clap::Command;

use super::excerpt::Excerpt;
use super::grammar::Grammar;
use super::invocation;
use super::mismatch::Mismatch;
use super::pages::CheckedPage;
use super::script::{ShownCommand, ShownIn};
use super::spelling::long_flag;

pub(super) struct FlagChecker {
    program: String,
    /// Each long flag of the program, at any depth, without its dashes.
    own_flags: BTreeSet<String>,
}

impl FlagChecker {
    pub fn new(grammar: &Grammar) -> Self {
        Self { program: grammar.typed_name(&[]), own_flags: long_flags(grammar.root()) }
    }

    /// The unknown flags in those sections of `page` whose `commands` all run the program.
    pub fn check(
        &self,
        grammar: &Grammar,
        page: &CheckedPage,
        commands: &[ShownCommand],
    ) -> Vec<Mismatch> {
        let sections = own_sections(grammar, page, commands);
        let mut mismatches = Vec::new();
        for code in &page.code.inline {
            mismatches.extend(self.unknown_flags(code));
        }
        mismatches.retain(|Mismatch { span, .. }| {
            sections.contains(&page.code.section_at(span.start)) && !page.ignored.covers(span)
        });
        mismatches
    }

    /// The unknown flags at the start of `code`.
    fn unknown_flags(&self, code: &Excerpt) -> Vec<Mismatch> {
        let mut mismatches = Vec::new();
        let mut start = 0;
        for word in code.text.split([' ', ',', '/', '|']) {
            if !word.is_empty() && !word.starts_with('-') {
                break;
            }
            if let Some(name) = long_flag(word)
                && !self.own_flags.contains(name)
            {
                let span = code.span_in_file(start..start + "--".len() + name.len());
                let message = format!("no command of `{}` has the flag `--{name}`", self.program);
                let mut mismatch = Mismatch::new("unknown-flag", span, message);
                mismatch.suggest_flag(name, self.own_flags.iter().map(String::as_str));
                mismatches.push(mismatch);
            }
            start += word.len() + 1;
        }
        mismatches
    }
}

/// The sections that run the program and no other. Elsewhere, a flag could be anyone's.
fn own_sections(
    grammar: &Grammar,
    page: &CheckedPage,
    commands: &[ShownCommand],
) -> HashSet<usize> {
    let mut own = HashSet::new();
    let mut others = HashSet::new();
    for shown in commands {
        let section = page.code.section_at(shown.command.span().start);
        if invocation::own_arguments(&shown.command.words, grammar).is_some() {
            own.insert(section);
        } else if may_run_other_program(grammar, shown) {
            others.insert(section);
        }
    }
    &own - &others
}

fn may_run_other_program(grammar: &Grammar, shown: &ShownCommand) -> bool {
    let [first, arguments @ ..] = shown.command.words.as_slice() else { return false };
    if first.text.starts_with('-') || grammar.is_program_name(&first.text) {
        return false;
    }
    match shown.shown_in {
        ShownIn::Block => true,
        // One word may be any name or value, and a sentence may leave out the program's name.
        ShownIn::Sentence => {
            !arguments.is_empty() && grammar.root().find_subcommand(&first.text).is_none()
        }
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
