//! One skill, wherever it came from, and the set that a macro embeds.

mod builder;
#[cfg(feature = "fs")]
mod confined;
pub(crate) mod embedded;
pub(crate) mod handle;
pub(crate) mod resource;
pub(crate) mod set;

pub use builder::{InvalidSkill, SkillBuilder};
pub use handle::{Origin, Skill, TokenEstimate};
pub use resource::Resource;
pub use set::{Skills, UnknownSkill};
