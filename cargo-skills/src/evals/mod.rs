//! Finds out whether the right skill loads for a request.

mod api;
pub mod cases;
mod client;
pub mod endpoint;
mod files;
pub mod model;
pub mod outcome;
mod request;
mod shapes;

pub use api::Api;
