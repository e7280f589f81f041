//! Finds out whether the right skill loads for a request.

pub mod api;
mod case_file;
pub mod cases;
pub mod model;
pub mod outcome;
