//! Advice, guesses and fixes for Agent Skills. Nothing here changes what a build embeds.
//!
//! This crate is internal and makes no stability promise. Turn on the feature `lint` of
//! `skills-runtime` instead.

pub mod fix;
mod lints;
mod renames;
pub mod rules;

pub use lints::{Lints, all_rules};
