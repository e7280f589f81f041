//! Ranks skills against a request.

pub mod bm25;
pub mod index;
pub mod terms;
pub mod vocabulary;
