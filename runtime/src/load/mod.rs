//! Skills that are read at run time. Nothing else in this crate uses `skills-read`.

mod convert;
#[cfg(feature = "fs")]
mod disk;
#[cfg(feature = "include_dir")]
mod included;
#[cfg(feature = "fs")]
mod live;
mod report;

#[cfg(feature = "fs")]
pub(crate) use convert::from_disk;
pub use report::{LoadError, LoadReport, Strictness};
pub use skills_read::diagnostic::Severity;
#[cfg(feature = "fs")]
pub(crate) use skills_read::load::UsableSkill;
