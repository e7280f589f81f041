//! Finds the folders that skills come from, so that an installer never writes there.

use std::collections::BTreeSet;
use std::path::Path;

use skills_core::path;
use skills_write::{SourcePaths, real_path};

use crate::skill::Skill;
use crate::skill::embedded::ProjectMarks;

/// A source in a checkout of `package`. Both paths are from one folder of the checkout.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SourceInCheckout<'a> {
    package: &'a str,
    manifest: &'a str,
    source: &'a str,
}

/// The sources of `skills`, as far as the skills directory `dir` could be among them. Even without a
/// skill, that is the `skills` folder of a package which has the name of the `tool`.
pub(super) fn sources_of(tool: &str, dir: &Path, skills: &[&Skill]) -> SourcePaths {
    let mut found = Vec::new();
    let usual = SourceInCheckout { package: tool, manifest: "Cargo.toml", source: "skills" };
    let mut in_checkouts = BTreeSet::from([usual]);
    for skill in skills {
        if let Some(folder) = skill.location().and_then(Path::parent) {
            found.push(folder.to_owned());
        }
        if let Some(&ProjectMarks { package, sources }) = skill.checkout() {
            for &(manifest, source) in sources {
                in_checkouts.insert(SourceInCheckout { package, manifest, source });
            }
        }
    }
    let dir = real_path(dir);
    for SourceInCheckout { package, manifest, source } in in_checkouts {
        for ancestor in dir.ancestors() {
            if names_package(&path::join(ancestor, manifest), package) {
                found.push(path::join(ancestor, source));
            }
        }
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
