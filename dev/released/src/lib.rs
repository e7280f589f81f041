//! A program that follows the manual of release 20de440, with a module for each page.
//!
//! It is compiled and never run. If a change breaks it, that change needs an upgrade step in the changelog.

pub mod agent_loop;
#[cfg(feature = "clap")]
pub mod clap;
pub mod getting_started;
pub mod libraries;
#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(feature = "parse")]
pub mod moving;
#[cfg(feature = "scripts")]
pub mod scripts;
#[cfg(feature = "extract")]
pub mod shipping;
pub mod sources;

pub static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();

/// A host keeps what it shares between requests in a type like this.
pub fn share<T: Clone + Send + Sync + 'static>(value: T) -> std::sync::Arc<std::sync::Mutex<T>> {
    std::sync::Arc::new(value.into())
}
