//! Takes the commands, the flags and the blocks of every page through the check.

use std::collections::BTreeSet;

use clap::Command;

use super::blocks::BlockParser;
use super::excerpt::Excerpt;
use super::flags::FlagChecker;
use super::grammar::Grammar;
use super::mismatch::Mismatch;
use super::pages::CheckedPage;
use super::report::{Finding, Report};
use super::script::{ShownCommand, ShownIn, scripts_in};
use super::{invocation, shell, whole, words};
use crate::reference::{HEADER, visible_subcommands};

/// What came of checking the program's own commands on one page.
#[derive(Default)]
struct PageResult {
    checked: usize,
    mismatches: Vec<Mismatch>,
    /// Each subcommand that they reach or pass through, such as `remote` and `remote add`.
    mentioned: BTreeSet<String>,
}

/// Checks the command lines, and the flags that stand alone.
pub(super) fn check_commands(grammar: &mut Grammar, pages: &[CheckedPage]) -> Report {
    let flag_checker = FlagChecker::new(grammar);
    let mut report = Report {
        program: grammar.typed_name(&[]),
        unmentioned: subcommand_paths(grammar.root()),
        ..Report::default()
    };
    for page in pages {
        let commands = commands_of(page, grammar);
        let mut result = PageResult::default();
        for shown in &commands {
            result.check_command(grammar, shown, page);
        }
        result.mismatches.extend(flag_checker.check(grammar, page, &commands));
        result.add_to(&mut report, page);
    }
    report
}

/// Gives each block of `page` to the `parsers` that are for it.
pub(super) fn check_blocks(parsers: &[BlockParser], page: &CheckedPage, report: &mut Report) {
    for parser in parsers {
        for block in page.code.fenced.iter().filter(|block| parser.is_for(block)) {
            report.checked_blocks += 1;
            if let Some(mismatch) = parser.check(block) {
                report.findings.push(Finding::new(page, &mismatch));
            }
        }
    }
}

impl PageResult {
    /// Does nothing for another program's command, or for one with an ignore comment.
    fn check_command(&mut self, grammar: &mut Grammar, shown: &ShownCommand, page: &CheckedPage) {
        let command = &shown.command;
        let Some(arguments) = invocation::own_arguments(&command.words, grammar) else { return };
        if page.ignored.covers(&command.span()) {
            return;
        }
        self.checked += 1;
        let (parsed, mismatches) = words::check(grammar, arguments, &page.text);
        if !mismatches.is_empty() {
            self.mismatches.extend(mismatches);
        } else if shown.shown_in == ShownIn::Block
            && let Some(mismatch) = whole::check(grammar, command, &parsed, &page.text)
        {
            self.mismatches.push(mismatch);
        }
        self.mention(&parsed.path);
        for path in &parsed.alternative_paths {
            self.mention(path);
        }
    }

    fn mention(&mut self, path: &[String]) {
        for depth in 1..=path.len() {
            self.mentioned.insert(path[..depth].join(" "));
        }
    }

    fn add_to(mut self, report: &mut Report, page: &CheckedPage) {
        report.checked += self.checked;
        self.mismatches.sort_by_key(|mismatch| mismatch.span.start);
        for mismatch in &self.mismatches {
            report.findings.push(Finding::new(page, mismatch));
        }
        // A generated reference shows every subcommand, so it does not count.
        if !page.text.starts_with(HEADER) {
            report.unmentioned.retain(|path| !self.mentioned.contains(path));
        }
    }
}

fn commands_of(page: &CheckedPage, grammar: &Grammar) -> Vec<ShownCommand> {
    let mut commands = Vec::new();
    let mut add = |script: &Excerpt, shown_in| {
        for command in shell::commands(script, &|word| grammar.is_program_name(word)) {
            commands.push(ShownCommand { command, shown_in });
        }
    };
    for inline in &page.code.inline {
        add(inline, ShownIn::Sentence);
    }
    for block in &page.code.fenced {
        for script in scripts_in(&block.code, &block.language()) {
            add(&script, ShownIn::Block);
        }
    }
    commands
}

/// Each visible subcommand at any depth, such as `remote` and `remote add`.
fn subcommand_paths(command: &Command) -> Vec<String> {
    let mut paths = Vec::new();
    for subcommand in visible_subcommands(command) {
        let name = subcommand.get_name();
        paths.push(name.to_owned());
        for below in subcommand_paths(subcommand) {
            paths.push(format!("{name} {below}"));
        }
    }
    paths
}
