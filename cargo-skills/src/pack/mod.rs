//! Writes skills for places that take no binary.

mod archive;
mod kind;
mod limits;
pub mod origin;
mod output;
mod plugin;
mod plugin_keys;
mod record;
pub mod sources;
mod well_known;

pub use kind::Kind;
pub use output::{Packed, Packer, Packing};
