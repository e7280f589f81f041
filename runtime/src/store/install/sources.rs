//! Finds the folders that skills come from, so that an installer never writes there.

use std::path::Path;

use skills_core::path;
use skills_write::{Sources, real_path};

use crate::skill::Skill;
use crate::skill::record::Checkout;

/// The sources of `skills`, as far as the skills directory `dir` could be among them.
pub(super) fn sources_of<'a>(skills: impl IntoIterator<Item = &'a Skill>, dir: &Path) -> Sources {
    let mut found = Vec::new();
    let mut checkouts = Vec::<&Checkout>::new();
    for skill in skills {
        found.extend(skill.location().and_then(Path::parent).map(Path::to_owned));
        if let Some(checkout) = skill.checkout()
            && !checkouts.iter().any(|known| std::ptr::eq(*known, checkout))
        {
            checkouts.push(checkout);
        }
    }
    let dir = real_path(dir);
    for Checkout { package, sources } in checkouts {
        for (manifest, source) in *sources {
            let is_checkout = |top: &&Path| names_package(&path::join(top, manifest), package);
            found.extend(dir.ancestors().filter(is_checkout).map(|top| path::join(top, source)));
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
