//! The mistakes in a package's settings.

use std::fmt;
use std::path::PathBuf;

use skills_core::text::quoted;
use skills_core::{escape, path, suggest};

use crate::diagnostic::Location;

/// What serde and bytesize say that they expect, in the words of the manual.
const PLAIN_WORDS: [(&str, &str); 5] = [
    ("usize", "a whole number, 0 or more"),
    ("expected a sequence", "expected a list"),
    ("expected a map", "expected a table"),
    ("integer overflow", r#"bytes, or a size such as "128 MiB""#),
    ("parsable string", r#"bytes, or a size such as "128 MiB""#),
];

/// Everything that is wrong with a package's settings. It displays as a line for each mistake.
#[derive(Clone, Debug)]
pub struct SettingsError {
    /// The manifest, as it is shown.
    pub path: PathBuf,
    pub(crate) mistakes: Vec<(Location, String)>,
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (location, message)) in self.mistakes.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            f.write_str(&path::display(&self.path))?;
            if let Some((line, column)) = location.line_and_column() {
                write!(f, ":{line}:{column}")?;
            }
            write!(f, ": {}", escape::terminal_line(message))?;
        }
        Ok(())
    }
}

impl std::error::Error for SettingsError {}

/// A message of serde or toml, in the words of the manual.
pub(super) fn reworded(message: &str) -> String {
    // serde says "unknown variant `typed`, expected one of `a`, `b`" of an unknown key.
    let in_backticks: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    if message.starts_with("unknown variant")
        && let [typed, known @ ..] = &in_backticks[..]
    {
        let what = if known.contains(&"pedantic") { "profile" } else { "setting" };
        return format!("unknown {what} {}; {}", quoted(typed), suggest::advice(typed, known));
    }
    let mut message = message.to_owned();
    for (technical, plain) in PLAIN_WORDS {
        message = message.replace(technical, plain);
    }
    message
}
