//! The names that a set of skills has, and had.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use skills_core::suggest;

use super::outline::Outline;
use crate::config::Settings;

/// Near names are found for this many missing ones, since each is compared with every skill.
const MAX_COMPARED: usize = 100;
/// How many near names a finding offers.
const MAX_NEAR: usize = 3;

pub struct SkillNames<'a> {
    settings: &'a Settings,
    /// The name of each skill. One that cannot be read goes by its folder's.
    pub names: BTreeSet<&'a str>,
    /// The new name for each under `renamed-from`.
    pub renamed: HashMap<&'a str, &'a str>,
    near: RefCell<HashMap<String, Vec<String>>>,
}

impl<'a> SkillNames<'a> {
    pub fn new(settings: &'a Settings, skills: &'a [Arc<Outline>]) -> Self {
        let mut set = Self {
            settings,
            names: skills.iter().filter_map(|skill| skill.names().first().copied()).collect(),
            renamed: HashMap::new(),
            near: RefCell::default(),
        };
        for identity in skills.iter().filter_map(|skill| skill.identity.as_ref()) {
            for (old_name, _) in &identity.old_names {
                if set.lacks(old_name) {
                    set.renamed.insert(old_name, &identity.name);
                }
            }
        }
        set
    }

    /// Whether `name` is neither in the set nor in `external`.
    pub fn lacks(&self, name: &str) -> bool {
        !self.names.contains(name)
            && !self.settings.at_hand.contains(name)
            && !self.settings.external.iter().any(|pattern| pattern.matches(name))
    }

    /// The names of the set that are most like `name`.
    pub fn near(&self, name: &str) -> Vec<String> {
        let mut known = self.near.borrow_mut();
        if known.len() < MAX_COMPARED && !known.contains_key(name) {
            let candidates = self.names.iter().copied().filter(|other| is_near(name, other));
            let nearest = suggest::nearest(name, candidates, MAX_NEAR);
            known.insert(name.into(), nearest.into_iter().map(String::from).collect());
        }
        known.get(name).cloned().unwrap_or_default()
    }
}

/// Whether two names differ by a slip, or have a word in common.
fn is_near(name: &str, other: &str) -> bool {
    let shares_word =
        name.split('-').any(|word| word.len() > 3 && other.contains(word.trim_end_matches('s')));
    let may_be_slip = name.len().abs_diff(other.len()) <= 2;
    shares_word || (may_be_slip && suggest::distance(name, other) <= other.len().div_ceil(3))
}
