//! Finds the symbolic links that choose what ships, and that cargo would not see being changed.
//!
//! Cargo looks at the time of a link only if it is in a folder that a build script watches, or is
//! that folder. With `skills/a -> ../current/a` and `current -> v1`, it sees the first and not the second.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_core::path;

use crate::fs::{EntryKind, FileSystem};
use crate::load::package::{BuildScript, PackageFacts};
use crate::load::problem::{Cause, Problem};

/// A problem for each link on the way to `paths` that the build script of `package` does not watch.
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
