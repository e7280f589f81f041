//! Whether the catalog is in the prompt, or behind a search.

use std::fmt;
use std::str::FromStr;

/// When skills are deferred: left out of the prompt, for the model to find with `search_skills`.
///
/// ```
/// use skills_runtime::Disclosure;
///
/// assert_eq!("false".parse(), Ok(Disclosure::UpFront));
/// assert_eq!("auto:5".parse(), Ok(Disclosure::Auto { percent: 5 }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Disclosure {
    /// `up-front` or `false`: never. Every skill is listed.
    UpFront,
    /// `deferred` or `true`: always. Only pinned skills are listed.
    Deferred,
    /// `names`: the prompt has every name, and the description only of pinned skills.
    Names,
    /// `auto:N`, or `auto` for 10: once the catalog reaches this share of the context window.
    Auto {
        /// From 0 to 100.
        percent: u8,
    },
}

impl Default for Disclosure {
    fn default() -> Self {
        Self::Auto { percent: 10 }
    }
}

impl FromStr for Disclosure {
    type Err = InvalidDisclosure;

    fn from_str(text: &str) -> Result<Self, InvalidDisclosure> {
        match text.trim().to_ascii_lowercase().as_str() {
            "true" | "deferred" => Ok(Self::Deferred),
            "false" | "up-front" => Ok(Self::UpFront),
            "names" => Ok(Self::Names),
            "auto" => Ok(Self::default()),
            other => match other.strip_prefix("auto:").map(str::parse) {
                Some(Ok(percent @ 0..=100)) => Ok(Self::Auto { percent }),
                _ => Err(InvalidDisclosure(text.into())),
            },
        }
    }
}

impl fmt::Display for Disclosure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UpFront => f.write_str("false"),
            Self::Deferred => f.write_str("true"),
            Self::Names => f.write_str("names"),
            Self::Auto { percent } => write!(f, "auto:{percent}"),
        }
    }
}

/// Text that is no [`Disclosure`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidDisclosure(String);

impl fmt::Display for InvalidDisclosure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "expected `deferred`, `up-front`, `names`, `true`, `false`, `auto`, or `auto:N` with N from 0 to 100, \
             but found {:?}",
            self.0
        )
    }
}

impl std::error::Error for InvalidDisclosure {}
