//! Walks the skills of a registry and of its parents together, without copying any.

use std::collections::HashSet;
use std::iter::Peekable;

use crate::skill::Skill;

/// The skills in force, sorted by name.
#[derive(Clone)]
pub(crate) struct InForce<'a> {
    pub(super) own: &'a [Skill],
    pub(super) parent: Option<Box<Peekable<Self>>>,
    /// The names of the parent's skills that are left out.
    pub(super) disabled: &'a HashSet<String>,
}

impl<'a> Iterator for InForce<'a> {
    type Item = &'a Skill;

    fn next(&mut self) -> Option<&'a Skill> {
        if let Some(parent) = &mut self.parent {
            while parent.next_if(|skill| self.disabled.contains(skill.name())).is_some() {}
            let Some(own) = self.own.first() else { return parent.next() };
            if let Some(earlier) = parent.next_if(|skill| skill.name() < own.name()) {
                return Some(earlier);
            }
            parent.next_if(|shadowed| shadowed.name() == own.name());
        }
        self.own.split_off_first()
    }
}
