//! The skills that an agent has, from all their sources.

mod handle;
mod in_force;
pub(crate) mod layers;
#[cfg(feature = "fs")]
pub(crate) mod on_disk;
mod snapshot;
#[cfg(feature = "fs")]
mod source;

pub use handle::Registry;
pub(crate) use snapshot::Snapshot;
pub use snapshot::{SearchHit, Shadowed};
#[cfg(feature = "fs")]
pub use source::{Source, Trust};
