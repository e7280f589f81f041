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

macro_rules! with_parse {
    ($($item:item)*) => { $(#[cfg(feature = "parse")] $item)* };
}

with_parse! {
    pub mod diagnostic;
    pub mod disk;
    pub mod fix;
    pub mod frontmatter;
    #[cfg(feature = "run-time")]
    pub mod memory;
    pub mod parallel;
    pub mod render;
    pub mod rules;
    pub mod settings;
    pub mod skill;
    pub mod text;

    mod collection;
    mod examine;
    mod references;
    mod report;
    mod secrets;

    pub use collection::Collection;
    pub use report::{Options, Report};
}
