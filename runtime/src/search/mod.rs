//! Ranks skills against a request.

pub mod index;
pub mod terms;
