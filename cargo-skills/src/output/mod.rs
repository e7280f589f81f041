//! What the commands print.

pub mod diff;
mod findings;
mod github;
mod sarif;
mod terminal;
mod text;

pub use findings::{Findings, Format};
pub use terminal::{Output, TextOrJson, counted, tell};
