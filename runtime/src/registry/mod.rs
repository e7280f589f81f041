//! The skills that an agent has, from all their sources.

mod handle;
pub(crate) mod layers;
mod merged;
#[cfg(feature = "fs")]
pub(crate) mod on_disk;
mod search;
mod shadowed;
mod snapshot;
#[cfg(feature = "fs")]
mod source;

pub use handle::Registry;
pub use search::SearchHit;
pub use shadowed::Shadowed;
pub(crate) use snapshot::Snapshot;
#[cfg(feature = "fs")]
pub use source::{Source, Trust};
