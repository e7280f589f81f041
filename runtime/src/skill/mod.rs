//! One skill, wherever it came from, and the set that a macro embeds.

mod builder;
#[cfg(feature = "fs")]
mod confined;
pub(crate) mod embedded;
mod fields;
pub(crate) mod handle;
mod links;
pub(crate) mod resource;
pub(crate) mod set;
mod tokens;

pub use builder::{InvalidSkill, SkillBuilder};
pub use handle::{Origin, Skill};
pub use resource::Resource;
pub use set::{Skills, UnknownSkill};
pub use tokens::{TokenEstimate, estimate_tokens};
