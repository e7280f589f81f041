//! What a skill says of other skills.

use std::collections::{HashSet, VecDeque};

use skills_core::{declared, value};

use super::handle::Skill;

/// A path by which one skill points to another.
#[derive(Clone, Copy)]
pub(crate) struct LinkToSkill<'a> {
    /// From the folder of the skill that has the link to the folder of the other.
    pub path: &'a str,
    /// The name of the other skill.
    pub skill: &'a str,
}

impl Skill {
    /// The names of the other skills that it needs, sorted.
    ///
    /// Those are the skills under `requires-skills` in its `metadata`, and those that a path leads
    /// into, as `../other/SKILL.md` does. The wording of the text has no say.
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

    pub(crate) fn links(&self) -> impl Iterator<Item = LinkToSkill<'_>> + Clone {
        let entries = value::map(self.packed_links()).entries();
        entries.filter_map(|(path, name)| Some(LinkToSkill { path, skill: name.as_str()? }))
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
}
