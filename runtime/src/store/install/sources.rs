//! Finds the folders that skills come from, so that an installer never writes there.

use std::collections::BTreeSet;
use std::path::Path;

use skills_core::path;
use skills_write::{SourcePaths, real_path};

use crate::skill::Skill;
use crate::skill::embedded::ProjectMarks;

/// The sources of `skills`, as far as the skills directory `dir` could be among them. Even without a
/// skill, that is the `skills` folder of a package which has the name of the `tool`.
pub(super) fn sources_of<'a>(
    tool: &str,
    dir: &Path,
    skills: impl IntoIterator<Item = &'a Skill>,
) -> SourcePaths {
    let mut found = Vec::new();
    let mut in_checkouts = BTreeSet::from([(tool, "Cargo.toml", "skills")]);
    for skill in skills {
        found.extend(skill.location().and_then(Path::parent).map(Path::to_owned));
        if let Some(ProjectMarks { package, sources }) = skill.checkout() {
            in_checkouts
                .extend(sources.iter().map(|&(manifest, source)| (*package, manifest, source)));
        }
    }
    let dir = real_path(dir);
    for (package, manifest, source) in in_checkouts {
        let is_checkout = |top: &&Path| names_package(&path::join(top, manifest), package);
        found.extend(dir.ancestors().filter(is_checkout).map(|top| path::join(top, source)));
    }
    found.into_iter().collect()
}

/// Whether `manifest` has the line `name = "PACKAGE"`. The runtime has no TOML parser.
fn names_package(manifest: &Path, package: &str) -> bool {
    let Ok(Some(bytes)) = skills_write::single::read(manifest) else { return false };
    String::from_utf8_lossy(&bytes).lines().any(|line| {
        let setting = line.split('#').next().unwrap_or_default();
        setting.replace([' ', '\t', '"', '\''], "").strip_prefix("name=") == Some(package)
    })
}
