//! Finds skills and reads them into data. Nothing here knows a rule or a level.

mod checkout;
mod correction;
mod discover;
mod document;
mod fields;
mod git;
mod glob_sources;
mod ignore;
mod left_out;
mod leftovers;
mod linker;
mod links;
mod list;
mod locked;
mod mentions;
mod outline;
mod package;
mod place;
mod policy;
mod problem;
mod read;
mod references;
mod secrets;
mod shared;
mod shipping;
mod skill;
mod skill_names;
mod stray;
mod usable;

pub(crate) use discover::{Discovery, EmptyRoot, FoundSkill, discover};
pub(crate) use document::{LeftOutMention, SkillDocument};
pub use fields::required_names;
pub(crate) use fields::{DeclaredName, Description, Fields};
pub(crate) use left_out::RecordedIn;
pub use left_out::{LeftOut, LeftOutReason};
pub use leftovers::KEPT_DIR;
pub(crate) use linker::{Linker, PathDestination, PathReference};
pub(crate) use links::unwatched_links;
pub(crate) use list::OutsideLinks;
pub use locked::{LOCK_FILE, vendored_dirs};
pub(crate) use mentions::name_mentions;
pub(crate) use outline::{Identity, Outline};
pub use package::{BuildScript, PackageFacts, WatchedPaths};
pub use place::{PlaceKind, SkillPlace};
pub(crate) use problem::{Cause, Problem};
pub(crate) use read::load;
pub(crate) use references::{
    LinkTarget, NearPath, PathForm, has_samples, installed_path, is_page_or_script,
};
pub(crate) use shared::load_shared;
pub(crate) use shipping::TreeFacts;
pub use skill::LoadedFile;
pub(crate) use skill::LoadedSkill;
pub(crate) use skill_names::SkillNames;
pub use usable::{SharedFile, UsableSkill};
