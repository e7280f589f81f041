//! Ranks skills against a request.

pub mod bm25;
pub mod index;
pub mod spelling;
pub mod terms;
pub mod vocabulary;
