//! The one way that the installer and `cargo skills` write files.
//!
//! 1. Remove or replace only what a [`Record`] shows that we wrote, and is still as we wrote it.
//! 2. [`Edits::Overwrite`] widens that to the user's edits, and never to a file that they added.
//! 3. Leave all else in place: empty folders, modes and links too. Change files, not whole folders.
//! 4. Never write into or remove one of the [`SourcePaths`], by whatever link it is reached.
//! 5. Compare again just before writing, and hold a [`Lock`] from reading a record to writing it.
//! 6. After a kill, the next run finishes the job and blames nobody.
//! 7. An identical copy that we did not write is the user's. We may use it, and never remove it.
//!
//! A [`Ledger`] loads, checks and saves the records. A [`SkillFolder`] compares a folder with its
//! record and with the files that are wanted there. That gives a [`Change`] or a [`Refusal`], and a
//! [`Job`] carries out changes.
//!
//! This crate is internal and makes no stability promise. Depend on `skills-runtime` instead.

mod contents;
pub mod disposable;
mod job;
mod lock;
mod paths;
mod plan;
mod record;
pub mod single;

pub use contents::{Digest, WantedFile, WantedFiles};
pub use job::{Change, Job, Progress};
pub use lock::Lock;
pub use paths::{SourcePaths, folder_name, metadata, names_in, real_path};
pub use plan::{Deleted, Edits, Plan, Refusal, SkillFolder, has_files};
pub use record::{Ledger, LedgerFormat, Record};
