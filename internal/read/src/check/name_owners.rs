//! Decides which skill has a name, when several claim it.

use std::collections::HashMap;

use skills_core::name;

use crate::config::Root;
use crate::load::Outline;
use crate::rules::define::{DuplicateName, RenameConflict};

pub(super) struct NameOwners<'a> {
    /// The folders of the `alternatives` setting. No build has two of them.
    alternatives: Vec<Root>,
    /// By normalized name. A name has several owners only if each is in another alternative.
    owners: HashMap<String, Vec<&'a Outline>>,
    pub duplicates: Vec<DuplicateName<'a>>,
}

impl<'a> NameOwners<'a> {
    pub fn new(alternatives: Vec<Root>) -> Self {
        Self { alternatives, owners: HashMap::new(), duplicates: Vec::new() }
    }

    /// Notes that `skill` is called `name`, and says whether it is the first to be.
    pub fn claim(&mut self, name: &str, skill: &'a Outline) -> bool {
        let owners = self.owners.entry(name::normalize(name).into()).or_default();
        let is_first = owners.is_empty();
        match owners.iter().find(|owner| can_share_a_build(&self.alternatives, owner, skill)) {
            Some(owner) => self.duplicates.push(DuplicateName { owner, copy: skill }),
            None => owners.push(skill),
        }
        is_first
    }

    /// Claims the old names of `skills`, whose names must have been claimed, and returns those that
    /// were taken.
    pub fn claim_old_names(&mut self, skills: &[&'a Outline]) -> Vec<RenameConflict<'a>> {
        let mut conflicts = Vec::new();
        for &skill in skills {
            let Some(identity) = &skill.identity else { continue };
            for (old_name, location) in &identity.old_names {
                let owners = self.owners.entry(name::normalize(old_name).into()).or_default();
                // To give an old name twice is harmless, but to give one's own name is not.
                let is_rival = |owner: &&&Outline| {
                    (owner.name() != skill.name() || identity.name == *old_name)
                        && can_share_a_build(&self.alternatives, owner, skill)
                };
                match owners.iter().find(is_rival) {
                    Some(other) => {
                        conflicts.push(RenameConflict { skill, old_name, location, other })
                    }
                    None => owners.push(skill),
                }
            }
        }
        conflicts
    }
}

fn can_share_a_build(alternatives: &[Root], a: &Outline, b: &Outline) -> bool {
    let alternative_of = |skill: &Outline| {
        alternatives.iter().position(|root| skill.place.skill_md.starts_with(&root.path))
    };
    match (alternative_of(a), alternative_of(b)) {
        (Some(a), Some(b)) => a == b,
        _ => true,
    }
}
