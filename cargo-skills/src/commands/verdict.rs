//! What decides the exit status.

/// How a command that could run came out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Clean,
    Errors,
}
