//! Tests of the macros and the runtime.

mod builds;
mod conversation;
mod doctests;
mod embedded;
mod extract;
mod features;
mod hosts;
mod install;
mod invoking;
mod layers;
mod links;
mod long_chats;
mod offering;
mod properties;
mod providers;
mod registry;
mod scratch;
mod script_limits;
mod scripts;
mod search;
mod sources;
mod subagents;
mod support;
mod tools;
mod ui;
mod upgrade;
