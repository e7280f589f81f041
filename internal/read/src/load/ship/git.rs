//! Asks git for a second opinion. It never changes what ships, and without git there is none.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::fs::{FileSystem, IgnoredByGit};

/// Git is asked once for each source, and once for each other repository that is met.
#[derive(Default)]
pub(crate) struct GitAnswers(Mutex<HashMap<PathBuf, Arc<IgnoredByGit>>>);

impl GitAnswers {
    /// What git ignores around the real folder `dir`, which is in `repository`.
    pub fn around(
        &self,
        fs: &dyn FileSystem,
        repository: &Path,
        source: &Path,
        dir: &Path,
    ) -> Arc<IgnoredByGit> {
        let is_in_source = source.starts_with(repository) && dir.starts_with(source);
        let scope = if is_in_source { source } else { repository };
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry(scope.into()).or_insert_with(|| {
            let mut ignored = fs.ignored_by_git(repository, scope);
            // That git ignores a whole source, such as a generated one, says nothing of its files.
            ignored.untracked.retain(|path| !source.starts_with(path));
            Arc::new(ignored)
        });
        answer.clone()
    }
}

/// Whether `paths` have `path`, or something in it.
pub(crate) fn has_at_or_in(paths: &BTreeSet<PathBuf>, path: &Path) -> bool {
    paths.range(path.to_owned()..).next().is_some_and(|first| first.starts_with(path))
}
