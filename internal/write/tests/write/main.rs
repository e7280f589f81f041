//! The tests of this crate, in one binary.

mod properties;
mod rules;
mod support;
