#![doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
#![cfg_attr(docsrs, feature(doc_cfg))]

// Each layer imports only those above it in this list.
mod scope;
mod terminal;

mod program;

mod instructions;
mod reference;

#[cfg(feature = "check")]
mod check;
mod command;

mod refresh;

#[cfg(feature = "check")]
pub use check::{Check, Finding, Report, check};
pub use command::SkillsCommand;
pub use program::Program;
pub use reference::{Reference, reference};
pub use refresh::refresh;
pub use scope::Scope;
pub use skills_runtime::install::Version;
