//! What is known of the cargo package that embeds the skills, and what its build script watches.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use skills_core::path;

use super::problem::{Cause, Problem};
use crate::config::Root;
use crate::fs::{EntryKind, FileSystem};

/// The facts for `untracked-dir` and `not-packaged`. The macro and the command each find them out
/// in their own way.
#[derive(Clone, Debug)]
pub struct PackageFacts {
    /// The package's folder.
    pub dir: PathBuf,
    /// The sources that are in its own files.
    pub roots: Vec<Root>,
    /// Its build script, if that was looked at.
    pub build_script: Option<BuildScript>,
    /// The files that `cargo package` would keep, if cargo was asked.
    pub packaged: Option<HashSet<PathBuf>>,
}

impl PackageFacts {
    /// The package in `dir` that embeds `roots`.
    pub fn new(
        dir: &Path,
        roots: &[Root],
        build_script: Option<BuildScript>,
        packaged: Option<HashSet<PathBuf>>,
    ) -> Self {
        Self { dir: dir.into(), roots: Root::written_by_hand(roots), build_script, packaged }
    }
}

/// What a package has for a build script.
#[derive(Clone, Debug)]
pub enum BuildScript {
    /// There is none, and cargo would run a `build.rs`.
    Missing,
    /// The manifest says `build = false`.
    Disabled,
    /// There is one.
    Present {
        /// Where it is.
        path: PathBuf,
        /// The skills directories that it does not watch.
        unwatched: Vec<Root>,
        /// All that it watches.
        watched: WatchedPaths,
    },
}

/// The paths that a build script gives to `rerun-if-changed`.
#[derive(Clone, Debug)]
pub struct WatchedPaths(pub Vec<String>);

impl WatchedPaths {
    /// Whether one of them is `path`, or a folder above it. All are from the package's folder.
    pub(crate) fn cover(&self, path: &str) -> bool {
        let path = without_dots(path);
        self.0.iter().any(|watched| {
            let rest = path.strip_prefix(without_dots(watched));
            rest.is_ok_and(|rest| !rest.starts_with("..") && !rest.is_absolute())
        })
    }
}

fn without_dots(path: &str) -> PathBuf {
    Path::new(path).components().filter(|part| *part != Component::CurDir).collect()
}

/// A problem for each link on the way to `paths` that the build script of `package` does not watch.
///
/// Cargo looks at the time of a link only if it is in a folder that a build script watches, or is
/// that folder. With `skills/a -> ../current/a` and `current -> v1`, it sees the first and not the second.
pub(crate) fn unwatched_links(
    fs: &dyn FileSystem,
    package: &PackageFacts,
    paths: &[PathBuf],
) -> Vec<Problem> {
    let Some(BuildScript::Present { watched, .. }) = &package.build_script else {
        return Vec::new();
    };
    let Ok(real_package) = fs.resolve(&package.dir) else { return Vec::new() };
    let mut links = BTreeSet::new();
    // Watching the sources covers these, and a source that is not watched has a finding of its own.
    let mut covered = BTreeSet::new();
    let mut sources = package.roots.clone();
    sources.retain(|root| fs.is(EntryKind::Folder, &root.path));
    covered.extend(sources.iter().filter_map(|root| fs.resolve(&root.path).ok()));
    for path in paths {
        add_links_on_way(fs, path, &package.dir, &mut links);
        let is_in_source = |part: &&Path| sources.iter().any(|root| part.starts_with(&root.path));
        covered.extend(
            path.ancestors().take_while(is_in_source).filter_map(|part| in_real_folder(fs, part)),
        );
    }

    let mut problems = Vec::new();
    for link in links {
        // Cargo follows a link to a file, so only the link's folder shows the change.
        let to_watch =
            if fs.is(EntryKind::Folder, &link) { &link } else { link.parent().unwrap_or(&link) };
        let to_watch = path::display(Path::new(&path::between(&real_package, to_watch)));
        if !link.ancestors().any(|part| covered.contains(part)) && !watched.cover(&to_watch) {
            let shown = package.dir.join(path::between(&real_package, &link));
            problems.push(Problem::at(&shown, Cause::UnwatchedLink { to_watch }));
        }
    }
    problems
}

/// Adds each link that opening `path` goes through, apart from those on the way to the package.
fn add_links_on_way(
    fs: &dyn FileSystem,
    path: &Path,
    package_dir: &Path,
    links: &mut BTreeSet<PathBuf>,
) {
    for part in path.ancestors().take_while(|part| !package_dir.starts_with(part)) {
        if let Some(text) = fs.link_text(part)
            && let Some(link) = in_real_folder(fs, part)
            && links.insert(link.clone())
        {
            add_links_on_way(fs, &link.with_file_name(text), package_dir, links);
        }
    }
}

/// `path`, with every link resolved but its last name.
fn in_real_folder(fs: &dyn FileSystem, path: &Path) -> Option<PathBuf> {
    Some(fs.resolve(path.parent()?).ok()?.join(path.file_name()?))
}
