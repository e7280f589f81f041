//! The skills that an agent has, from all their sources.

mod handle;
#[cfg(feature = "fs")]
pub(crate) mod on_disk;
mod snapshot;

#[cfg(feature = "fs")]
pub(crate) use handle::Follower;
pub use handle::Registry;
#[cfg(feature = "fs")]
pub use on_disk::{Source, Trust};
pub(crate) use snapshot::Snapshot;
pub use snapshot::{SearchHit, Shadowed};
