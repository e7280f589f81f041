//! Tests of the macros and the runtime.

mod builds;
mod conversation;
mod embedded;
#[cfg(unix)]
mod extract;
mod features;
mod install;
mod links;
mod properties;
mod registry;
mod scratch;
mod sources;
mod support;
mod tools;
mod ui;
mod upgrade;
