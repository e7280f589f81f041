//! A registry at one moment. Each tool call works on one, so a reload never shows half done.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use skills_core::catalog::{self, Format};
use skills_core::escape;

use crate::search::index::{Document, Index};
use crate::skill::{Skill, Skills};

pub(crate) struct Snapshot {
    /// Sorted by name.
    skills: Vec<Skill>,
    shadowed: Vec<Shadowed>,
    /// The embedded set that `skills` is exactly, if there is one.
    precomputed: Option<Skills>,
    /// With the positions in `skills` of its documents.
    index: OnceLock<(Index, Vec<usize>)>,
    /// The snapshot that this is a part of, whose index it shares.
    whole: Option<Arc<Self>>,
}

impl Snapshot {
    pub(super) fn new<'a>(
        weakest_first: impl Iterator<Item = &'a Skill>,
        disabled: &HashSet<String>,
        only_set: Option<Skills>,
    ) -> Self {
        let mut all: Vec<_> = weakest_first.collect();
        let is_unmixed = |set: &Skills| {
            set.len() == all.len() && disabled.iter().all(|name| set.get(name).is_none())
        };
        let precomputed = only_set.filter(is_unmixed);
        all.retain(|skill| !disabled.contains(skill.name()));
        // Stable, so that the strongest of each name stays last.
        all.sort_by(|a, b| a.name().cmp(b.name()));
        let (mut skills, mut shadowed) = (Vec::with_capacity(all.len()), Vec::new());
        for rivals in all.chunk_by(|a, b| a.name() == b.name()) {
            let Some((&winner, losers)) = rivals.split_last() else { continue };
            // In the home directory, the project's skills are the user's own.
            let is_other = |skill: &&&Skill| {
                skill.location().is_none() || skill.location() != winner.location()
            };
            shadowed.extend(
                losers
                    .iter()
                    .filter(is_other)
                    .map(|&hidden| Shadowed { winner: winner.clone(), hidden: hidden.clone() }),
            );
            skills.push(winner.clone());
        }
        Self { skills, shadowed, precomputed, index: OnceLock::new(), whole: None }
    }

    /// The part that has only the skills which `keep` accepts.
    pub fn filtered(self: Arc<Self>, keep: impl Fn(&Skill) -> bool) -> Self {
        let skills = self.skills.iter().filter(|skill| keep(skill)).cloned().collect();
        Self {
            skills,
            shadowed: Vec::new(),
            precomputed: None,
            index: OnceLock::new(),
            whole: Some(self),
        }
    }

    pub fn skills(&self) -> &[Skill] {
        &self.skills
    }

    /// The skills that a model may load.
    pub fn offered(&self) -> impl Iterator<Item = &Skill> + Clone {
        self.skills.iter().filter(|skill| skill.is_model_invocable())
    }

    pub fn offers_any(&self) -> bool {
        self.offered().next().is_some()
    }

    pub fn shadowed(&self) -> Vec<Shadowed> {
        self.shadowed
            .iter()
            .filter(|case| !case.winner.has_same_files(&case.hidden))
            .cloned()
            .collect()
    }

    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.skills.get(self.skills.binary_search_by(|skill| skill.name().cmp(name)).ok()?)
    }

    pub fn catalog(&self, format: Format) -> Cow<'static, str> {
        match self.precomputed {
            Some(skills) => skills.catalog(format).into(),
            None => catalog::render(format, self.offered().map(Skill::catalog_entry)).into(),
        }
    }

    pub fn search(&self, query: &str, limit: usize) -> Vec<SearchHit> {
        let whole = self.whole.as_deref().unwrap_or(self);
        let (index, positions) = whole.index.get_or_init(|| {
            let documents = whole.offered().map(|skill| Document {
                name: skill.name(),
                description: skill.catalog_entry().description.into(),
                body: skill.body(),
            });
            let positions =
                (0..whole.skills.len()).filter(|&at| whole.skills[at].is_model_invocable());
            (Index::new(documents), positions.collect())
        });
        let skill = |document: usize| &whole.skills[positions[document]];
        let ranked =
            index.search(query, limit, |document| self.get(skill(document).name()).is_some());
        let hit = |(document, score)| SearchHit { skill: skill(document).clone(), score };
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
