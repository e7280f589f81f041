//! The user's cargo project, and the skills that a command is about.

mod cargo;
pub mod dependency;
pub mod directory;
mod manifest;
mod selection;
mod target;
mod variables;

pub use cargo::{
    Package, Packages, RUNTIME, Workspace, member_dirs, nearest_manifest, version_mismatch,
};
pub use selection::Selection;
pub use target::Target;
