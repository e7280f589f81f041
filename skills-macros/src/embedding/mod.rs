//! Decides what goes into the binary, as plain data.

mod blobs;
mod checkout;
mod data;
mod make;
mod paths;
mod table;

pub(crate) use data::{Blob, CheckoutPaths, EmbeddedBytes, Embedding, FileRow, SkillRow, Storage};
pub(crate) use make::make;
