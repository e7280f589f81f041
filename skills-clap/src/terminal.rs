//! Prints without panicking, and without letting a skill's text drive the terminal.

use std::io::{self, Write};

/// `text`, with a replacement character for each that a terminal would act on or hide.
pub(crate) fn visible(text: &str) -> String {
    let is_unprintable = |c: char| match c {
        '\n' | '\t' => false,
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}' => true,
        _ => c.is_control(),
    };
    text.replace(is_unprintable, "\u{fffd}")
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
