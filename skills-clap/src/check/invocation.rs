//! Tells the commands that run the program from all others.

use super::grammar::Grammar;
use super::placeholder::MASK;
use super::shell::Word;

const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "{"];
/// Each runs the command that follows its own options.
const WRAPPERS: [&str; 11] = [
    "sudo", "doas", "env", "exec", "command", "nohup", "nice", "time", "timeout", "watch", "xargs",
];

/// The name of the program that `words` run, and its arguments.
pub(super) fn split(words: &[Word]) -> Option<(&str, &[Word])> {
    let (first, rest) = without_lead(words).split_first()?;
    let called = program_name(&first.text)?;
    Some((called.strip_suffix(".exe").unwrap_or(called), rest))
}

/// The arguments that `words` give to the program, if they run it with any.
pub(super) fn arguments<'a>(words: &'a [Word], grammar: &Grammar) -> Option<&'a [Word]> {
    let (called, rest) = split(words)?;
    let second = rest.first()?.text.as_str();
    let is_subcommand = grammar.root().find_subcommand(second).is_some();
    grammar.names().find_map(|name| match name.split_once([' ', '-']) {
        // A cargo plugin calls itself `cargo`, and owns only its own subcommands.
        _ if name == called => (name != "cargo" || is_subcommand).then_some(rest),
        // `cargo x` runs `cargo-x x`, and `git x` runs `git-x`.
        Some((host, own)) if host == called && own == second => {
            let is_plugin = name.contains(' ') || matches!(host, "cargo" | "git");
            is_plugin.then(|| if is_subcommand && host == "cargo" { rest } else { &rest[1..] })
        }
        _ => None,
    })
}

/// The last part of a path to a program. `/tool` is a slash command, and `docs/tool` a folder.
fn program_name(word: &str) -> Option<&str> {
    let Some((folder, name)) = word.rsplit_once('/') else { return Some(word) };
    let is_path = folder.starts_with(['.', '/', '~', '$', MASK])
        || folder.split('/').any(|part| matches!(part, "target" | "bin"));
    is_path.then_some(name)
}

/// `words` without the keywords, variable assignments and wrappers before the command.
fn without_lead(words: &[Word]) -> &[Word] {
    let (mut is_wrapped, mut previous) = (false, "");
    let command = words.iter().position(|Word { text, .. }| {
        let before = std::mem::replace(&mut previous, text);
        // `command -v tool` only looks for it.
        if before == "command" && text.eq_ignore_ascii_case("-v") {
            return true;
        }
        let is_wrapper = WRAPPERS.contains(&text.as_str());
        is_wrapped |= is_wrapper;
        let is_option = is_wrapped
            && (before == "-u"
                || text.starts_with(|c: char| c == '-' || c == MASK || c.is_ascii_digit()));
        !(is_wrapper || is_option || KEYWORDS.contains(&text.as_str()) || is_assignment(text))
    });
    &words[command.unwrap_or(words.len())..]
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}
