//! The user's cargo project, and the skills that a command is about.

mod build_run;
mod cargo;
mod config;
pub mod dependency;
pub mod directory;
mod manifest;
mod packaged;
mod selection;
mod target;
mod threads;
mod variables;
pub mod version;

pub use cargo::{Package, Packages, RUNTIME, Workspace, nearest_manifest};
pub use selection::Selection;
pub use target::Target;
