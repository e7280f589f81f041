//! Tests that drive the real program in throwaway folders.

mod check;
mod docs;
mod evals;
mod evals_model;
mod fix;
#[cfg(target_os = "linux")]
mod kills;
mod pack;
#[cfg(unix)]
mod pack_again;
mod package;
#[cfg(unix)]
mod private;
mod recipes;
#[cfg(unix)]
mod rules;
mod scaffold;
mod sets;
mod support;
#[cfg(unix)]
mod vendor;
#[cfg(unix)]
mod vendor_keeping;
#[cfg(unix)]
mod vendor_sources;
mod view;
#[cfg(unix)]
mod world;
