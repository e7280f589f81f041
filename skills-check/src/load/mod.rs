//! Finds skills and reads them into data. Nothing here knows a rule or a level.

mod checkout;
mod correction;
mod discover;
mod document;
mod fields;
mod linker;
mod list;
mod litter;
mod outline;
mod package;
mod place;
mod policy;
mod problem;
mod read;
mod references;
mod secrets;
mod shared;
mod skill;
mod stray;
mod usable;

pub(crate) use correction::Correction;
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
pub(crate) use references::{Form, Near, Target, installed_path, is_written_to};
pub(crate) use shared::load_shared;
pub use skill::File;
pub(crate) use skill::LoadedSkill;
pub use usable::{SharedFile, Skill};
