//! What a skill's text says of other skills.

use std::collections::HashSet;

use skills_core::value;

use super::handle::Skill;

impl Skill {
    /// The names of the other skills that it needs, sorted.
    ///
    /// A skill is needed if a path leads into it, as `../other/SKILL.md` does, or if the text names
    /// it and says so: "You must first use the `other` skill". A "see also" does not count.
    pub fn requires(&self) -> impl Iterator<Item = &str> + Clone {
        let mut last = None;
        let names = self.links().map(|(_, name)| name);
        names.filter(move |&name| last.replace(name) != Some(name) && name != self.name())
    }

    /// Each way from its folder to that of a skill, with that skill's name.
    pub(crate) fn links(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        value::map(self.packed_links())
            .entries()
            .filter_map(|(via, name)| Some((via, name.as_str()?)))
    }

    /// Itself, and then each skill that it requires, directly or not, and that `find` gives.
    pub(crate) fn with_required<'a>(
        &'a self,
        find: impl Fn(&str) -> Option<&'a Self>,
    ) -> Vec<&'a Self> {
        let (mut all, mut seen, mut next) = (vec![self], HashSet::from([self.name()]), 0);
        while let Some(&skill) = all.get(next) {
            all.extend(skill.requires().filter(|&name| seen.insert(name)).filter_map(&find));
            next += 1;
        }
        all
    }
}
