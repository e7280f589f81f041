//! `doctests!`: the Rust blocks of skills, as documentation tests.

mod block;
mod expand;

pub(crate) use expand::expand;
