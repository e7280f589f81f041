//! Finds skills and reads them into data. Nothing here knows a rule or a level.

mod discover;
mod document;
mod fields;
mod list;
mod litter;
mod package;
mod problem;
mod read;
mod references;
mod secrets;
mod skill;
mod usable;

pub(crate) use discover::{Located, discover};
pub(crate) use document::Document;
pub(crate) use fields::{Description, Fields};
pub(crate) use list::OutsideLinks;
pub use package::{BuildScript, Package};
pub(crate) use problem::{Cause, Problem};
pub(crate) use read::load;
pub(crate) use references::{Near, Target};
pub(crate) use skill::LoadedSkill;
pub use skill::{File, Place};
pub use usable::Skill;
