//! Follows the code in a body, to find the places where `$1` has a meaning of its own.

use crate::markdown::{closes_fence, opening_fence};

const SHELLS: [&str; 6] = ["", "sh", "bash", "zsh", "shell", "console"];
/// In these, `$1` has no meaning of its own.
const DATA_LANGUAGES: [&str; 8] = ["text", "txt", "markdown", "md", "json", "yaml", "yml", "toml"];

/// The code that a place in the body is in.
///
/// For each line, call `start_line`, then `read` with each piece of it in turn, then `end_line`.
#[derive(Default)]
pub(super) struct CodeContext<'a> {
    /// The opening fence of its code block.
    fence: Option<&'a str>,
    is_shell: bool,
    has_own_numbers: bool,
    is_in_function: bool,
    awk: Awk,
}

/// How far the current command has come in a call of awk.
#[derive(Clone, Copy, Default, PartialEq)]
enum Awk {
    #[default]
    Absent,
    /// The command is awk, so its next `'` opens a program.
    Named,
    InProgram,
}

impl<'a> CodeContext<'a> {
    /// Whether `$1` is a field of awk, or a parameter of a shell function.
    pub fn is_in_awk_or_function(&self) -> bool {
        self.awk == Awk::InProgram || self.is_in_function
    }

    /// Whether this is a whole script, or a language with its own `$1`, as SQL is.
    pub fn has_own_numbers(&self) -> bool {
        self.has_own_numbers
    }

    pub fn start_line(&mut self, line: &'a str) {
        let line = line.trim();
        let Some(fence) = self.fence else {
            if let Some((fence, info)) = opening_fence(line) {
                *self = Self::in_block(fence, info);
            }
            return;
        };
        if closes_fence(line, fence) {
            *self = Self::default();
        } else if self.is_shell {
            self.has_own_numbers |= line.starts_with("#!");
            self.is_in_function |= opens_function(line);
        }
    }

    /// At the start of a code block. `info` is what follows its opening fence.
    fn in_block(fence: &'a str, info: &str) -> Self {
        let language = info.split_whitespace().next().unwrap_or_default().to_lowercase();
        let is_shell = SHELLS.contains(&language.as_str()) || language == "!";
        let has_own_numbers = !is_shell && !DATA_LANGUAGES.contains(&language.as_str());
        Self { fence: Some(fence), is_shell, has_own_numbers, ..Self::default() }
    }

    /// Follows the quotes of awk's program through `text`.
    pub fn read(&mut self, text: &str) {
        for (index, between_quotes) in text.split('\'').enumerate() {
            if index > 0 {
                self.read_quote();
            }
            if self.awk != Awk::InProgram {
                self.read_commands(between_quotes);
            }
        }
    }

    fn read_quote(&mut self) {
        self.awk = match self.awk {
            Awk::Absent => Awk::Absent,
            Awk::Named => Awk::InProgram,
            // A first quoted word may have been the separator, as in `-F','`.
            Awk::InProgram => Awk::Named,
        };
    }

    /// Notes whether the last command in `text` is awk.
    fn read_commands(&mut self, text: &str) {
        let last_command = text.rsplit(['|', ';', '`']).next().unwrap_or_default();
        let is_new_command = last_command.len() < text.len();
        // In prose, the next `'` is an apostrophe.
        let is_code = self.fence.is_some()
            || text.contains('`')
            || last_command.trim_start().starts_with("awk");
        if is_code && names_awk(last_command) {
            self.awk = Awk::Named;
        } else if is_new_command {
            self.awk = Awk::Absent;
        }
    }

    pub fn end_line(&mut self, line: &str) {
        let line = line.trim();
        let closes_function = line.starts_with('}') || line.contains("; }");
        if closes_function {
            self.is_in_function = false;
        }
        let command_goes_on =
            self.fence.is_some() && (self.awk == Awk::InProgram || line.ends_with('\\'));
        if !command_goes_on {
            self.awk = Awk::Absent;
        }
    }
}

/// As in `function name` and `name() {`.
fn opens_function(line: &str) -> bool {
    line.starts_with("function ")
        || line.split_once("()").is_some_and(|(_, rest)| rest.trim_start().starts_with('{'))
}

fn names_awk(command: &str) -> bool {
    command.split([' ', '(']).any(|word| matches!(word, "awk" | "gawk" | "mawk"))
}
