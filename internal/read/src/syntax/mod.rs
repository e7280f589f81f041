//! The grammars of a skill's files. They turn text into data, and know nothing of rules.

pub mod allow_comment;
pub mod frontmatter;
pub mod invocation;
pub mod markdown;
pub mod yaml;
