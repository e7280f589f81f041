//! Finds where one skill refers to another by its name.

mod cursor;
mod find;
mod mention;
mod need;
mod surroundings;
mod wording;
mod words;

pub(crate) use find::name_mentions;
pub use find::needed_names;
pub(crate) use mention::{Cue, NameMention, Phrase, Series};
