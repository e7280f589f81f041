//! The places that `pack` must never write to.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use skills_core::path;
use skills_read::check::read_settings;
use skills_read::fs::Disk;
use skills_read::load::UsableSkill;
use skills_write::{SourcePaths, real_path};

use super::kind::Kind;
use crate::project::{Target, Workspace, nearest_manifest};

/// The sources of `skills`, and the skills of the packages around them and around `out`. It fails if
/// output of this `kind` would go in one of them.
pub fn find(
    targets: &[Target],
    skills: &[UsableSkill],
    kind: Kind,
    out: &Path,
) -> Result<SourcePaths> {
    let mut paths = Vec::new();
    for skill in skills {
        paths.extend([skill.place.own_path().to_owned(), skill.place.skill_md.clone()]);
        paths.extend(skill.files.iter().filter_map(|file| file.link_target.clone()));
    }
    // An archive beside the skills is harmless, and one inside a skill would be bundled.
    if kind != Kind::Skill {
        paths.extend(skills_directories(targets, &kind.parent(out)));
    }
    let sources = SourcePaths::from_iter(paths);
    ensure!(
        !sources.contain(&kind.parent(out)),
        "--out would write among the skills in {}; choose another folder",
        path::display(&real_path(&kind.parent(out)))
    );
    Ok(sources)
}

/// The roots of `targets`, and those of the workspaces around them and around `output_dir`.
fn skills_directories(targets: &[Target], output_dir: &Path) -> Vec<PathBuf> {
    let mut dirs = Vec::new();
    let mut manifests = Vec::new();
    for target in targets {
        dirs.extend(target.roots.iter().map(|root| root.path.clone()));
        if let Some(manifest) = target.settings.manifests.first() {
            manifests.push(manifest.clone());
        }
    }
    if let Some(manifest) = nearest_manifest(&real_path(output_dir)) {
        manifests.push(manifest);
    }
    manifests.dedup();
    for manifest in &manifests {
        dirs.extend(roots_in_workspace(manifest));
    }
    dirs
}

/// The skills directories of each member.
fn roots_in_workspace(manifest: &Path) -> Vec<PathBuf> {
    let manifests = match Workspace::at(manifest) {
        Ok(workspace) => workspace.members().map(|member| member.manifest().to_owned()).collect(),
        Err(_) => vec![manifest.to_owned()],
    };
    let settings = manifests.iter().flat_map(|manifest| read_settings(&Disk, manifest));
    settings.flat_map(|settings| settings.roots()).map(|root| root.path).collect()
}
