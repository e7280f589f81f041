//! Tests of the drift check, the reference and the subcommand.

mod drift;
mod invariants;
mod keeping;
mod program;
mod properties;
mod reference;
#[cfg(unix)]
mod subcommand;
#[cfg(unix)]
mod tool;
