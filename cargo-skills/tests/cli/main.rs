//! Tests that drive the real program in throwaway folders.

mod check;
mod docs;
mod fix;
mod package;
mod recipes;
#[cfg(unix)]
mod rules;
mod scaffold;
mod sets;
mod support;
mod view;
