//! A registry at one moment. Each tool call works on one, so a reload never shows half done.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use skills_core::catalog::{self, Format};
use skills_core::name;

use super::merged::MergedSkills;
use super::search::{self, IndexedSkills, SearchHit};
use super::shadowed::Shadowed;
use crate::skill::{Skill, Skills};

#[derive(Default)]
pub(crate) struct Snapshot {
    /// The skills that do not come from the parent, sorted by name.
    own: Vec<Skill>,
    shadowed: Vec<Shadowed>,
    parent: Option<Arc<Self>>,
    disabled: HashSet<String>,
    /// The skills that would be in `own` if they were not disabled.
    switched_off: Vec<Skill>,
    /// The embedded set that has exactly these skills, and so has their catalogs ready.
    precomputed: Option<Skills>,
    index: OnceLock<IndexedSkills>,
    /// A snapshot that has all the skills of this one, and whose index this one shares.
    superset: Option<Arc<Self>>,
}

impl Snapshot {
    /// `embedded` has the registry's built-in skills, if those are one embedded set.
    pub(super) fn new(
        weakest_first: Vec<&Skill>,
        disabled: &HashSet<String>,
        embedded: Option<Skills>,
        parent: Option<Arc<Self>>,
    ) -> Self {
        let precomputed =
            Self::set_with_same_catalog(weakest_first.len(), disabled, embedded, parent.as_deref());
        let mut snapshot =
            Self { parent, disabled: disabled.clone(), precomputed, ..Self::default() };
        snapshot.add_strongest_of_each_name(weakest_first);
        if snapshot.own.is_empty() {
            snapshot.superset = snapshot.parent.clone();
        }
        snapshot
    }

    /// The embedded set, of the registry or of its parent, if no skill was added to it or disabled.
    /// `count` is the number of skills that do not come from the parent.
    fn set_with_same_catalog(
        count: usize,
        disabled: &HashSet<String>,
        embedded: Option<Skills>,
        parent: Option<&Self>,
    ) -> Option<Skills> {
        let set = match (parent, embedded) {
            // A child that has no skills of its own.
            (Some(parent), _) if count == 0 => parent.precomputed?,
            // A registry that has those of its embedded set, and no more.
            (None, Some(embedded)) if count == embedded.len() => embedded,
            _ => return None,
        };
        let has_disabled_skills = disabled.iter().any(|name| set.get(name).is_some());
        if has_disabled_skills { None } else { Some(set) }
    }

    fn add_strongest_of_each_name(&mut self, mut weakest_first: Vec<&Skill>) {
        let disabled = weakest_first.extract_if(.., |skill| self.is_disabled(skill.name()));
        self.switched_off = disabled.cloned().collect();
        // The sort is stable, so the strongest of each name stays last.
        weakest_first.sort_by(|a, b| a.name().cmp(b.name()));

        self.own.reserve(weakest_first.len());
        for same_name in weakest_first.chunk_by(|a, b| a.name() == b.name()) {
            let Some((&winner, losers)) = same_name.split_last() else { continue };
            let inherited = self.parent.as_ref().and_then(|parent| parent.get(winner.name()));
            for &hidden in inherited.iter().chain(losers) {
                // In the home directory, the project's skills are the user's own.
                let is_same_file =
                    hidden.location().is_some() && hidden.location() == winner.location();
                if !is_same_file {
                    self.shadowed.push(Shadowed { winner: winner.clone(), hidden: hidden.clone() });
                }
            }
            self.own.push(winner.clone());
        }
    }

    /// Whether it was made on top of this very snapshot of the parent.
    pub(super) fn is_based_on(&self, parent: Option<&Arc<Self>>) -> bool {
        self.parent.as_ref().map(Arc::as_ptr) == parent.map(Arc::as_ptr)
    }

    /// The part that has only the skills which `keep` accepts.
    pub fn filtered(self: Arc<Self>, keep: impl Fn(&Skill) -> bool) -> Self {
        let own = self.skills().filter(|skill| keep(skill)).cloned().collect();
        Self { own, superset: Some(self), ..Self::default() }
    }

    pub fn skills(&self) -> MergedSkills<'_> {
        let parent = self.parent.as_ref().map(|parent| Box::new(parent.skills().peekable()));
        MergedSkills { own: &self.own, parent, disabled: &self.disabled }
    }

    pub fn is_empty(&self) -> bool {
        self.skills().next().is_none()
    }

    /// The skills that a model may load.
    pub fn offered(&self) -> impl Iterator<Item = &Skill> + Clone {
        self.skills().filter(|skill| skill.is_model_invocable())
    }

    pub fn offers_any(&self) -> bool {
        self.offered().next().is_some()
    }

    fn is_disabled(&self, name: &str) -> bool {
        self.disabled.contains(name)
            || self.parent.as_ref().is_some_and(|parent| parent.is_disabled(name))
    }

    /// Whether some skill has this name or had it, even one that is disabled or filtered out.
    fn is_taken(&self, name: &str) -> bool {
        self.get(name).is_some()
            || self.is_disabled(name)
            || self.superset.as_ref().is_some_and(|superset| superset.is_taken(name))
    }

    /// Whether `test` holds for any skill, even one that is disabled or filtered out.
    pub fn has_any(&self, test: &dyn Fn(&Skill) -> bool) -> bool {
        let wider = self.parent.as_ref().or(self.superset.as_ref());
        self.own.iter().chain(&self.switched_off).any(test)
            || wider.is_some_and(|wider| wider.has_any(test))
    }

    /// The one skill that was called `name`, if no skill has that name now.
    pub fn successor_of(&self, name: &str) -> Option<&Skill> {
        if self.is_taken(name) {
            return None;
        }
        let old_name = name::without_namespace(name);
        let namespace = &name[..name.len() - old_name.len()];
        let mut successors = self.skills().filter(|skill| {
            let own_name = skill.name().strip_prefix(namespace);
            own_name == Some(name::without_namespace(skill.name()))
                && skill.old_names().contains(&old_name)
        });
        let only = successors.next()?;
        if successors.next().is_none() { Some(only) } else { None }
    }

    /// Each wanted case in which a skill hides a different one. It reads the files of the two to
    /// compare them, but only if the case is wanted.
    pub fn shadowed(&self, is_wanted: &dyn Fn(&Shadowed) -> bool) -> Vec<Shadowed> {
        let mut cases = match &self.parent {
            Some(parent) => parent.shadowed(is_wanted),
            None => Vec::new(),
        };
        cases.retain(|case| !self.disabled.contains(case.winner.name()));
        for case in &self.shadowed {
            if is_wanted(case) && !case.winner.has_same_files(&case.hidden) {
                cases.push(case.clone());
            }
        }
        cases
    }

    pub fn get(&self, name: &str) -> Option<&Skill> {
        match self.own.binary_search_by(|skill| skill.name().cmp(name)) {
            Ok(position) => Some(&self.own[position]),
            Err(_) if self.disabled.contains(name) => None,
            Err(_) => self.parent.as_ref()?.get(name),
        }
    }

    /// The skills that somebody may mean by `name`, of those that they `may_use`. People and models
    /// leave out a namespace, or add the one that the skill has in another agent.
    pub fn meant_by(&self, name: &str, may_use: impl Fn(&Skill) -> bool) -> Vec<&Skill> {
        let usable = |name| self.get(name).filter(|skill| may_use(skill));
        if let Some(skill) = usable(name) {
            return vec![skill];
        }
        let short_name = name::without_namespace(name);
        if short_name == name {
            // The namespace may have been left out.
            let has_name = |skill: &Skill| name::without_namespace(skill.name()) == name;
            return self.skills().filter(|skill| has_name(skill) && may_use(skill)).collect();
        }
        // A plugin's skill that is hidden must not turn into another of the same short name.
        if self.is_taken(name) {
            return Vec::new();
        }
        usable(short_name).into_iter().collect()
    }

    pub fn catalog(&self, format: Format) -> Cow<'static, str> {
        match self.precomputed {
            Some(skills) => skills.catalog(format).into(),
            None => catalog::render(format, self.offered().map(Skill::catalog_entry)).into(),
        }
    }

    fn index(&self) -> &IndexedSkills {
        if let Some(superset) = &self.superset {
            return superset.index();
        }
        self.index.get_or_init(|| IndexedSkills::new(self.offered().cloned().collect()))
    }

    pub fn search(&self, query: &str, limit: usize) -> Vec<SearchHit> {
        // A shared index also has skills that this snapshot lacks.
        let mut hits = self.index().search(query, limit, |skill| self.get(skill.name()).is_some());
        // A skill is always found by its own name, even one made of common words.
        if let Some(named) = self.get(query.trim())
            && named.is_model_invocable()
        {
            search::put_first(&mut hits, named);
            hits.truncate(limit);
        }
        hits
    }
}
