//! The `[package.metadata.skills]` table, as data. `check/manifest.rs` reads it from a `Cargo.toml`.

mod globs;
mod settings;
mod variables;

pub(crate) use globs::{Globs, exact_glob};
pub(crate) use settings::{Budget, Limits, RuleLevels, Size};
pub use settings::{DEFAULT_DIR, IgnoreScope, Root, RootKind, Settings, SettingsError};
pub use variables::Unset;
