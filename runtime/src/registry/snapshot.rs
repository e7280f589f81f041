//! A registry at one moment. Each tool call works on one, so a reload never shows half done.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;
use std::iter::Peekable;
use std::sync::{Arc, OnceLock};

use skills_core::catalog::{self, Format};
use skills_core::{escape, name};

use crate::search::index::{Document, Index};
use crate::skill::{Skill, Skills};

#[derive(Default)]
pub(crate) struct Snapshot {
    /// The skills that do not come from the parent, sorted by name.
    own: Vec<Skill>,
    shadowed: Vec<Shadowed>,
    parent: Option<Arc<Self>>,
    disabled: HashSet<String>,
    /// The skills that would be in `own` if they were not disabled.
    disabled_skills: Vec<Skill>,
    /// The embedded set that has exactly these skills, and so has their catalogs ready.
    pub(super) precomputed: Option<Skills>,
    /// The search index, and the skill of each of its documents.
    index: OnceLock<(Index, Vec<Skill>)>,
    /// A snapshot that has all the skills of this one, and whose index this one shares.
    superset: Option<Arc<Self>>,
}

impl Snapshot {
    pub(super) fn new(
        weakest_first: Vec<&Skill>,
        disabled: &HashSet<String>,
        precomputed: Option<Skills>,
        parent: Option<Arc<Self>>,
    ) -> Self {
        let mut snapshot =
            Self { parent, disabled: disabled.clone(), precomputed, ..Self::default() };
        snapshot.add_strongest_of_each_name(weakest_first);
        if snapshot.own.is_empty() {
            snapshot.superset = snapshot.parent.clone();
        }
        snapshot
    }

    fn add_strongest_of_each_name(&mut self, mut weakest_first: Vec<&Skill>) {
        let disabled = weakest_first.extract_if(.., |skill| self.is_disabled(skill.name()));
        self.disabled_skills = disabled.cloned().collect();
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

    /// Whether some skill has this name, even one that is disabled or filtered out.
    fn is_taken(&self, name: &str) -> bool {
        self.get(name).is_some()
            || self.is_disabled(name)
            || self.superset.as_ref().is_some_and(|superset| superset.is_taken(name))
    }

    /// Whether `test` is true of any skill, even one that is disabled or filtered out.
    pub fn has_any(&self, test: &dyn Fn(&Skill) -> bool) -> bool {
        let wider = self.parent.as_ref().or(self.superset.as_ref());
        self.own.iter().chain(&self.disabled_skills).any(test)
            || wider.is_some_and(|wider| wider.has_any(test))
    }

    /// The one skill that has `name` under `renamed-from`, if no skill has that name now. For
    /// `sales:old`, it must be in the namespace `sales`.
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
    /// write `brief` for `sales:brief`, or `office:pdf` for `pdf` if another agent calls it that.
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
        // If `sales:brief` is disabled, it must not turn into another source's `brief`.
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

    fn index(&self) -> &(Index, Vec<Skill>) {
        if let Some(superset) = &self.superset {
            return superset.index();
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
        // A shared index also has skills that this snapshot lacks.
        let is_here = |document: usize| self.get(skills[document].name()).is_some();
        let mut hits = Vec::new();
        for (document, score) in index.search(query, limit, is_here) {
            hits.push(SearchHit { skill: skills[document].clone(), score });
        }
        // A skill is always found first by its own name, even one made of common words.
        if let Some(named) = self.get(query.trim())
            && named.is_model_invocable()
        {
            let score = hits.first().map_or(1.0, SearchHit::score);
            hits.retain(|hit| hit.skill.name() != named.name());
            hits.insert(0, SearchHit { skill: named.clone(), score });
            hits.truncate(limit);
        }
        hits
    }
}

/// Walks the skills of a registry and of its parents together, sorted by name, without copying any.
#[derive(Clone)]
pub(crate) struct MergedSkills<'a> {
    own: &'a [Skill],
    parent: Option<Box<Peekable<Self>>>,
    /// The names of the parent's skills that are left out.
    disabled: &'a HashSet<String>,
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
        let name = self.winner.name();
        let winner = origin_and_path(&self.winner);
        let hidden = origin_and_path(&self.hidden);
        let line = format!("the skill `{name}` ({winner}) shadows another ({hidden})");
        f.write_str(&escape::terminal_line(&line))
    }
}

fn origin_and_path(skill: &Skill) -> String {
    match skill.location() {
        Some(path) => format!("{}, {}", skill.origin(), path.display()),
        None => skill.origin().to_string(),
    }
}
