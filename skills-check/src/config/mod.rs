//! The `[package.metadata.skills]` table, over that of the workspace.

mod globs;
mod levels;
mod limits;
mod manifest;
mod root;
mod settings;
mod variables;

pub use levels::Levels;
pub use limits::{Limits, Size};
pub(crate) use manifest::Manifest;
pub use manifest::SettingsError;
pub use root::{Root, RootKind};
pub use settings::{Budget, DEFAULT_DIR, Settings};
pub use variables::{Unset, Variables};
