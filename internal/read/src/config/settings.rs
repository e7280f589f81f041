//! A package's settings, and the folders that they name.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use skills_core::vars::Vars;

use super::globs::Globs;
use super::levels::Levels;
use super::limits::Limits;
use super::root::{Root, RootKind};
use super::variables::{self, Unset, Variables};
use crate::diagnostic::Location;

/// The skills directory of a package that names none.
pub const DEFAULT_DIR: &str = "skills";
const MANIFEST_DIR: &str = "CARGO_MANIFEST_DIR";

/// A package's settings.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The folder that paths are relative to, if there is a package.
    pub package_dir: Option<PathBuf>,
    /// The manifests that were read: the package's, and then the workspace's.
    pub manifests: Vec<PathBuf>,
    /// The keys that choose what ships, and that the package would lose without its workspace.
    pub inherited: Vec<&'static str>,
    /// Whether the package has `workspace = true`.
    pub declares_inheritance: bool,
    /// Whether cargo unpacked the package, from a registry or for `cargo vendor`.
    pub is_published: bool,
    /// Whether the skills are to be copied into a package, each as a folder at the top of a source.
    pub is_upstream: bool,
    /// Which `.gitignore` files count.
    pub ignore_scope: IgnoreScope,
    /// The `dirs` key, where it is given.
    pub dirs: Option<Vec<String>>,
    /// Folders of which one build embeds only one.
    pub alternatives: Vec<String>,
    /// Files outside any skill that skills may link to.
    pub shared: Vec<String>,
    /// The skills that these name, and that come from elsewhere.
    pub external: Vec<glob::Pattern>,
    /// More of those, which the command knows to exist.
    pub at_hand: BTreeSet<String>,
    pub exclude: Globs,
    /// The files that ship though they would be left out.
    pub include: Globs,
    /// The `vars` key, as it is written.
    pub(crate) written_vars: Vars,
    /// What is filled in, once the variables are [bound](Self::bind).
    pub vars: Vars,
    /// The values that were [bound](Self::bind).
    pub variables: Variables,
    /// The names that had no value then.
    pub unset_variables: BTreeSet<String>,
    /// Generated sources that are not there to be read. They count as if their variable were unset.
    pub unavailable: BTreeSet<String>,
    /// Whether release builds compress resources.
    pub compress: bool,
    /// The `catalog-budget` key.
    pub catalog_budget: Option<Budget>,
    /// The level of each rule.
    pub levels: Levels,
    /// The size limits.
    pub limits: Limits,
}

/// Which `.gitignore` files count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IgnoreScope {
    /// All, from a file's folder up to its repository. Git gives a second opinion.
    #[default]
    Tree,
    /// Only those inside a skill, for skills that are loaded at run time.
    InsideSkills,
    /// None, for a commit that was fetched.
    Nowhere,
}

/// The most that the XML catalog may cost.
#[derive(Clone, Debug)]
pub struct Budget {
    /// In estimated tokens.
    pub tokens: usize,
    pub location: Location,
}

impl Settings {
    /// The defaults, for a package in `dir` that has no manifest.
    pub fn without_manifest(dir: &Path) -> Self {
        Self { package_dir: Some(dir.into()), ..Self::default() }
    }

    /// The package's folder, or the empty path.
    pub fn package_dir(&self) -> &Path {
        self.package_dir.as_deref().unwrap_or(Path::new(""))
    }

    /// The sources in `dirs`, as they are written.
    pub fn dirs(&self) -> Vec<String> {
        self.dirs.clone().unwrap_or_else(|| vec![DEFAULT_DIR.into()])
    }

    /// Looks up each variable in `sources` and in `vars`. Returns those in `vars` that have no
    /// value, whose placeholders then stay as they are.
    pub fn bind(
        &mut self,
        sources: &[String],
        mut value: impl FnMut(&str) -> Option<String>,
    ) -> Vec<Unset> {
        let texts = sources.iter().chain(self.written_vars.values());
        for name in texts.flat_map(|text| variables::names(text)) {
            if let Some(value) = value(&name) {
                self.variables.insert(name, value);
            } else {
                self.unset_variables.insert(name);
            }
        }
        self.expand_vars()
    }

    /// Works out each of the `vars` from the bound variables. Returns the variables that it lacks.
    fn expand_vars(&mut self) -> Vec<Unset> {
        let mut unset = Vec::new();
        for (name, written) in &self.written_vars {
            match variables::expand(written, &mut |name| self.variables.get(name).cloned()) {
                Ok(value) => {
                    self.vars.insert(name.clone(), value.replace("\r\n", "\n"));
                }
                Err(variable) => unset.push(variable),
            }
        }
        unset
    }

    /// The sources in `dirs` whose variables have values.
    pub fn roots(&self) -> Vec<Root> {
        self.dirs().iter().filter_map(|dir| self.root(dir).ok()).collect()
    }

    /// What a path in the settings, or in a macro call, names.
    pub fn root(&self, written: &str) -> Result<Root, Unset> {
        let expanded = variables::expand(written, &mut |name| self.variable(name))?;
        let used_variables = variables::names(written);
        if self.unavailable.contains(written)
            && let Some(name) = used_variables.first()
        {
            return Err(Unset(name.clone()));
        }

        let (start, glob) = split_glob(expanded);
        let joined = self.package_dir().join(&start);
        let path: PathBuf = joined.components().filter(|part| *part != Component::CurDir).collect();
        let is_generated = Path::new(&start).is_absolute()
            && used_variables.iter().any(|name| name != MANIFEST_DIR);
        let kind = if is_generated { RootKind::Generated } else { RootKind::Source };
        // A variable may have given an absolute path to a place in the package.
        let relative = match path.strip_prefix(self.package_dir()) {
            Ok(inside) if !used_variables.is_empty() => skills_core::path::display(inside),
            _ => start,
        };
        Ok(Root { relative, path, glob, kind })
    }

    /// The value of a variable in a path.
    fn variable(&self, name: &str) -> Option<String> {
        if name == MANIFEST_DIR {
            return self.package_dir().to_str().map(String::from);
        }
        self.variables.get(name).cloned()
    }

    /// The folders that the globs of `include` and `exclude` start at.
    pub(crate) fn bases<'a>(&'a self, skills_dir: &'a Path) -> [&'a Path; 2] {
        [skills_dir, self.package_dir()]
    }

    /// Whether `exclude` leaves out `path`, which is in `skills_dir`.
    pub(crate) fn excludes(&self, path: &Path, skills_dir: &Path) -> bool {
        self.exclude.matches(path, &self.bases(skills_dir))
    }
}

/// The part of `path` before the first name with a wildcard, and the rest.
fn split_glob(path: String) -> (String, Option<String>) {
    let Some(wildcard) = path.find('*') else { return (path, None) };
    match path[..wildcard].rfind('/') {
        Some(slash) => (path[..slash].into(), Some(path[slash + 1..].into())),
        None => (".".into(), Some(path)),
    }
}
