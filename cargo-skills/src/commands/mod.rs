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

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// How a command that could run came out. It decides the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Clean,
    Errors,
}

/// Parses a flag whose values are of another crate, and so cannot derive `ValueEnum`.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (impl Into<PossibleValue>, T)>,
) -> impl TypedValueParser<Value = T> {
    let (names, values): (Vec<_>, Vec<_>) =
        choices.into_iter().map(|(name, value)| (name.into(), value)).unzip();
    PossibleValuesParser::new(names.clone()).map(move |typed| {
        let index = names.iter().position(|name| name.matches(&typed, false));
        values[index.expect("clap has checked the name")]
    })
}
