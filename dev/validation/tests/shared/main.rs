//! Tests on published skills. Run with `--nocapture` to see the figures.

mod embedding;
mod search;
mod tokens;
