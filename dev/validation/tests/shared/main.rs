//! Tests on published skills. Run with `--nocapture` to see the figures.

mod drift;
mod embedding;
mod search;
mod tokens;
