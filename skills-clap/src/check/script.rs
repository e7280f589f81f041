//! Finds the shell code in a block, without its prompts and output.

use super::excerpt::Excerpt;
use super::shell::ShellCommand;

/// The languages of a block that has only commands.
const SHELLS: [&str; 8] = ["!", "sh", "bash", "zsh", "shell", "shellscript", "ksh", "fish"];
/// The languages of a block that may have output too.
const SESSIONS: [&str; 6] =
    ["", "console", "terminal", "shell-session", "shellsession", "sh-session"];
/// A typed line with one of these at its end goes on in the next.
const CONTINUATIONS: [&str; 5] = ["\\", "|", "&&", " do", " then"];

/// A command of any program that a page shows.
pub(super) struct ShownCommand {
    pub command: ShellCommand,
    pub shown_in: ShownIn,
}

/// Where a page shows a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ShownIn {
    /// A command in a sentence may be partial.
    Sentence,
    Block,
}

/// The shell code in a `block`. There is none if its `language` is not a shell's.
pub(super) fn scripts_in(block: &Excerpt, language: &str) -> Vec<Excerpt> {
    let is_shell = SHELLS.contains(&language);
    if !is_shell && !SESSIONS.contains(&language) {
        return Vec::new();
    }
    if block.lines().any(|line| after_prompt(&line).is_some()) {
        return typed_at_prompts(block);
    }
    if is_shell {
        return vec![block.clone()];
    }
    vec![block.lines().filter(|line| !is_sentence(&line.text)).collect()]
}

/// The commands of a session. Every other line is output.
fn typed_at_prompts(session: &Excerpt) -> Vec<Excerpt> {
    let mut commands: Vec<Excerpt> = Vec::new();
    let mut is_continued = false;
    for line in session.lines() {
        if let Some(typed) = after_prompt(&line) {
            commands.push(typed);
        } else if is_continued && let Some(command) = commands.last_mut() {
            let typed = line.text.strip_prefix("> ").unwrap_or(&line.text);
            command.push(&line.tail(typed));
        } else {
            continue;
        }
        is_continued = CONTINUATIONS.iter().any(|end| line.text.trim_end().ends_with(end));
    }
    commands
}

/// What follows `$ `, `% `, `❯ `, `(venv) $ ` or `me@host:~$ `.
pub(super) fn after_prompt(line: &Excerpt) -> Option<Excerpt> {
    let text = without_environment_name(line.text.trim_start());
    let (first_word, typed) = text.split_once(' ')?;
    is_prompt(first_word).then(|| line.tail(typed))
}

/// `line` without a `(venv) ` at its start.
fn without_environment_name(line: &str) -> &str {
    match line.split_once(") ") {
        Some((name, rest)) if name.starts_with('(') && !name.contains(' ') => rest,
        _ => line,
    }
}

fn is_prompt(word: &str) -> bool {
    let is_long_prompt =
        word.ends_with(['$', '#', '%']) && word.contains(['@', '~']) && !word.contains('=');
    matches!(word, "$" | "%" | "❯") || is_long_prompt
}

/// Whether a line of a block without a language is prose, or a message that a program printed.
fn is_sentence(line: &str) -> bool {
    let code = line.split(" #").next().unwrap_or_default().trim();
    let before_punctuation = code.strip_suffix(['.', ':', '!', '?']).unwrap_or_default();
    let ends_like_sentence = before_punctuation.ends_with(char::is_alphanumeric);
    let second_word = code.split(' ').nth(1).unwrap_or_default();
    let has_verb =
        matches!(second_word, "is" | "was" | "has" | "will" | "can" | "does" | "requires");
    ends_like_sentence || has_verb
}
