//! Splits shell code into simple commands.
//!
//! It stops at words, since a skill's fragments are often no whole script. `shlex` and `shell-words`
//! know neither operators nor where a word stands, and the full parsers bring dozens of crates.

use std::ops::Range;

use super::excerpt::Excerpt;
use super::placeholder::masked;

/// The reader recurses on each level of `$(…)`.
const MAX_NESTING: usize = 16;
/// After a `|` without spaces, these start a pipe. Any other word is an alternative, as in `list|show`.
const FILTERS: [&str; 24] = [
    "awk", "bash", "bat", "cat", "column", "cut", "fzf", "grep", "head", "jq", "less", "more",
    "pbcopy", "rg", "sed", "sh", "sort", "tail", "tee", "tr", "uniq", "wc", "xargs", "yq",
];

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// Without its quotes, and with placeholders masked.
    pub text: String,
    /// Where it is in the file.
    pub span: Range<usize>,
}

/// A simple command, without its redirections.
#[derive(Default)]
pub(super) struct CommandLine {
    pub words: Vec<Word>,
    /// Whether more words may follow that could not be read.
    pub is_cut: bool,
}

/// The commands of `script`. `is_program` knows the names of the program that is checked.
pub(super) fn commands(script: &Excerpt, is_program: &dyn Fn(&str) -> bool) -> Vec<CommandLine> {
    let script = script.with_text(masked(&without_here_documents(&script.text)));
    let read = |script: &Excerpt| {
        let mut reader = Reader { script, is_program, at: 0, nesting: 0, commands: Vec::new() };
        reader.read_commands(None).map(|()| reader.commands)
    };
    if let Some(commands) = read(&script) {
        return commands;
    }
    // One stray quote must not hide the other lines, nor the start of its own.
    let mut commands = Vec::new();
    for line in script.lines() {
        commands.extend(read(&line).unwrap_or_else(|| {
            let start = read(&before_quoting(&line)).unwrap_or_default();
            start.into_iter().map(|command| CommandLine { is_cut: true, ..command }).collect()
        }));
    }
    commands
}

/// Each method that reads gives `None` if a quote or a bracket is never closed.
struct Reader<'a> {
    script: &'a Excerpt,
    is_program: &'a dyn Fn(&str) -> bool,
    at: usize,
    nesting: usize,
    commands: Vec<CommandLine>,
}

impl<'a> Reader<'a> {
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

    /// Reads through `closer`, or without one to the end.
    fn read_commands(&mut self, closer: Option<char>) -> Option<()> {
        let mut command = CommandLine::default();
        let mut subshells = 0;
        let mut is_redirected = false;
        while let Some(next) = self.peek() {
            if Some(next) == closer && (next != ')' || subshells == 0) {
                self.take();
                self.finish(&mut command);
                return Some(());
            } else if is_blank(next) {
                self.take();
            } else if next == '#' {
                self.skip_while(|c| c != '\n');
            } else if self.starts_redirection() {
                self.skip_while(|c| c.is_ascii_digit());
                self.skip_while(|c| matches!(c, '<' | '>' | '&'));
                is_redirected = true;
            } else if matches!(next, '\n' | ';' | '&' | '|' | '(' | ')') {
                self.take();
                subshells =
                    (subshells + usize::from(next == '(')).saturating_sub(usize::from(next == ')'));
                // No shell takes `(` after a word, so this is a remark or a placeholder.
                command.is_cut = next == '(';
                self.finish(&mut command);
                is_redirected = false;
            } else {
                let word = self.read_word(closer)?;
                if !std::mem::take(&mut is_redirected) {
                    command.words.push(word);
                }
            }
        }
        self.finish(&mut command);
        closer.is_none().then_some(())
    }

    fn finish(&mut self, command: &mut CommandLine) {
        let command = std::mem::take(command);
        if !command.words.is_empty() {
            self.commands.push(command);
        }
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
        while let Some(next) = self.peek().filter(|&next| Some(next) != closer) {
            if self.rest().starts_with("<(")
                || self.rest().starts_with(">(")
                || self.starts_expansion()
            {
                text += self.read_expansion()?;
                continue;
            }
            let is_alternative = next == '|' && self.starts_alternative(&text);
            if is_blank(next) || ("\n;&|()<>".contains(next) && !is_alternative) {
                break;
            }
            self.take();
            match next {
                '\\' => text.extend(self.take()),
                '\'' => self.read_single_quoted(&mut text)?,
                '"' => self.read_double_quoted(&mut text)?,
                _ => text.push(next),
            }
        }
        Some(Word { text, span: self.script.origin(start..self.at) })
    }

    /// Whether the `|` that follows `word` joins it to another that may stand in its place.
    fn starts_alternative(&self, word: &str) -> bool {
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        let next = self.rest()[1..].split(|c| !is_in_name(c)).next().unwrap_or_default();
        word.ends_with(is_in_name)
            && !next.is_empty()
            && !FILTERS.contains(&next)
            && !(self.is_program)(next)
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

    /// Reads `$(…)`, `${…}`, `<(…)` or backticks, with the commands in it. Returns it as it is written.
    fn read_expansion(&mut self) -> Option<&'a str> {
        let start = self.at;
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return None;
        }
        if self.take()? == '`' {
            self.read_commands(Some('`'))?;
        } else if self.take()? == '(' {
            self.read_commands(Some(')'))?;
        } else {
            while self.peek()? != '}' {
                if self.starts_expansion() {
                    self.read_expansion().map(drop)?
                } else {
                    self.take().map(drop)?
                }
            }
            self.take();
        }
        self.nesting -= 1;
        Some(&self.script.text[start..self.at])
    }
}

/// Text that was copied from a web page may have a no-break space.
fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// `script` with spaces for the text of each here-document, and `<` for its `<<`.
fn without_here_documents(script: &str) -> String {
    let mut lines: Vec<_> = script.split_inclusive('\n').map(String::from).collect();
    for at in 0..lines.len() {
        let Some((_, rest)) = lines[at].split_once("<<") else { continue };
        let mut words = rest
            .trim_start_matches(['-', ' ', '\'', '"', '\\'])
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let tag = words.next().filter(|tag| !tag.is_empty());
        let length = tag.and_then(|tag| lines[at + 1..].iter().position(|line| line.trim() == tag));
        for line in &mut lines[at + 1..][..length.map_or(0, |length| length + 1)] {
            *line = " ".repeat(line.len() - 1) + "\n";
        }
    }
    lines.concat().replace("<<<", "<  ").replace("<<-", "<  ").replace("<<", "< ")
}

/// The whole words before the first quote, bracket or here-document.
fn before_quoting(line: &Excerpt) -> Excerpt {
    let plain =
        line.text.split(['"', '\'', '`', '(', '{', '[', '<', '\\']).next().unwrap_or_default();
    line.slice(0..plain.rfind(' ').unwrap_or(0))
}
