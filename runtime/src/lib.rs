//! Embed [Agent Skills](https://agentskills.io) in a binary, and serve them to any agent loop.
//! If it compiles, the skills are valid, whole, and in the binary.
//!
//! ```
//! use serde_json::json;
//! use skills_runtime::{Provider, Registry, Skills, include_skills};
//!
//! static SKILLS: Skills = include_skills!("skills");
//!
//! let registry = Registry::from(&SKILLS);
//! let mut conversation = registry.conversation();
//!
//! // Send these with each request to the model.
//! let system_prompt = conversation.system_prompt();
//! let tools = conversation.tools_json(Provider::Anthropic);
//! assert!(system_prompt.contains("<name>code-review</name>"));
//! assert_eq!(tools[0]["name"], "load_skill");
//!
//! // Answer each tool call that comes back.
//! let reply = match conversation.call("load_skill", &json!({"name": "code-review"})) {
//!     Ok(output) => output.text().to_owned(),
//!     Err(error) => error.to_string(),
//! };
//! assert!(reply.starts_with(r#"<skill name="code-review">"#));
//! ```
//!
//! # Features
//!
//! With `default-features = false`, the crate has only the macros, [`Skills`], [`Skill`] and the catalogs.
//! With the default feature too, a binary holds no YAML, Markdown, async or network code.
//!
//! | Feature | Adds |
//! |---|---|
//! | `agent` (default) | `Registry`, `Conversation`, providers and search |
//! | `extract` | `Skill::extract`, so that scripts can run, and the `cache` and `install` modules |
//! | `parse` | `agent`, and `Skill::parse`, for the text of a `SKILL.md` |
//! | `fs` | All three of those, and `Registry::load` and `Registry::live`, for skills on disk |
//! | `scripts` | `agent`, `extract`, and `Conversation::with_scripts`, a tool that runs a skill's scripts |
//! | `lint` | The rules of `cargo skills check` that only give advice, in the build too |
//! | `compress` | The `compress = true` setting |
//! | `include_dir` | `parse`, and `Registry::add_include_dir` |

#![cfg_attr(docsrs, feature(doc_cfg))]
// A few private methods serve only the agent loop. The default build still finds dead code.
#![cfg_attr(not(feature = "agent"), allow(dead_code))]

// Each layer imports only those above it in this list.
#[cfg(feature = "parse")]
mod finding;
mod skill;

#[cfg(feature = "agent")]
mod search;

#[cfg(feature = "extract")]
mod client;

#[cfg(feature = "agent")]
mod registry;

#[cfg(feature = "extract")]
mod store;

#[cfg(feature = "parse")]
mod load;

#[cfg(feature = "scripts")]
mod scripts;

#[cfg(feature = "agent")]
mod conversation;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

mod macros;

#[cfg(feature = "extract")]
pub use client::{Client, project_root};
#[cfg(feature = "agent")]
pub use conversation::{
    Conversation, Disclosure, ErrorKind, Image, InvalidSetting, Layout, MissingTool, Output,
    Provider, StateError, Tool, ToolDefinition, ToolError, ToolNames,
};
#[cfg(feature = "parse")]
pub use finding::Finding;
#[cfg(feature = "parse")]
pub use load::{LoadError, LoadReport, Severity, Strictness};
#[cfg(feature = "agent")]
pub use registry::{Registry, SearchHit, Shadowed};
#[cfg(feature = "fs")]
pub use registry::{Source, Trust};
#[cfg(feature = "scripts")]
pub use scripts::{ScriptRequest, ScriptRunner};
pub use skill::{
    InvalidSkill, Origin, Resource, Skill, SkillBuilder, Skills, TokenEstimate, UnknownSkill,
};
pub use skills_core::catalog::Format;
pub use skills_core::spec::Irregularity;
pub use skills_core::value::{Value, ValueKind};
#[cfg(feature = "extract")]
pub use store::{cache, install};

/// Embeds skills as [`include_skills!`] does, and gives each a name that the compiler checks.
///
/// Put it on an empty enum. The paths are optional, as they are for `include_skills!`.
///
/// ```
/// #[skills_runtime::skills("skills")]
/// enum Builtin {}
///
/// assert_eq!(Builtin::CodeReview.skill().name(), "code-review");
/// assert_eq!(Builtin::CodeReview.to_string(), "code-review");
/// assert_eq!("code-review".parse(), Ok(Builtin::CodeReview));
/// assert_eq!(Builtin::ALL.len(), Builtin::SKILLS.len());
/// ```
///
/// A variant is the skill's name in UpperCamelCase, documented with its description. Where that is
/// no identifier, or is `ALL` or `SKILLS`, it gets the prefix `Skill`: `Skill3dModel`, `SkillSelf`.
/// Two names that give one variant are an error, so a new skill never renames an old variant.
///
/// The enum derives `Clone`, `Copy`, `Debug`, `Eq`, `Ord` and `Hash`, and implements `Display` and
/// `FromStr`. Write further derives below the attribute. If the dependency is renamed, write
/// `#[skills("skills", crate = new_name)]`.
///
pub use skills_macros::skills;

/// Compiles the Rust blocks of a library's skills against that library, as documentation tests.
///
/// Put it in `src/lib.rs`. `skills-runtime` need only be a dev-dependency, and nothing is embedded.
/// The paths are those of [`include_skills!`].
///
/// ```
/// #[cfg(doctest)]
/// skills_runtime::doctests!("skills");
/// ```
///
/// Each block that is marked `rust` or `rs`, in a `SKILL.md` or in a reference, is compiled and never
/// run. `ignore`, `compile_fail` and hidden lines work as in rustdoc, and a block may use `?` and
/// `.await`. The test's name and the compiler's message have the Markdown file and line.
///
/// If the skills show only fragments, write `doctests!("skills", imports)`. Then only the `use` lines
/// that name this crate are compiled.
///
pub use skills_macros::doctests;
