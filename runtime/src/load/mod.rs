//! Skills that are read at run time. Nothing else in this crate uses `skills-read`.

pub(crate) mod convert;
#[cfg(feature = "fs")]
mod disk;
#[cfg(feature = "include_dir")]
mod included;
#[cfg(feature = "fs")]
mod live;
mod report;

pub use report::{LoadError, LoadReport, Strictness};
pub use skills_read::diagnostic::Severity;
