//! A registry at one moment. Each tool call works on one, so a reload never shows half done.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use skills_core::catalog::{self, Format};
use skills_core::{escape, name};

use super::in_force::InForce;
use crate::search::index::{Document, Index};
use crate::skill::{Skill, Skills};

#[derive(Default)]
pub(crate) struct Snapshot {
    /// Those that are not the parent's, sorted by name.
    own: Vec<Skill>,
    shadowed: Vec<Shadowed>,
    parent: Option<Arc<Self>>,
    disabled: HashSet<String>,
    /// The embedded set that the skills are exactly, if there is one.
    precomputed: Option<Skills>,
    /// With the skill of each of its documents.
    index: OnceLock<(Index, Vec<Skill>)>,
    /// A snapshot that has all the skills of this one, and whose index it shares.
    whole: Option<Arc<Self>>,
}

impl Snapshot {
    pub(super) fn new<'a>(
        weakest_first: impl Iterator<Item = &'a Skill>,
        disabled: &HashSet<String>,
        only_set: Option<Skills>,
        parent: Option<Arc<Self>>,
    ) -> Self {
        let mut all: Vec<_> = weakest_first.collect();
        let set = match &parent {
            None => only_set.filter(|set| set.len() == all.len()),
            Some(parent) if all.is_empty() => parent.precomputed,
            Some(_) => None,
        };
        let precomputed = set.filter(|set| disabled.iter().all(|name| set.get(name).is_none()));
        let is_disabled_above =
            |name| parent.as_ref().is_some_and(|parent| parent.is_disabled(name));
        all.retain(|skill| !disabled.contains(skill.name()) && !is_disabled_above(skill.name()));
        // Stable, so that the strongest of each name stays last.
        all.sort_by(|a, b| a.name().cmp(b.name()));

        let mut own = Vec::with_capacity(all.len());
        let mut shadowed = Vec::new();
        for rivals in all.chunk_by(|a, b| a.name() == b.name()) {
            let Some((&winner, losers)) = rivals.split_last() else { continue };
            let inherited = parent.as_ref().and_then(|parent| parent.get(winner.name()));
            for &hidden in inherited.iter().chain(losers) {
                // In the home directory, the project's skills are the user's own.
                if hidden.location().is_none() || hidden.location() != winner.location() {
                    shadowed.push(Shadowed { winner: winner.clone(), hidden: hidden.clone() });
                }
            }
            own.push(winner.clone());
        }
        let whole = if own.is_empty() { parent.clone() } else { None };
        let disabled = disabled.clone();
        Self { own, shadowed, parent, disabled, precomputed, index: OnceLock::new(), whole }
    }

    /// Whether it was made on top of this very snapshot of the parent.
    pub(super) fn is_on(&self, parent: Option<&Arc<Self>>) -> bool {
        self.parent.as_ref().map(Arc::as_ptr) == parent.map(Arc::as_ptr)
    }

    /// The part that has only the skills which `keep` accepts.
    pub fn filtered(self: Arc<Self>, keep: impl Fn(&Skill) -> bool) -> Self {
        let own = self.skills().filter(|skill| keep(skill)).cloned().collect();
        Self { own, whole: Some(self), ..Self::default() }
    }

    pub fn skills(&self) -> InForce<'_> {
        let parent = self.parent.as_ref().map(|parent| Box::new(parent.skills().peekable()));
        InForce { own: &self.own, parent, disabled: &self.disabled }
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
            || self.whole.as_ref().is_some_and(|whole| whole.is_taken(name))
    }

    /// Only the files of the cases that are wanted are read, to compare them.
    pub fn shadowed(&self, is_wanted: &dyn Fn(&Shadowed) -> bool) -> Vec<Shadowed> {
        let mut all =
            self.parent.as_ref().map(|parent| parent.shadowed(is_wanted)).unwrap_or_default();
        all.retain(|case| !self.disabled.contains(case.winner.name()));
        let own = self
            .shadowed
            .iter()
            .filter(|case| is_wanted(case) && !case.winner.has_same_files(&case.hidden));
        all.extend(own.cloned());
        all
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
        let get = |name| self.get(name).filter(|skill| may_use(skill));
        if let Some(skill) = get(name) {
            return vec![skill];
        }
        let short = name::without_namespace(name);
        if short != name {
            // A plugin's skill that is hidden must not turn into another of the same short name.
            return if self.is_taken(name) { Vec::new() } else { Vec::from_iter(get(short)) };
        }
        let is_meant = |skill: &&Skill| name::without_namespace(skill.name()) == name;
        self.skills().filter(is_meant).filter(|skill| may_use(skill)).collect()
    }

    pub fn catalog(&self, format: Format) -> Cow<'static, str> {
        match self.precomputed {
            Some(skills) => skills.catalog(format).into(),
            None => catalog::render(format, self.offered().map(Skill::catalog_entry)).into(),
        }
    }

    fn index(&self) -> &(Index, Vec<Skill>) {
        if let Some(whole) = &self.whole {
            return whole.index();
        }
        self.index.get_or_init(|| {
            let documents = self.offered().map(|skill| Document {
                name: skill.name(),
                description: skill.catalog_entry().description.into(),
                body: skill.body(),
            });
            (Index::new(documents), self.offered().cloned().collect())
        })
    }

    pub fn search(&self, query: &str, limit: usize) -> Vec<SearchHit> {
        let (index, skills) = self.index();
        let ranked =
            index.search(query, limit, |document| self.get(skills[document].name()).is_some());
        let hit =
            |(document, score): (usize, f32)| SearchHit { skill: skills[document].clone(), score };
        let mut hits: Vec<_> = ranked.into_iter().map(hit).collect();
        // A skill is always found by its own name, even one made of common words.
        if let Some(named) = self.get(query.trim()).filter(|skill| skill.is_model_invocable()) {
            let score = hits.first().map_or(1.0, SearchHit::score);
            hits.retain(|hit| hit.skill.name() != named.name());
            hits.insert(0, SearchHit { skill: named.clone(), score });
            hits.truncate(limit);
        }
        hits
    }
}

/// A skill that matches a search.
#[derive(Clone, Debug)]
pub struct SearchHit {
    skill: Skill,
    score: f32,
}

impl SearchHit {
    /// The skill.
    #[must_use]
    pub fn skill(&self) -> &Skill {
        &self.skill
    }

    /// How well it matches. Scores compare only within one search.
    #[must_use]
    pub fn score(&self) -> f32 {
        self.score
    }
}

/// A skill that is hidden by another of the same name. It displays as a line for the user.
#[derive(Clone, Debug)]
pub struct Shadowed {
    winner: Skill,
    hidden: Skill,
}

impl Shadowed {
    /// The skill in force.
    #[must_use]
    pub fn winner(&self) -> &Skill {
        &self.winner
    }

    /// The skill that it hides.
    #[must_use]
    pub fn hidden(&self) -> &Skill {
        &self.hidden
    }
}

impl fmt::Display for Shadowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |skill: &Skill| match skill.location() {
            Some(path) => format!("{}, {}", skill.origin(), path.display()),
            None => skill.origin().to_string(),
        };
        let (winner, hidden) = (describe(&self.winner), describe(&self.hidden));
        let line =
            format!("the skill `{}` ({winner}) shadows another ({hidden})", self.winner.name());
        f.write_str(&escape::terminal_line(&line))
    }
}
