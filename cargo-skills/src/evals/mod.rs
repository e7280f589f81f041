//! Finds out whether the right skill loads for a request.

pub mod cases;
mod client;
pub mod endpoint;
pub mod model;
pub mod outcome;
