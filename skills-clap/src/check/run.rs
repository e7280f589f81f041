//! Takes the commands and the flags of every page through the check.

use std::collections::BTreeSet;

use clap::Command;

use super::fault::Fault;
use super::flags::{KnownFlags, OtherPrograms, long_flag};
use super::grammar::Grammar;
use super::pages::Page;
use super::report::{Finding, Report};
use super::shell::{self, CommandLine};
use super::{invocation, judge, markdown, whole};
use crate::reference::{HEADER, visible_subcommands};

/// Where a command is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    /// In a sentence, where it may be partial.
    Inline,
    Block,
}

pub(super) fn check(grammar: &mut Grammar, pages: &[Page]) -> Report {
    let commands: Vec<_> = pages.iter().map(|page| commands_of(page, grammar)).collect();
    let others = other_programs(commands.iter().flatten(), grammar);
    let flags = KnownFlags::of(grammar.root());
    let mut report = Report { program: grammar.typed(&[]), ..Report::default() };
    let mut mentioned = BTreeSet::new();
    for (page, commands) in pages.iter().zip(&commands) {
        let mut faults = Vec::new();
        let checked_before = report.checked;
        for (command, setting) in commands {
            let Some(paths) = check_command(grammar, page, command, *setting, &mut faults) else {
                continue;
            };
            report.checked += 1;
            if !page.text.starts_with(HEADER) {
                for path in paths {
                    mentioned.extend((1..=path.len()).map(|depth| path[..depth].join(" ")));
                }
            }
        }
        // A page that only runs other programs, with their own flags, is about those.
        let has_flags = |(command, _): &(CommandLine, Setting)| {
            let arguments =
                invocation::split(&command.words).filter(|(name, _)| others.names.contains(*name));
            arguments.is_some_and(|(_, arguments)| {
                arguments.iter().any(|word| long_flag(&word.text).is_some())
            })
        };
        let is_about_others = report.checked == checked_before && commands.iter().any(has_flags);
        let inline_code = if is_about_others { &[][..] } else { &page.code.inline };
        for inline in inline_code {
            let stale = flags.judge(inline, &report.program, &others, &page.text);
            faults.extend(
                stale
                    .into_iter()
                    .filter(|fault| !markdown::is_exempt(&page.text, fault.span.clone())),
            );
        }
        faults.sort_by_key(|fault| fault.span.start);
        report.findings.extend(faults.iter().map(|fault| Finding::new(page, fault)));
    }
    report.unmentioned = subcommand_paths(grammar.root());
    report.unmentioned.retain(|path| !mentioned.contains(path));
    report
}

fn commands_of(page: &Page, grammar: &Grammar) -> Vec<(CommandLine, Setting)> {
    let is_program = |name: &str| grammar.names().any(|own| own == name);
    let inline = page.code.inline.iter().map(|inline| (inline.code.clone(), Setting::Inline));
    let in_blocks = page
        .code
        .fenced
        .iter()
        .flat_map(|block| block.scripts())
        .map(|script| (script, Setting::Block));
    let mut commands = Vec::new();
    for (script, setting) in inline.chain(in_blocks) {
        commands.extend(
            shell::commands(&script, &is_program).into_iter().map(|command| (command, setting)),
        );
    }
    commands
}

/// Adds to `faults`, and returns the subcommands that are reached. It is `None` for another program's
/// command, or an exempt one.
fn check_command(
    grammar: &mut Grammar,
    page: &Page,
    command: &CommandLine,
    setting: Setting,
    faults: &mut Vec<Fault>,
) -> Option<Vec<Vec<String>>> {
    let arguments = invocation::arguments(&command.words, grammar)?;
    if markdown::is_exempt(
        &page.text,
        command.words.first()?.span.start..command.words.last()?.span.end,
    ) {
        return None;
    }
    let (reading, in_words) = judge::judge(grammar, arguments, &page.text);
    if in_words.is_empty() && setting == Setting::Block {
        faults.extend(whole::judge(grammar, command, &reading, &page.text));
    }
    faults.extend(in_words);
    Some([reading.other_paths, vec![reading.path]].concat())
}

/// A word counts as a program if the pages run it with a flag or a subcommand.
fn other_programs<'a>(
    commands: impl Iterator<Item = &'a (CommandLine, Setting)>,
    grammar: &Grammar,
) -> OtherPrograms {
    let mut others = OtherPrograms::default();
    for (command, setting) in commands {
        let Some((name, arguments)) = invocation::split(&command.words) else { continue };
        let is_own = grammar.names().any(|own| own == name)
            || invocation::arguments(&command.words, grammar).is_some()
            // A sentence may leave out the program's name.
            || (*setting == Setting::Inline && grammar.root().find_subcommand(name).is_some());
        if is_own || !name.starts_with(|c: char| c.is_ascii_lowercase()) {
            continue;
        }
        others
            .flags
            .extend(arguments.iter().filter_map(|word| long_flag(&word.text)).map(String::from));
        let has_flag =
            arguments.iter().any(|word| word.text.starts_with('-') && word.text.len() > 1);
        let has_subcommand =
            arguments.first().is_some_and(|word| word.text.chars().all(|c| c.is_ascii_lowercase()));
        // Three plain words or more are likely a message, such as `no such book`.
        if has_flag || (has_subcommand && (arguments.len() == 1 || *setting == Setting::Block)) {
            others.names.insert(name.into());
        }
    }
    others
}

fn subcommand_paths(command: &Command) -> Vec<String> {
    let mut paths = Vec::new();
    for sub in visible_subcommands(command) {
        let name = sub.get_name();
        paths.push(name.to_owned());
        paths.extend(subcommand_paths(sub).into_iter().map(|below| format!("{name} {below}")));
    }
    paths
}
