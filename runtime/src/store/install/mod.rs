//! Installs skills for the user's own agents, from a command-line tool that ships them.
//!
//! ```
//! use skills_runtime::install::{Installer, Outcome, Status};
//! use skills_runtime::{Client, Skills, include_skills};
//!
//! static SKILLS: Skills = include_skills!("skills");
//!
//! # let scratch = tempfile::tempdir()?;
//! # let project = scratch.path();
//! let installer = Installer::new("my-tool", Client::Claude.project_dir(project));
//! for skill in &SKILLS {
//!     assert_eq!(installer.install(skill)?, Outcome::Installed);
//!     assert_eq!(installer.status(skill)?, Status::Current);
//! }
//! for name in installer.installed()? {
//!     assert_eq!(installer.uninstall(&name)?, Outcome::Removed);
//! }
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! Files are those of the source, less `evals/`. A path through a category or to a shared file is
//! corrected, and that file comes along. What was installed, and by which tool, is recorded
//! in `.skills-install/NAME.json` beside the skills. Files that the user adds to a skill are kept.

mod codex;
mod earlier;
mod installer;
pub(crate) mod record;
mod refresh;
pub(crate) mod removal;
mod status;

pub use installer::Installer;
pub use semver::Version;
pub use status::{Conflict, Outcome, Status};
