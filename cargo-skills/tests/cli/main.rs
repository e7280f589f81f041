//! Tests that drive the real program in throwaway folders.

mod check;
mod docs;
mod evals;
mod evals_model;
mod fix;
#[cfg(target_os = "linux")]
mod kills;
mod pack;
mod pack_again;
mod package;
mod private;
mod recipes;
mod rules;
mod scaffold;
mod sets;
mod support;
mod vendor;
mod vendor_keeping;
mod vendor_sources;
mod view;
mod world;
