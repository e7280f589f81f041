//! The `[package.metadata.skills]` table, over that of the workspace.

mod error;
mod globs;
mod levels;
mod limits;
mod manifest;
mod root;
mod settings;
mod variables;

pub use error::SettingsError;
pub(crate) use globs::exact_glob;
pub use levels::Levels;
pub use limits::{Limits, Size};
pub(crate) use manifest::Manifest;
pub use root::{Root, RootKind};
pub use settings::{Budget, DEFAULT_DIR, IgnoreScope, Settings};
pub use variables::{Unset, Variables};
