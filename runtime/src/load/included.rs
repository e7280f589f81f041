//! Loading skills from an `include_dir::Dir`.

use std::path::Path;

use include_dir::{Dir, DirEntry};
use skills_read::fs::Memory;

use super::convert::from_memory;
use super::report::{LoadError, LoadReport, Strictness};
use crate::registry::Registry;
use crate::skill::Origin;

impl Registry {
    /// Adds the skills in a directory that `include_dir!` embedded, as built-in ones.
    ///
    /// This is for moving over. They are parsed and checked now rather than at compile time, and
    /// only a shebang makes a file executable.
    ///
    /// # Errors
    ///
    /// Only when strict, if a finding would fail a build. The registry is then unchanged.
    pub fn add_include_dir(
        &self,
        dir: &Dir<'static>,
        strictness: Strictness,
    ) -> Result<LoadReport, LoadError> {
        let (skills, report) =
            from_memory(&Memory::from_iter(files(dir)), dir.path(), Origin::BuiltIn);
        let mut report = report.accept(strictness)?;
        self.change(|layers| layers.built_in.push(skills.clone().into()));
        let is_new = |name: &str| skills.iter().any(|skill| skill.name() == name);
        report.shadowed = self.shadowed();
        report.shadowed.retain(|case| is_new(case.winner().name()));
        Ok(report)
    }
}

fn files(dir: &Dir<'static>) -> Vec<(&'static Path, &'static [u8])> {
    let mut all = Vec::new();
    for entry in dir.entries() {
        match entry {
            DirEntry::Dir(dir) => all.extend(files(dir)),
            DirEntry::File(file) => all.push((file.path(), file.contents())),
        }
    }
    all
}
