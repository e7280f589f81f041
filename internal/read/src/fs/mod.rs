//! Where files are read from. Nothing else in this crate touches the disk.

mod disk;
mod memory;
mod overlay;
mod system;

pub use disk::Disk;
pub use memory::Memory;
pub use overlay::Overlay;
pub use system::{Bytes, EntryKind, FileSystem, IgnoredByGit, Metadata};
