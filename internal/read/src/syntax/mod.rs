//! The grammars of a skill's files. They turn text into data, and know nothing of rules.

pub(crate) mod allow_comment;
pub(crate) mod fence;
pub(crate) mod frontmatter;
pub(crate) mod invocation;
pub mod markdown;
pub mod yaml;
