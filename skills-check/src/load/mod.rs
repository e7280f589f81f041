//! Finds skills and reads them into data. Nothing here knows a rule or a level.

mod discover;
mod document;
mod fields;
mod linker;
mod list;
mod litter;
mod outline;
mod package;
mod place;
mod problem;
mod read;
mod references;
mod secrets;
mod shared;
mod skill;
mod usable;

pub(crate) use discover::{Discovery, Located, discover};
pub(crate) use document::Document;
pub(crate) use fields::{Description, Fields};
pub(crate) use linker::{Destination, Linker, Reference};
pub(crate) use list::OutsideLinks;
pub(crate) use outline::{Identity, Outline};
pub use package::{BuildScript, Package};
pub use place::{Place, Standing};
pub(crate) use problem::{Cause, Problem};
pub(crate) use read::load;
pub(crate) use references::{Form, Near, Target};
pub(crate) use shared::load_shared;
pub use skill::File;
pub(crate) use skill::LoadedSkill;
pub use usable::{SharedFile, Skill};
