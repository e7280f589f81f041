//! Writes skills for places that take no binary.

mod archive;
mod kind;
pub mod origin;
mod output;
mod plugin;
mod record;
pub mod sources;
mod well_known;

pub use kind::Kind;
pub use output::{Packed, Packer, Packing};
