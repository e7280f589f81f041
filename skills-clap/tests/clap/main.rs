//! Tests of the drift check, the reference and the subcommand.

mod agents;
mod drift;
mod instructions;
mod invariants;
mod keeping;
#[cfg(target_os = "linux")]
mod kills;
mod program;
mod properties;
mod reference;
mod strict;
mod subcommand;
mod tool;
mod value_enum;
