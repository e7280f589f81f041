//! The one reader and rule engine behind `skills-runtime` and `cargo skills`.
//!
//! This crate is internal and makes no stability promise. Depend on `skills-runtime` instead.
//!
//! The macro runs this code unoptimized on every build. That is why loops over whole files index
//! bytes by hand or call precompiled parts of `std`, where an iterator chain would read better.

// Some helpers serve only the modules that the macro leaves out.
#![cfg_attr(not(feature = "run-time"), allow(dead_code))]

pub mod catalog;
pub mod escape;
pub mod name;
pub mod packed;
#[cfg(feature = "run-time")]
pub mod search;
pub mod sort;
pub mod spec;
pub mod suggest;
pub mod tokens;

#[cfg(feature = "parse")]
pub mod diagnostic;
#[cfg(feature = "parse")]
pub mod disk;
#[cfg(feature = "parse")]
pub mod fix;
#[cfg(feature = "parse")]
pub mod frontmatter;
#[cfg(all(feature = "parse", feature = "run-time"))]
pub mod memory;
#[cfg(feature = "parse")]
pub mod parallel;
#[cfg(feature = "parse")]
pub mod render;
#[cfg(feature = "parse")]
pub mod rules;
#[cfg(feature = "parse")]
pub mod settings;
#[cfg(feature = "parse")]
pub mod skill;
#[cfg(feature = "parse")]
pub mod text;

#[cfg(feature = "parse")]
mod collection;
#[cfg(feature = "parse")]
mod examine;
#[cfg(feature = "parse")]
mod references;
#[cfg(feature = "parse")]
mod report;
#[cfg(feature = "parse")]
mod secrets;

#[cfg(feature = "parse")]
pub use collection::Collection;
#[cfg(feature = "parse")]
pub use report::{Options, Report};
