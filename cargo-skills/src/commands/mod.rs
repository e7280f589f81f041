//! The commands, each with its own arguments.

pub mod add;
pub mod check;
pub mod explain;
mod fix;
pub mod init;
pub mod list;
pub mod new;
pub mod pack;
pub mod remove;
pub mod test;
pub mod update;
mod vendoring;
pub mod view;

/// How a command that could run came out. It decides the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Clean,
    Errors,
}
