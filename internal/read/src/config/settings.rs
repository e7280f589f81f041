//! A package's settings, the folders that they name, and the level of each rule.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::path::{Component, Path, PathBuf};

use bytesize::ByteSize;
use serde::Deserialize;
use skills_core::lints::needs_lint_feature;
use skills_core::spec::MAX_FILE_SIZE;
use skills_core::vars::Vars;
use skills_core::{escape, path};

use super::globs::Globs;
use super::variables::{self, Unset};
use crate::diagnostic::{Level, Location, Profile, Rule};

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
    pub variables: Vars,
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

/// A parent folder, one skill's folder, one Markdown file, or the folder that a glob starts in.
#[derive(Clone, Debug)]
pub struct Root {
    /// The path from the package's folder, as a build script gives it to cargo.
    pub relative: String,
    /// Where it is.
    pub path: PathBuf,
    /// The rest of a glob, from `path`. Only its matches are then sources.
    pub glob: Option<String>,
    /// How it came to be named.
    pub kind: RootKind,
}

/// How a root came to be named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RootKind {
    /// It is embedded or loaded as a whole.
    Source,
    /// It is a source in a place that a variable names, and outside the package's own files.
    Generated,
    /// It was picked on the command line, and may have neighbours.
    Picked {
        /// The skills directory that it is part of.
        home: Option<PathBuf>,
    },
}

impl Root {
    /// The `roots` that are not generated, and that a build script should watch.
    pub fn written_by_hand(roots: &[Self]) -> Vec<Self> {
        roots.iter().filter(|root| root.kind != RootKind::Generated).cloned().collect()
    }

    /// The source at `path`, outside any package.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { relative: String::new(), path: path.into(), glob: None, kind: RootKind::Source }
    }
}

/// Levels for some rules, by their names. The last that names a rule counts.
pub(crate) type RuleLevels = Vec<(&'static str, Level)>;

/// Every source of levels. Each field beats those above it.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    /// The defaults.
    pub profile: Profile,
    /// `[package.metadata.skills.lints]`.
    pub lints: RuleLevels,
    /// `[package.metadata.skills.overrides]`, by folder name.
    pub overrides: HashMap<String, RuleLevels>,
    /// `-A`, `-W` and `-D` on the command line.
    pub flags: RuleLevels,
}

impl Levels {
    /// The level of `rule` for the skill in `folder`.
    pub fn of(&self, rule: &Rule, folder: Option<&str>) -> Level {
        let overrides = folder.and_then(|folder| self.overrides.get(folder));
        level_in(&self.flags, rule.id)
            .or_else(|| level_in(overrides?, rule.id))
            .or_else(|| level_in(&self.lints, rule.id))
            .unwrap_or_else(|| rule.level(self.profile))
    }

    /// The setting that makes one of the linter's rules an error, if there is one.
    pub fn denial_for_linter(&self) -> Option<String> {
        match self.profile {
            Profile::Spec => return Some(r#"`profile = "spec"`"#.into()),
            Profile::Anthropic => return Some(r#"`profile = "anthropic"`"#.into()),
            Profile::Default | Profile::Pedantic => {}
        }
        for levels in self.overrides.values().chain([&self.lints]) {
            for (id, _) in levels {
                if needs_lint_feature(id) && level_in(levels, id) == Some(Level::Deny) {
                    return Some(format!(r#"`{id} = "deny"`"#));
                }
            }
        }
        None
    }

    /// Whether `rule` is allowed for every skill, so that its facts need not be gathered.
    pub fn is_off(&self, rule: &Rule) -> bool {
        let is_allowed_in = |folder| self.of(rule, folder) == Level::Allow;
        is_allowed_in(None) && self.overrides.keys().all(|folder| is_allowed_in(Some(folder)))
    }
}

fn level_in(levels: &RuleLevels, id: &str) -> Option<Level> {
    let (_, level) = levels.iter().rfind(|(named, _)| *named == id)?;
    Some(*level)
}

/// Something whose size is limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Size {
    /// One `SKILL.md`.
    #[serde(rename = "skill-md-size")]
    SkillMd,
    /// One frontmatter.
    #[serde(rename = "frontmatter-size")]
    Frontmatter,
    /// One resource.
    #[serde(rename = "file-size")]
    File,
    /// All the files of one skill.
    #[serde(rename = "skill-size")]
    Skill,
}

/// `[package.metadata.skills.limits]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Limits(BTreeMap<Size, ByteSize>);

impl Limits {
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The largest size that passes.
    pub fn of(&self, size: Size) -> ByteSize {
        self.0.get(&size).copied().unwrap_or(match size {
            Size::SkillMd => ByteSize::mib(4),
            Size::Frontmatter => ByteSize::kib(64),
            Size::File => ByteSize::b(MAX_FILE_SIZE),
            Size::Skill => ByteSize::mib(512),
        })
    }
}

/// Everything that is wrong with a package's settings. It displays as a line for each mistake.
#[derive(Clone, Debug)]
pub struct SettingsError {
    /// The manifest, as it is shown.
    pub path: PathBuf,
    pub(crate) mistakes: Vec<(Location, String)>,
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (location, message)) in self.mistakes.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            f.write_str(&path::display(&self.path))?;
            if let Some((line, column)) = location.line_and_column() {
                write!(f, ":{line}:{column}")?;
            }
            write!(f, ": {}", escape::terminal_line(message))?;
        }
        Ok(())
    }
}

impl std::error::Error for SettingsError {}
