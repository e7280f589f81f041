//! The feature `extract`.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Client, Conversation, Skill, cache, project_root};

use crate::traits::{Choice, Common};

implements!(Installer: Common);
implements!(Client: Choice);
implements!(Conflict, Outcome, Status: Common | Eq | Display);

variants!(Client: Agents, Claude);

pub const STATUSES: [Status; 4] =
    [Status::NotInstalled, Status::Current, Status::Outdated, Status::Conflict(Conflict::Foreign)];
pub const OUTCOMES: [Outcome; 6] = [
    Outcome::Installed,
    Outcome::Updated,
    Outcome::Unchanged,
    Outcome::Removed,
    Outcome::RemovedExceptAdditions,
    Outcome::Refused(Conflict::Edited(Vec::<String>::new())),
];

pub fn extracting<'a, P: AsRef<Path>, D: Into<PathBuf>, K: IntoIterator<Item = &'a Skill>>() {
    let _: fn(&Skill, P) -> io::Result<PathBuf> = Skill::extract;
    let _: fn(Conversation, D) -> Conversation = Conversation::with_cache_dir;
    let _: fn(&str) -> Option<PathBuf> = cache::user_dir;
    let _: fn(P, K, Duration) -> io::Result<Vec<PathBuf>> = cache::prune;
}

pub fn installing<P: AsRef<Path>, D: Into<PathBuf>, T: Into<String>>() {
    let _: fn(P) -> PathBuf = project_root;
    let _: fn(Client, P) -> PathBuf = Client::project_dir;
    let _: fn(Client) -> Option<PathBuf> = Client::user_dir;

    let _: fn(T, D) -> Installer = Installer::new;
    let _: fn(Installer) -> Installer = Installer::force;
    let _: fn(&Installer) -> &Path = Installer::dir;
    let _: fn(&Installer) -> io::Result<Vec<String>> = Installer::installed;
    let _: fn(&Installer, &Skill) -> io::Result<Status> = Installer::status;
    let _: fn(&Installer, &Skill) -> io::Result<Outcome> = Installer::install;
    let _: fn(&Installer, &str) -> io::Result<Outcome> = Installer::uninstall;
}
