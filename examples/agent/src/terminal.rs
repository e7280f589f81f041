//! All output. Models, servers and skills write much of it, so none may act on the terminal.

use std::fmt;
use std::io::{self, Write};

use anyhow::{Context, Result};

/// The context of a failed write to standard output.
#[derive(Debug)]
pub struct OutputClosed;

impl fmt::Display for OutputClosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot write to standard output")
    }
}

/// Prints the model's words, which are all that goes to standard output.
pub fn answer(text: &str) -> Result<()> {
    writeln!(io::stdout(), "{}", escaped(text.trim_end())).context(OutputClosed)
}

pub fn prompt(text: &str) -> io::Result<()> {
    io::stderr().write_all(escaped(text).as_bytes())
}

pub fn note(text: &str) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = prompt(&format!("{text}\n"));
}

pub fn error(error: &anyhow::Error) {
    note(&format!("error: {error:#}"));
}

/// `text` on one line, cut after `max_chars`.
pub fn summary(text: &str, max_chars: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// Spells out control characters, and those that reorder or hide text.
fn escaped(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        let misleads = matches!(
            c,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}'
        );
        if misleads || (c.is_control() && !matches!(c, '\n' | '\t')) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
