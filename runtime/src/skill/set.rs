//! A set of skills in the binary.

use std::fmt;

use skills_core::catalog::Format;
use skills_core::{suggest, text};

use super::embedded::MacroCall;
use super::handle::Skill;

/// The skills that [`include_skills!`](crate::include_skills) embedded, sorted by name.
///
/// Reading their names, bodies and catalogs takes no parsing, allocation or I/O.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "fs"), allow(dead_code))]
pub struct Skills {
    pub(crate) skills: &'static [Skill],
    /// XML, Markdown and list.
    pub(crate) catalogs: [&'static str; 3],
    pub(crate) sources: Option<&'static MacroCall>,
    /// The name and version of the package that embeds them.
    pub(crate) package_name: Option<&'static str>,
    pub(crate) package_version: Option<&'static str>,
}

// `#[inline]` here and on `Skill` spares a program that only reads them from linking this crate
// in each debug build.
impl Skills {
    /// The names and descriptions of the skills that a model may load, as made at compile time.
    /// It is empty if there are none.
    #[must_use]
    #[inline]
    pub const fn catalog(&self, format: Format) -> &'static str {
        let [xml, markdown, list] = self.catalogs;
        match format {
            Format::Markdown => markdown,
            Format::List => list,
            _ => xml,
        }
    }

    /// The skill called `name`, found by binary search.
    #[must_use]
    #[inline]
    pub fn get(&self, name: &str) -> Option<&'static Skill> {
        self.skills.get(self.position(name)?)
    }

    /// The skill called `name`, and then each that it [requires](Skill::requires), directly or
    /// not. Install these together. It is empty if there is no such skill.
    #[must_use]
    pub fn with_required(&self, name: &str) -> Vec<&'static Skill> {
        let Some(skill) = self.get(name) else { return Vec::new() };
        skill.with_required(|required| self.get(required))
    }

    /// Every skill, those hidden from the model included.
    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'static, Skill> {
        self.skills.iter()
    }

    /// The number of skills.
    #[must_use]
    #[inline]
    pub const fn len(&self) -> usize {
        self.skills.len()
    }

    /// Whether there are no skills, which builds only if `no-skills` is allowed.
    #[must_use]
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.skills.is_empty()
    }

    #[inline]
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.skills.binary_search_by(|skill| skill.name().cmp(name)).ok()
    }
}

impl IntoIterator for Skills {
    type Item = &'static Skill;
    type IntoIter = std::slice::Iter<'static, Skill>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a Skills {
    type Item = &'a Skill;
    type IntoIter = std::slice::Iter<'a, Skill>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Skills {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Skill::name)).finish()
    }
}

/// The error of parsing a [`#[skills]`](crate::skills) enum from a name that is no skill's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownSkill {
    name: String,
    nearest: Option<&'static str>,
}

impl UnknownSkill {
    pub(crate) fn new(name: &str, skills: Skills) -> Self {
        let nearest = suggest::nearest(name, skills.iter().map(Skill::name), 1).pop();
        Self { name: text::shorten(name, 100).into_owned(), nearest }
    }
}

impl fmt::Display for UnknownSkill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no skill is called {:?}", self.name)?;
        if let Some(nearest) = self.nearest {
            write!(f, "; the nearest is {nearest:?}")?;
        }
        Ok(())
    }
}

impl std::error::Error for UnknownSkill {}
