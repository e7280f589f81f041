//! The tests of this crate, in one binary. They make links and modes.
#![cfg(unix)]

mod properties;
mod rules;
mod support;
