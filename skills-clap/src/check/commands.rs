//! Finds the program's own commands and flags among all that a page shows, and checks them.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use clap::Command;

use super::grammar::{Grammar, all_commands};
use super::line::{check_whole, check_words};
use super::markdown::{Excerpt, scripts_in};
use super::pages::Page;
use super::report::{Finding, Mismatch, Report};
use super::shell::{self, ShellCommand, Word};
use super::spelling::{MASK, long_flag};
use crate::reference::{HEADER, visible_subcommands};

const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "{"];
/// Each runs the command that follows its own options.
const WRAPPERS: [&str; 11] = [
    "sudo", "doas", "env", "exec", "command", "nohup", "nice", "time", "timeout", "watch", "xargs",
];

/// A command of any program that a page shows.
struct ShownCommand {
    command: ShellCommand,
    /// A command in a block must be whole. One in a sentence may be partial.
    is_in_block: bool,
}

/// Checks the command lines, and the flags that stand alone.
pub(super) fn check(grammar: &mut Grammar, pages: &[Page]) -> Report {
    let own_flags = long_flags(grammar.root());
    let mut report = Report {
        program: grammar.typed_name(&[]),
        unmentioned: subcommand_paths(grammar.root()),
        ..Report::default()
    };
    for page in pages {
        let commands = commands_of(page, grammar);
        let mut mismatches = Vec::new();
        let mut mentioned = HashSet::new();
        for ShownCommand { command, is_in_block } in &commands {
            let Some(arguments) = own_arguments(&command.words, grammar) else { continue };
            if page.ignored.covers(&command.span()) {
                continue;
            }
            report.checked += 1;
            let (parsed, in_words) = check_words(grammar, arguments, &page.text);
            if in_words.is_empty() && *is_in_block {
                mismatches.extend(check_whole(grammar, command, &parsed, &page.text));
            }
            mismatches.extend(in_words);
            // `remote add` mentions `remote` too.
            for path in parsed.alternative_paths.iter().chain([&parsed.path]) {
                mentioned.extend((1..=path.len()).map(|depth| path[..depth].join(" ")));
            }
        }
        mismatches.extend(check_lone_flags(grammar, &own_flags, page, &commands));
        mismatches.sort_by_key(|mismatch| mismatch.span.start);
        report.findings.extend(mismatches.iter().map(|mismatch| Finding::new(page, mismatch)));
        // A generated reference shows every subcommand, so it does not count.
        if !page.text.starts_with(HEADER) {
            report.unmentioned.retain(|path| !mentioned.contains(path));
        }
    }
    report
}

fn commands_of(page: &Page, grammar: &Grammar) -> Vec<ShownCommand> {
    let mut commands = Vec::new();
    let mut add = |script: &Excerpt, is_in_block| {
        for command in shell::commands(script, &|word| grammar.is_program_name(word)) {
            commands.push(ShownCommand { command, is_in_block });
        }
    };
    for inline in &page.code.inline {
        add(inline, false);
    }
    for block in &page.code.fenced {
        for script in scripts_in(block) {
            add(&script, true);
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

/// The arguments that `words` give to the program that is checked, if they run it with any.
fn own_arguments<'a>(words: &'a [Word], grammar: &Grammar) -> Option<&'a [Word]> {
    let (first, arguments) = from_program_on(words).split_first()?;
    let called = program_name(&first.text)?;
    let typed_program = called.strip_suffix(".exe").unwrap_or(called);
    let first_argument = arguments.first()?.text.as_str();
    let is_own_subcommand = grammar.root().find_subcommand(first_argument).is_some();
    for own_name in grammar.program_names() {
        // A `Command` that is called `cargo` is a plugin's, and owns only its own subcommands.
        if own_name == typed_program && (own_name != "cargo" || is_own_subcommand) {
            return Some(arguments);
        }
        if host_and_plugin(own_name) == Some((typed_program, first_argument)) {
            // `git x` runs `git-x` without the `x`. Cargo passes the `x` on, and the plugin either
            // has it as a subcommand or drops it before clap sees it.
            let clap_sees_it = typed_program == "cargo" && is_own_subcommand;
            return Some(if clap_sees_it { arguments } else { &arguments[1..] });
        }
    }
    None
}

/// The two words that run a plugin with this `name`, such as `cargo` and `x` for `cargo-x`.
fn host_and_plugin(name: &str) -> Option<(&str, &str)> {
    let (host, plugin) = name.split_once([' ', '-'])?;
    let is_plugin = name.contains(' ') || matches!(host, "cargo" | "git");
    is_plugin.then_some((host, plugin))
}

/// The last part of a path to a program. `/tool` is a slash command, and `docs/tool` a folder.
fn program_name(word: &str) -> Option<&str> {
    let Some((folder, name)) = word.rsplit_once('/') else { return Some(word) };
    let is_path = folder.starts_with(['.', '/', '~', '$', MASK])
        || folder.split('/').any(|part| matches!(part, "target" | "bin"));
    is_path.then_some(name)
}

/// `words` without the keywords, variable assignments and wrappers before the program.
fn from_program_on(words: &[Word]) -> &[Word] {
    let mut is_after_wrapper = false;
    let mut previous = "";
    for (index, word) in words.iter().enumerate() {
        let text = word.text.as_str();
        // `command -v tool` only looks for the tool, and runs nothing.
        if previous == "command" && text.eq_ignore_ascii_case("-v") {
            return &[];
        }
        let is_wrapper = WRAPPERS.contains(&text);
        // `-u` has a word as its value, as in `sudo -u USER` and `env -u NAME`.
        let is_wrappers_option = is_after_wrapper && (previous == "-u" || may_be_option(text));
        let comes_before_program =
            is_wrapper || is_wrappers_option || KEYWORDS.contains(&text) || is_assignment(text);
        if !comes_before_program {
            return &words[index..];
        }
        is_after_wrapper |= is_wrapper;
        previous = text;
    }
    &[]
}

/// Whether `word` is a flag, a placeholder or a number, as in `timeout 5`.
fn may_be_option(word: &str) -> bool {
    word.starts_with(|c: char| c == '-' || c == MASK || c.is_ascii_digit())
}

fn is_assignment(word: &str) -> bool {
    let Some((name, _)) = word.split_once('=') else { return false };
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Finds the flags that stand alone in a sentence, as `--force` does, and are not among `own_flags`.
fn check_lone_flags(
    grammar: &Grammar,
    own_flags: &BTreeSet<String>,
    page: &Page,
    commands: &[ShownCommand],
) -> Vec<Mismatch> {
    let program = grammar.typed_name(&[]);
    let sections = own_sections(grammar, page, commands);
    let mut mismatches = Vec::new();
    for (name, span) in page.code.inline.iter().flat_map(leading_flags) {
        let is_checked =
            sections.contains(&page.code.section_at(span.start)) && !page.ignored.covers(&span);
        if is_checked && !own_flags.contains(name) {
            let message = format!("no command of `{program}` has the flag `--{name}`");
            let mut mismatch = Mismatch::new("unknown-flag", span, message);
            mismatch.suggest("--", name, own_flags.iter().map(String::as_str));
            mismatches.push(mismatch);
        }
    }
    mismatches
}

/// The name of each long flag at the start of `code`, and where it is in the file.
fn leading_flags(code: &Excerpt) -> Vec<(&str, Range<usize>)> {
    let mut flags = Vec::new();
    let mut start = 0;
    for word in code.text.split([' ', ',', '/', '|']) {
        if !word.is_empty() && !word.starts_with('-') {
            break;
        }
        if let Some(name) = long_flag(word) {
            flags.push((name, code.span_in_file(start..start + "--".len() + name.len())));
        }
        start += word.len() + 1;
    }
    flags
}

/// The sections that run the program and no other. Elsewhere, a flag could be anyone's.
fn own_sections(grammar: &Grammar, page: &Page, commands: &[ShownCommand]) -> HashSet<usize> {
    let mut own = HashSet::new();
    let mut others = HashSet::new();
    for shown in commands {
        let section = page.code.section_at(shown.command.span().start);
        if own_arguments(&shown.command.words, grammar).is_some() {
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
    // In a sentence, one word may be any name or value, and the program's name may be left out.
    shown.is_in_block
        || (!arguments.is_empty() && grammar.root().find_subcommand(&first.text).is_none())
}

/// Each long flag of `program`, at any depth, without its dashes.
fn long_flags(program: &Command) -> BTreeSet<String> {
    let mut names = Vec::new();
    for (_, command) in all_commands(program) {
        for arg in command.get_arguments() {
            names.extend(arg.get_long());
            names.extend(arg.get_all_aliases().unwrap_or_default());
        }
        // A subcommand can be spelled as a flag too.
        names.extend(command.get_long_flag());
        names.extend(command.get_all_long_flag_aliases());
    }
    names.into_iter().map(String::from).collect()
}
