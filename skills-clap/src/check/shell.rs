//! Splits shell code into simple commands.
//!
//! It stops at words, since a skill's fragments are often no whole script. `shlex` and `shell-words`
//! know neither operators nor where a word stands, and the full parsers bring dozens of crates.

use std::collections::HashMap;
use std::ops::Range;

use super::markdown::Excerpt;
use super::spelling::{is_identifier_character, masked};

/// The reader recurses on each level of `$(…)`.
const MAX_NESTING: usize = 16;
/// After a `|` without spaces, these start a pipe. Any other word is an alternative, as in `list|show`.
const FILTERS: [&str; 24] = [
    "awk", "bash", "bat", "cat", "column", "cut", "fzf", "grep", "head", "jq", "less", "more",
    "pbcopy", "rg", "sed", "sh", "sort", "tail", "tee", "tr", "uniq", "wc", "xargs", "yq",
];

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// The word without its quotes, and with placeholders masked.
    pub text: String,
    /// Where it is in the file.
    pub span: Range<usize>,
}

/// A simple command, without its redirections.
#[derive(Default)]
pub(super) struct ShellCommand {
    pub words: Vec<Word>,
    /// Whether more words may follow that could not be read.
    pub is_cut_short: bool,
}

impl ShellCommand {
    /// Where its words are in the file.
    pub fn span(&self) -> Range<usize> {
        match (self.words.first(), self.words.last()) {
            (Some(first), Some(last)) => first.span.start..last.span.end,
            _ => 0..0,
        }
    }
}

/// Says whether a word is a name of the program that is checked.
type IsProgram<'a> = &'a dyn Fn(&str) -> bool;

pub(super) fn commands(script: &Excerpt, is_program: IsProgram) -> Vec<ShellCommand> {
    let script = script.with_text(masked(&without_here_documents(&script.text)));
    if let Some(commands) = Reader::read(&script, is_program) {
        return commands;
    }
    // One stray quote must not hide the other lines.
    script.lines().flat_map(|line| commands_of_line(&line, is_program)).collect()
}

/// If a quote in `line` is never closed, the words before the quoting are still read.
fn commands_of_line(line: &Excerpt, is_program: IsProgram) -> Vec<ShellCommand> {
    if let Some(commands) = Reader::read(line, is_program) {
        return commands;
    }
    let mut commands = Reader::read(&before_quoting(line), is_program).unwrap_or_default();
    for command in &mut commands {
        command.is_cut_short = true;
    }
    commands
}

/// Each method that reads gives `None` if a quote or a bracket is never closed.
struct Reader<'a> {
    script: &'a Excerpt,
    is_program: IsProgram<'a>,
    /// The offset in `script` of the next character.
    at: usize,
    /// How many expansions, such as `$(…)`, are open.
    nesting: usize,
    commands: Vec<ShellCommand>,
}

impl<'a> Reader<'a> {
    fn read(script: &'a Excerpt, is_program: IsProgram<'a>) -> Option<Vec<ShellCommand>> {
        let mut reader = Self { script, is_program, at: 0, nesting: 0, commands: Vec::new() };
        reader.read_commands(None)?;
        Some(reader.commands)
    }

    fn rest(&self) -> &'a str {
        &self.script.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn take(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        self.at = self.script.text.len() - self.rest().trim_start_matches(is_skipped).len();
    }

    /// Reads up to and including `closer`, or without one to the end.
    fn read_commands(&mut self, closer: Option<char>) -> Option<()> {
        let mut open_subshells = 0_usize;
        loop {
            let mut command = self.read_simple_command(closer)?;
            let separator = self.take();
            // No shell takes `(` after a word, so this is a remark or a placeholder.
            command.is_cut_short = separator == Some('(');
            if !command.words.is_empty() {
                self.commands.push(command);
            }
            match separator {
                Some('(') => open_subshells += 1,
                Some(')') if open_subshells > 0 => open_subshells -= 1,
                Some(_) if separator == closer => return Some(()),
                Some(_) => {}
                // The text has ended, which is wrong only if something is still open.
                None if closer.is_some() => return None,
                None => return Some(()),
            }
        }
    }

    /// Reads up to the next separator, `closer` or the end.
    fn read_simple_command(&mut self, closer: Option<char>) -> Option<ShellCommand> {
        let mut command = ShellCommand::default();
        let mut is_after_redirection = false;
        while let Some(next) = self.peek() {
            if is_blank(next) {
                self.take();
            } else if next == '#' {
                self.skip_while(|c| c != '\n');
            } else if self.starts_redirection() {
                self.skip_while(|c| c.is_ascii_digit());
                self.skip_while(|c| matches!(c, '<' | '>' | '&'));
                is_after_redirection = true;
            } else if is_separator(next) || Some(next) == closer {
                break;
            } else {
                let word = self.read_word(closer)?;
                // The word after a redirection is its file, and no argument.
                if !is_after_redirection {
                    command.words.push(word);
                }
                is_after_redirection = false;
            }
        }
        Some(command)
    }

    /// As in `>`, `2>&1` and `&>`. `<(` starts a word.
    fn starts_redirection(&self) -> bool {
        let operator = self.rest().trim_start_matches(|c: char| c.is_ascii_digit());
        (operator.starts_with(['<', '>']) && !operator[1..].starts_with('('))
            || self.rest().starts_with("&>")
    }

    fn read_word(&mut self, closer: Option<char>) -> Option<Word> {
        let start = self.at;
        let mut text = String::new();
        while let Some(next) = self.peek() {
            if Some(next) == closer {
                break;
            }
            if self.starts_expansion() || self.starts_process_substitution() {
                text += self.read_expansion()?;
                continue;
            }
            let is_alternative = next == '|' && self.starts_alternative(&text);
            if ends_word(next) && !is_alternative {
                break;
            }
            self.take();
            match next {
                '\\' => {
                    if let Some(escaped) = self.take() {
                        text.push(escaped);
                    }
                }
                '\'' => self.read_single_quoted(&mut text)?,
                '"' => self.read_double_quoted(&mut text)?,
                _ => text.push(next),
            }
        }
        Some(Word { text, span: self.script.span_in_file(start..self.at) })
    }

    /// Whether the `|` that follows `word` joins it to another that may stand in its place.
    fn starts_alternative(&self, word: &str) -> bool {
        let after_bar = &self.rest()[1..];
        let next_word = after_bar.split(|c| !is_identifier_character(c)).next().unwrap_or_default();
        word.ends_with(is_identifier_character)
            && !next_word.is_empty()
            && !FILTERS.contains(&next_word)
            && !(self.is_program)(next_word)
    }

    /// In `$'…'`, a backslash escapes the quote.
    fn read_single_quoted(&mut self, text: &mut String) -> Option<()> {
        let has_escapes = text.ends_with('$');
        loop {
            match self.take()? {
                '\'' => return Some(()),
                '\\' if has_escapes => text.push(self.take()?),
                other => text.push(other),
            }
        }
    }

    fn read_double_quoted(&mut self, text: &mut String) -> Option<()> {
        loop {
            if self.starts_expansion() {
                *text += self.read_expansion()?;
                continue;
            }
            match self.take()? {
                '"' => return Some(()),
                '\\' => text.push(self.take()?),
                other => text.push(other),
            }
        }
    }

    fn starts_expansion(&self) -> bool {
        ["$(", "${", "`"].iter().any(|opening| self.rest().starts_with(opening))
    }

    fn starts_process_substitution(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    /// Reads `$(…)`, `${…}`, `<(…)` or backticks, with the commands in it. Returns it as it is written.
    fn read_expansion(&mut self) -> Option<&'a str> {
        let start = self.at;
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return None;
        }
        if self.take()? == '`' {
            self.read_commands(Some('`'))?;
        } else {
            let bracket = self.take()?;
            if bracket == '(' {
                self.read_commands(Some(')'))?;
            } else {
                self.read_braced_variable()?;
            }
        }
        self.nesting -= 1;
        Some(&self.script.text[start..self.at])
    }

    /// Reads what follows `${`, which may have commands, as `${NAME:-$(whoami)}` does.
    fn read_braced_variable(&mut self) -> Option<()> {
        loop {
            if self.starts_expansion() {
                self.read_expansion()?;
            } else if self.take()? == '}' {
                return Some(());
            }
        }
    }
}

/// Text that was copied from a web page may have a no-break space.
fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// Whether `c` ends a simple command.
fn is_separator(c: char) -> bool {
    matches!(c, '\n' | ';' | '&' | '|' | '(' | ')')
}

fn ends_word(c: char) -> bool {
    is_blank(c) || is_separator(c) || matches!(c, '<' | '>')
}

/// `script` with spaces for the text of each here-document, and `<` for its `<<`.
fn without_here_documents(script: &str) -> String {
    let mut lines: Vec<_> = script.split_inclusive('\n').map(String::from).collect();
    let last_index: HashMap<_, _> = script.lines().map(str::trim).zip(0..).collect();
    for index in 0..lines.len() {
        let Some(delimiter) = here_document_delimiter(&lines[index]) else { continue };
        // Without this bound, each `<<` that nothing ends would search all the lines below it.
        let Some(&last) = last_index.get(delimiter).filter(|&&last| last > index) else { continue };
        let end = (index + 1..last).find(|&at| lines[at].trim() == delimiter).unwrap_or(last);
        for line in &mut lines[index + 1..=end] {
            *line = " ".repeat(line.len() - 1) + "\n";
        }
    }
    lines.concat().replace("<<<", "<  ").replace("<<-", "<  ").replace("<<", "< ")
}

/// `EOF` of `cat <<EOF` or `cat <<-'EOF'`.
fn here_document_delimiter(line: &str) -> Option<&str> {
    let (_, after_operator) = line.split_once("<<")?;
    let unquoted = after_operator.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let delimiter = unquoted.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    if delimiter.is_empty() { None } else { Some(delimiter) }
}

/// The whole words before the first quote, bracket or here-document.
fn before_quoting(line: &Excerpt) -> Excerpt {
    let plain =
        line.text.split(['"', '\'', '`', '(', '{', '[', '<', '\\']).next().unwrap_or_default();
    line.slice(0..plain.rfind(' ').unwrap_or(0))
}
