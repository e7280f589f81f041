//! The `[package.metadata.skills]` table.

mod exclude;
mod levels;
mod limits;
mod manifest;
mod settings;

pub use levels::Levels;
pub use limits::{Limits, Size};
pub use manifest::SettingsError;
pub use settings::{Budget, DEFAULT_DIR, Root, Settings};
