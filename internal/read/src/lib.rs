//! Reads skills and runs the build's rules, for the macro, `cargo skills` and loading at run time.
//!
//! Loading gives data and never a finding. Rules are pure functions over that data, and
//! [`check`] applies their levels. Each module imports only those before it in this list:
//! [`text_file`], [`syntax`], [`diagnostic`], [`config`], [`fs`], [`load`], [`rules`], [`check`] and [`render`].
//!
//! This crate is internal and makes no stability promise. Depend on `skills-runtime` instead.

// Most items are public only for the linter.
#![allow(missing_docs)]

pub mod check;
pub mod config;
pub mod diagnostic;
pub mod fs;
pub mod load;
pub mod render;
pub mod rules;
pub mod syntax;
pub mod text_file;
