//! Tests of the reader and the rules.

mod bundles;
mod cases;
mod examples;
mod fixes;
mod invariants;
#[cfg(unix)]
mod limits;
mod links;
mod properties;
mod reading;
mod settings;
mod support;
