//! Prints without panicking, and without letting a skill's text drive the terminal.

use std::fmt;
use std::io::{self, Write};

use skills_core::escape::is_unprintable;

/// `text`, with a replacement character for each that a terminal would act on or hide.
pub(crate) fn visible(text: &str) -> String {
    text.replace(|c| c != '\n' && is_unprintable(c), "\u{fffd}")
}

/// Writes to standard output. A reader that has left, as `head` does, is no error.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes a line to standard error, if that can be done.
pub(crate) fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", visible(line));
}

/// What came of something, in words.
pub(crate) fn message(result: &io::Result<impl fmt::Display>) -> String {
    match result {
        Ok(result) => result.to_string(),
        Err(error) => format!("error: {error}"),
    }
}
