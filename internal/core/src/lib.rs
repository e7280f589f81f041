//! The vocabulary of Agent Skills: names, paths, values and catalogs. It opens no file, and has no parser.
//!
//! This crate is internal and makes no stability promise. Depend on `skills-runtime` instead.

pub mod arguments;
pub mod catalog;
pub mod declared;
pub mod delimiters;
pub mod escape;
pub mod git;
pub mod lints;
pub mod markdown;
pub mod name;
pub mod path;
pub mod requirements;
pub mod severity;
pub mod spec;
pub mod suggest;
pub mod text;
pub mod tokens;
pub mod tool_list;
pub mod value;
pub mod vars;
