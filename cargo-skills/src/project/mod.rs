//! The user's cargo project, and the skills that a command is about.

pub mod build_script;
mod cargo;
pub mod dependency;
mod manifest;
mod packaged;
mod target;
mod threads;
pub mod version;

pub use cargo::{Packages, RUNTIME, Workspace};
pub use target::{Selection, Target};
