//! Reads from the user, and prepares text for their terminal.

use std::io::{self, IsTerminal};

/// The next line of standard input, or `None` at its end.
pub fn read_line(prompt: &str) -> io::Result<Option<String>> {
    if io::stdin().is_terminal() {
        eprint!("{prompt}");
    }
    let line = io::stdin().lines().next().transpose()?;
    Ok(line.map(|line| line.trim().to_owned()))
}

/// Keeps a model's or a server's text from acting on the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
