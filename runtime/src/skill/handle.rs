//! The one type for a skill, embedded or made at run time: its fields, its files, its links to other
//! skills, and what it costs in a prompt.

use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::catalog::{self, CatalogEntry, Format};
use skills_core::spec::{Irregularity, is_eval};
use skills_core::value::{self, Value, ValueKind};
use skills_core::{declared, tokens};

use super::embedded::{EmbeddedSkill, ProjectMarks};
use super::resource::{OwnedFile, Resource, ResourceRepr, as_text};

/// A skill: its frontmatter, its instructions and its files. Cloning it is cheap.
///
/// ```
/// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
/// let skill = SKILLS.get("code-review").unwrap();
/// assert!(skill.body().contains("# Code review"));
/// assert_eq!(skill.metadata().and_then(|map| map.get("version")?.as_str()), Some("1.10"));
///
/// let checklist = skill.resource("references/checklist.md").unwrap();
/// assert!(checklist.read()?.starts_with(b"# Checklist"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct Skill(pub(crate) Repr);

#[derive(Clone)]
pub(crate) enum Repr {
    Embedded(&'static EmbeddedSkill),
    Owned(Arc<OwnedSkill>),
}

/// The counterpart of an [`EmbeddedSkill`] for a skill made at run time.
pub(crate) struct OwnedSkill {
    pub name: String,
    pub description: String,
    pub frontmatter: String,
    pub allowed_tools: String,
    pub text: String,
    pub original: Option<Vec<u8>>,
    pub body_start: usize,
    pub model_invocable: bool,
    pub user_invocable: bool,
    pub irregularity: Option<Irregularity>,
    pub category: String,
    pub links: String,
    pub files: Vec<OwnedFile>,
    pub shared: Vec<OwnedFile>,
    pub checkout: Option<&'static ProjectMarks>,
    pub origin: Origin,
    /// The path of its `SKILL.md`, for a skill on disk.
    pub location: Option<PathBuf>,
}

/// Where a skill came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// Embedded in the binary.
    BuiltIn,
    /// Made by the program, from fields or from text.
    Code,
    /// Loaded from a folder that the program named.
    Directory,
    /// Loaded from the user's own skills directories.
    User,
    /// Loaded from a trusted project's skills directories.
    Project,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::BuiltIn => "built-in",
            Self::Code => "code",
            Self::Directory => "directory",
            Self::User => "user",
            Self::Project => "project",
        })
    }
}

/// A path by which one skill points to another.
#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    /// From the folder of the skill that has the link to the folder of the other.
    pub path: &'a str,
    /// The name of the other skill.
    pub skill: &'a str,
}

/// Borrows a field that both kinds of skill have.
macro_rules! field {
    ($skill:ident.$name:ident) => {
        match &$skill.0 {
            Repr::Embedded(record) => &record.$name,
            Repr::Owned(owned) => &owned.$name,
        }
    };
}

impl Skill {
    /// The name by which the skill is loaded, with the namespace of its source if that has one.
    #[must_use]
    #[inline]
    pub fn name(&self) -> &str {
        field!(self.name)
    }

    /// What the skill does and when to use it, trimmed.
    #[must_use]
    #[inline]
    pub fn description(&self) -> &str {
        field!(self.description)
    }

    /// Everything after the line that closes the frontmatter, with LF line ends.
    #[must_use]
    #[inline]
    pub fn body(&self) -> &str {
        self.text().get(*field!(self.body_start)..).unwrap_or_default()
    }

    /// The exact bytes of the `SKILL.md`.
    #[must_use]
    #[inline]
    pub fn skill_md(&self) -> &[u8] {
        match &self.0 {
            Repr::Embedded(record) => record.original.unwrap_or(record.text.as_bytes()),
            Repr::Owned(owned) => owned.original.as_deref().unwrap_or(owned.text.as_bytes()),
        }
    }

    /// The whole frontmatter, as a map of every key that was written.
    #[must_use]
    pub fn frontmatter(&self) -> Value<'_> {
        value::map(field!(self.frontmatter))
    }

    /// The `license` key.
    #[must_use]
    pub fn license(&self) -> Option<&str> {
        self.text_field("license")
    }

    /// The `compatibility` key: what the skill needs of its environment.
    #[must_use]
    pub fn compatibility(&self) -> Option<&str> {
        self.text_field("compatibility")
    }

    /// The map under the `metadata` key.
    #[must_use]
    pub fn metadata(&self) -> Option<Value<'_>> {
        self.frontmatter().get("metadata").filter(|value| value.kind() == ValueKind::Map)
    }

    /// The tools in `allowed-tools`, however they were separated.
    pub fn allowed_tools(&self) -> impl Iterator<Item = &str> + Clone {
        value::values(field!(self.allowed_tools)).filter_map(Value::as_str)
    }

    /// Whether the model is offered the skill: false with `disable-model-invocation: true`.
    #[must_use]
    pub fn is_model_invocable(&self) -> bool {
        *field!(self.model_invocable)
    }

    /// Whether a user may call for the skill by name: false with `user-invocable: false`.
    pub(crate) fn is_user_invocable(&self) -> bool {
        *field!(self.user_invocable)
    }

    /// Why a strict client that parses [`skill_md`](Self::skill_md) itself might refuse it, or
    /// read it otherwise.
    #[doc(hidden)]
    pub fn irregularity(&self) -> Option<Irregularity> {
        *field!(self.irregularity)
    }

    /// The folders between its source and it, with `/`, if there are any.
    #[must_use]
    pub fn category(&self) -> Option<&str> {
        let category: &str = field!(self.category);
        if category.is_empty() { None } else { Some(category) }
    }

    /// Where the skill came from.
    #[must_use]
    pub fn origin(&self) -> Origin {
        match &self.0 {
            Repr::Embedded(_) => Origin::BuiltIn,
            Repr::Owned(owned) => owned.origin,
        }
    }

    /// The absolute path of the `SKILL.md`, for a skill that was loaded from disk, or what its
    /// builder was [given](crate::SkillBuilder::location).
    #[must_use]
    pub fn location(&self) -> Option<&Path> {
        match &self.0 {
            Repr::Embedded(_) => None,
            Repr::Owned(owned) => owned.location.as_deref(),
        }
    }

    /// Every file but the skill's own `SKILL.md`, sorted by path.
    #[inline]
    pub fn resources(&self) -> impl ExactSizeIterator<Item = Resource<'_>> + Clone {
        let count = match &self.0 {
            Repr::Embedded(record) => record.own_files().len(),
            Repr::Owned(owned) => owned.files.len(),
        };
        (0..count).map(|index| self.resource_at(index))
    }

    /// The resource whose [path](Resource::path) is exactly `path`.
    #[must_use]
    pub fn resource(&self, path: &str) -> Option<Resource<'_>> {
        let found = match &self.0 {
            Repr::Embedded(record) => {
                record.own_files().binary_search_by(|file| file.path.cmp(path))
            }
            Repr::Owned(owned) => owned.files.binary_search_by(|file| file.path.as_str().cmp(path)),
        };
        found.ok().map(|index| self.resource_at(index))
    }

    #[inline]
    fn resource_at(&self, index: usize) -> Resource<'_> {
        Resource(match &self.0 {
            Repr::Embedded(record) => ResourceRepr::Embedded(&record.own_files()[index]),
            Repr::Owned(owned) => ResourceRepr::Owned(&owned.files[index]),
        })
    }

    /// The `SKILL.md` as the model reads it: decoded, with LF line ends.
    #[inline]
    pub(crate) fn text(&self) -> &str {
        let text: &str = field!(self.text);
        text.strip_prefix('\u{feff}').unwrap_or(text)
    }

    /// The start of [`text`](Self::text): the frontmatter with its `---` lines.
    pub(crate) fn text_before_body(&self) -> &str {
        let text = self.text();
        &text[..text.len() - self.body().len()]
    }

    /// The resources that a model may see. `evals/` has the answers to the skill's own tests.
    #[doc(hidden)]
    pub fn served_resources(&self) -> impl Iterator<Item = Resource<'_>> + Clone {
        self.resources().filter(|file| self.is_served(file.path()))
    }

    pub(crate) fn has_served_resources(&self) -> bool {
        self.served_resources().next().is_some()
    }

    /// The resource at `path`, if a model may see it.
    #[doc(hidden)]
    pub fn served_resource(&self, path: &str) -> Option<Resource<'_>> {
        self.resource(path).filter(|file| self.is_served(file.path()))
    }

    fn is_served(&self, path: &str) -> bool {
        !is_eval(path, |other| self.resource(other).is_some())
    }

    /// Whether `other` has the same `SKILL.md` and served resources. It may read them.
    pub(crate) fn has_same_files(&self, other: &Self) -> bool {
        let own = self.served_resources();
        let others = other.served_resources();
        self.text() == other.text()
            && own.clone().count() == others.clone().count()
            && own.zip(others).all(|(a, b)| a.is_same_as(b))
    }

    /// What identifies a checkout of the project that embedded it.
    pub(crate) fn checkout(&self) -> Option<&'static ProjectMarks> {
        *field!(self.checkout)
    }

    /// The files of the `shared` setting. Each path is relative to this skill's folder.
    pub(crate) fn shared(&self) -> Vec<Resource<'_>> {
        match &self.0 {
            Repr::Embedded(record) => record
                .shared_files()
                .iter()
                .map(|file| Resource(ResourceRepr::Embedded(file)))
                .collect(),
            Repr::Owned(owned) => {
                owned.shared.iter().map(|file| Resource(ResourceRepr::Owned(file))).collect()
            }
        }
    }

    pub(crate) fn catalog_entry(&self) -> CatalogEntry<'_> {
        CatalogEntry {
            name: self.name(),
            description: catalog::summary(self.description(), self.frontmatter()),
            location: self.location().and_then(Path::to_str),
        }
    }

    /// The trimmed text under `key` in the frontmatter, unless it is empty.
    pub(crate) fn text_field(&self, key: &str) -> Option<&str> {
        let text = self.frontmatter().get(key)?.as_str()?.trim();
        if text.is_empty() { None } else { Some(text) }
    }

    /// The names of the other skills that it needs, sorted.
    ///
    /// Those are the skills under `requires-skills` in its `metadata`, and those that a path leads
    /// into, as `../other/SKILL.md` does. To name a skill in a sentence does not count.
    pub fn requires(&self) -> impl Iterator<Item = &str> + Clone {
        // The links are sorted by name, so a repeat comes straight after the first.
        let mut previous = None;
        self.links().map(|link| link.skill).filter(move |&name| {
            let is_repeat = previous == Some(name);
            previous = Some(name);
            !is_repeat && name != self.name()
        })
    }

    /// The names under `renamed-from`.
    pub(crate) fn old_names(&self) -> Vec<&str> {
        declared::old_names(self.frontmatter())
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = Link<'_>> + Clone {
        let entries = value::map(field!(self.links)).entries();
        entries.filter_map(|(path, name)| Some(Link { path, skill: name.as_str()? }))
    }

    /// This skill, and then each that it requires, directly or not, and that `find` gives.
    pub(crate) fn with_required<'a>(
        &'a self,
        find: impl Fn(&str) -> Option<&'a Self>,
    ) -> Vec<&'a Self> {
        let mut all = Vec::new();
        let mut seen = HashSet::from([self.name()]);
        let mut pending = VecDeque::from([self]);
        while let Some(skill) = pending.pop_front() {
            all.push(skill);
            for name in skill.requires() {
                if seen.insert(name)
                    && let Some(required) = find(name)
                {
                    pending.push_back(required);
                }
            }
        }
        all
    }

    /// Estimates what this skill costs. It reads every resource; one that is binary, unreadable or
    /// in `evals/` costs nothing, since the model is never sent it.
    #[must_use]
    pub fn token_estimate(&self) -> TokenEstimate {
        let mut entry = String::new();
        if self.is_model_invocable() {
            self.catalog_entry().write(Format::Xml, &mut entry);
        }
        let contents = self.served_resources().filter_map(|resource| resource.read().ok());
        TokenEstimate {
            catalog: tokens::estimate(&entry),
            body: tokens::estimate(self.body()),
            resources: contents.map(|bytes| as_text(&bytes).map_or(0, tokens::estimate)).sum(),
        }
    }
}

impl fmt::Debug for Skill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skill")
            .field("name", &self.name())
            .field("origin", &self.origin())
            .finish_non_exhaustive()
    }
}

/// Estimated tokens at each of the three levels at which a model sees skills.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TokenEstimate {
    pub(crate) catalog: usize,
    pub(crate) body: usize,
    pub(crate) resources: usize,
}

impl TokenEstimate {
    /// Paid in every prompt: the XML catalog, or one skill's entry in it.
    #[must_use]
    pub fn catalog(self) -> usize {
        self.catalog
    }

    /// Paid when a skill is loaded.
    #[must_use]
    pub fn body(self) -> usize {
        self.body
    }

    /// Paid only if every text resource is read.
    #[must_use]
    pub fn resources(self) -> usize {
        self.resources
    }
}
