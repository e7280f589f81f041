//! Tests that drive the real program in throwaway folders.

mod check;
mod docs;
mod evals;
mod fix;
mod pack;
mod package;
mod recipes;
#[cfg(unix)]
mod rules;
mod scaffold;
mod sets;
mod support;
#[cfg(unix)]
mod vendor;
mod view;
