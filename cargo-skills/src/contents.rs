//! A skill's files in memory, to be copied somewhere else.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_runtime::Skill;

pub struct File {
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

/// By their paths in the skill.
pub struct Contents(pub BTreeMap<String, File>);

impl Contents {
    /// The `SKILL.md`, and each resource whose path is `wanted`.
    pub fn of(skill: &Skill, wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let skill_md = File { bytes: skill.skill_md().into(), is_executable: false };
        let mut files = BTreeMap::from([(SKILL_MD.to_owned(), skill_md)]);
        for resource in skill.resources().filter(|resource| wanted(resource.path())) {
            let place =
                || format!("{} of the skill {}", quoted(resource.path()), quoted(skill.name()));
            ensure!(path::is_writable(resource.path()), "{} is no path on this system", place());
            let bytes = resource.read().with_context(|| format!("cannot read {}", place()))?.into();
            files.insert(
                resource.path().into(),
                File { bytes, is_executable: resource.is_executable() },
            );
        }
        Ok(Self(files))
    }

    /// Writes the files under `dir`, which has none of them.
    pub fn write(&self, dir: &Path) -> Result<()> {
        for (path, file) in &self.0 {
            let path = path::join(dir, path);
            path.parent().map_or(Ok(()), fs_err::create_dir_all)?;
            let mut options = fs_err::OpenOptions::new();
            #[cfg(unix)]
            fs_err::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if file.is_executable { 0o777 } else { 0o666 },
            );
            options.write(true).create_new(true).open(path)?.write_all(&file.bytes)?;
        }
        Ok(())
    }
}

/// `name`, if a folder can be called that. A name that breaks the rules can contain anything.
pub fn folder_name(name: &str) -> Result<&str> {
    let is_usable =
        path::is_writable(name) && !name.contains(['/', '\\']) && !name.starts_with('.');
    is_usable
        .then_some(name)
        .with_context(|| format!("{} cannot be the name of a folder", quoted(name)))
}

/// As in `sha256:0123…`.
pub fn digest(bytes: &[u8]) -> String {
    let hex: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{hex}")
}
