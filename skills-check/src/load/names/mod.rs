//! Finds where one skill refers to another by its name.

mod layout;
mod naming;
mod need;
mod wording;
mod words;

pub use naming::needed_names;
pub(crate) use naming::{Cue, Naming, Phrase, Series, namings};
