//! Where agent clients keep skills.

mod convention;
mod lookup;
mod rows;

pub use lookup::{Places, project_root};
pub use rows::Client;
