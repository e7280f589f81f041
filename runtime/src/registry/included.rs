//! Loading skills from an `include_dir::Dir`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use include_dir::Dir;
use skills_core::{Options, memory};

use super::{BuiltIn, Registry};
use crate::{LoadError, LoadReport, Origin, Skill, Strictness};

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
        let mut files = BTreeMap::new();
        collect(dir, &mut files);
        let found = memory::read_tree(files, &Options::default());
        let mut report = LoadReport::new(found.diagnostics).accept(strictness)?;
        let skills: Vec<_> = found
            .skills
            .into_iter()
            .map(|skill| Skill::from_checked(skill, Origin::BuiltIn))
            .collect();
        self.change(|layers| layers.built_in.push(BuiltIn::Included(skills.clone())));
        report.shadowed = self.shadowed();
        report
            .shadowed
            .retain(|case| skills.iter().any(|skill| skill.name() == case.winner().name()));
        Ok(report)
    }
}

fn collect(dir: &Dir<'static>, files: &mut BTreeMap<String, Cow<'static, [u8]>>) {
    for entry in dir.entries() {
        match entry {
            include_dir::DirEntry::Dir(dir) => collect(dir, files),
            include_dir::DirEntry::File(file) => {
                files.insert(file.path().to_string_lossy().into_owned(), file.contents().into());
            }
        }
    }
}
