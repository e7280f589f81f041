//! What the commands print.

pub mod diff;
mod findings;
mod github;
mod progress;
mod sarif;
mod terminal;
mod text;

pub use findings::{Findings, FindingsFormat, diagnostics_json, has_errors};
pub use progress::{counter, spinner, timed_counter};
pub use terminal::{Printer, TextOrJson, counted, tell};
pub use text::print_diagnostics;
