//! Finds skills and reads them into data. Nothing here knows a rule or a level.

mod find;
mod left_out;
mod linking;
mod package;
mod parse;
mod place;
mod problem;
mod ship;

pub(crate) use find::discover::{Discovery, discover};
pub use find::discover::{EmptyRoot, FoundSkill};
pub use left_out::{LeftOut, LeftOutReason, RecordedIn};
pub(crate) use linking::attach::Attacher;
pub use linking::linker::{Linker, PathDestination, PathReference};
pub use linking::outline::{Identity, Outline, Requirement};
pub use linking::skill_names::SkillNames;
pub use package::{BuildScript, PackageFacts, WatchedPaths};
pub use parse::document::{LeftOutMention, SkillDocument};
pub use parse::fields::{Description, Fields, required_names};
pub use parse::index::{NearPath, PathIndex};
pub use parse::link::{
    LinkTarget, decode, has_samples, installed_path, is_placeholder, is_usual_folder,
};
pub use parse::outward::{OutwardPath, PathForm};
pub use parse::plain::{PlainPath, plain_paths};
pub(crate) use parse::read::load;
pub(crate) use parse::shared::load_shared;
pub use parse::skill::{LoadedFile, LoadedSkill};
pub use parse::usable::{SharedFile, UsableSkill};
pub use place::{PlaceKind, SkillPlace};
pub use problem::{Cause, Problem};
pub(crate) use ship::links::unwatched_links;
pub(crate) use ship::list::OutsideLinks;
pub use ship::locked::{LOCK_FILE, vendored_dirs};
pub(crate) use ship::shipping::TreeFacts;
