//! Tests that drive the real program in throwaway folders.

mod check;
mod docs;
mod fix;
mod package;
#[cfg(unix)]
mod rules;
mod scaffold;
mod support;
mod view;
