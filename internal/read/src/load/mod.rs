//! Finds skills and reads them into data. Nothing here knows a rule or a level.
//!
//! `find` gives the skills under each source, `ship` chooses the files of one, and `skill` reads
//! them. An `outline` of each is kept, through which the `linker` follows paths between skills.

mod document;
mod fields;
mod find;
mod left_out;
mod linker;
mod outline;
mod package;
mod paths;
mod place;
mod problem;
mod ship;
mod skill;
mod stray;

pub use document::{
    Document, LeftOutMention, OutwardPath, PathForm, PlainPath, candidates, plain_paths,
};
pub use fields::{DeclaredName, Description, Fields, required_names};
pub(crate) use find::{Discovery, FoundSkill, discover};
pub use left_out::{LeftOut, LeftOutReason, RecordedIn};
pub use linker::{Destination, Linker, Reference};
pub use outline::{Identity, Outline, SkillNames};
pub(crate) use package::unwatched_links;
pub use package::{BuildScript, PackageFacts, WatchedPaths};
pub use paths::{
    Correction, LinkTarget, PathIndex, decode, has_samples, installed_path, is_placeholder,
    is_usual_folder,
};
pub use place::{PlaceKind, SkillPlace};
pub use problem::{Cause, Problem};
pub(crate) use ship::decide::Tree;
pub use ship::locked::{LOCK_FILE, vendored_dirs};
pub(crate) use ship::walk::OutsideLinks;
pub use skill::{LoadedFile, LoadedSkill, SharedFile, UsableSkill};
pub(crate) use skill::{load, load_shared};
