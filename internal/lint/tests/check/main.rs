//! Tests of the reader and the rules.

mod bundles;
mod cases;
mod examples;
mod fixes;
mod invariants;
mod invocation;
mod limits;
mod links;
mod names;
mod paths;
mod precision;
mod properties;
mod reading;
mod settings;
mod shipping;
mod support;
mod whole;
