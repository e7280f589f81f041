//! Reads the files of one skill into data.

pub(super) mod document;
pub(super) mod fields;
pub(super) mod index;
pub(super) mod link;
pub(super) mod outward;
pub(super) mod plain;
pub(super) mod policy;
pub(super) mod read;
pub(super) mod shared;
pub(super) mod skill;
pub(super) mod usable;
