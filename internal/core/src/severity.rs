//! Whether a finding fails a build.

use std::fmt;

/// How much a finding matters, once the settings are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth fixing, but the build goes on.
    Warning,
    /// Fails a build, `cargo skills check`, and strict loading.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}
