//! Tells the commands that run the program from all others.

use super::grammar::Grammar;
use super::placeholder::MASK;
use super::shell::ShellWord;

const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "{"];
/// Each runs the command that follows its own options.
const WRAPPERS: [&str; 11] = [
    "sudo", "doas", "env", "exec", "command", "nohup", "nice", "time", "timeout", "watch", "xargs",
];

/// The name of the program that `words` run, and its arguments.
pub(super) fn split(words: &[ShellWord]) -> Option<(&str, &[ShellWord])> {
    let (first, arguments) = from_program_on(words).split_first()?;
    let called = program_name(&first.text)?;
    Some((called.strip_suffix(".exe").unwrap_or(called), arguments))
}

/// The arguments that `words` give to the program that is checked, if they run it with any.
pub(super) fn own_arguments<'a>(
    words: &'a [ShellWord],
    grammar: &Grammar,
) -> Option<&'a [ShellWord]> {
    let (typed_program, arguments) = split(words)?;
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
fn from_program_on(words: &[ShellWord]) -> &[ShellWord] {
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
