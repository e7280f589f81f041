//! Walks the skills of a registry and of its parents together, without copying any.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::iter::Peekable;

use crate::skill::Skill;

/// The skills in force, sorted by name.
#[derive(Clone)]
pub(crate) struct MergedSkills<'a> {
    pub(super) own: &'a [Skill],
    pub(super) parent: Option<Box<Peekable<Self>>>,
    /// The names of the parent's skills that are left out.
    pub(super) disabled: &'a HashSet<String>,
}

impl<'a> Iterator for MergedSkills<'a> {
    type Item = &'a Skill;

    fn next(&mut self) -> Option<&'a Skill> {
        let Some(parent) = &mut self.parent else { return self.own.split_off_first() };
        while parent.peek().is_some_and(|skill| self.disabled.contains(skill.name())) {
            parent.next();
        }
        let Some(own) = self.own.first() else { return parent.next() };
        match parent.peek().map(|inherited| inherited.name().cmp(own.name())) {
            Some(Ordering::Less) => parent.next(),
            Some(Ordering::Equal) => {
                // The child's own skill hides the parent's.
                parent.next();
                self.own.split_off_first()
            }
            Some(Ordering::Greater) | None => self.own.split_off_first(),
        }
    }
}
