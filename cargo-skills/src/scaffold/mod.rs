//! The files of a new skill.

mod skill;
mod templates;

pub use skill::{Extras, files, write};
