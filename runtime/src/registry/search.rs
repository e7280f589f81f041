//! Searches the skills of a snapshot.

use crate::search::index::{Document, Index};
use crate::skill::Skill;

/// A search index, with the skill of each of its documents.
pub(super) struct IndexedSkills {
    index: Index,
    skills: Vec<Skill>,
}

impl IndexedSkills {
    pub fn new(skills: Vec<Skill>) -> Self {
        let documents = skills.iter().map(|skill| Document {
            name: skill.name(),
            description: skill.catalog_entry().description.into(),
            body: skill.body(),
        });
        Self { index: Index::new(documents), skills }
    }

    /// The best `limit` skills for `query`, of those that are wanted.
    pub fn search(
        &self,
        query: &str,
        limit: usize,
        is_wanted: impl Fn(&Skill) -> bool,
    ) -> Vec<SearchHit> {
        let ranked = self.index.search(query, limit, |document| is_wanted(&self.skills[document]));
        let mut hits = Vec::new();
        for (document, score) in ranked {
            hits.push(SearchHit { skill: self.skills[document].clone(), score });
        }
        hits
    }
}

/// Makes `skill` the first of `hits`, with the best score.
pub(super) fn put_first(hits: &mut Vec<SearchHit>, skill: &Skill) {
    let score = hits.first().map_or(1.0, SearchHit::score);
    hits.retain(|hit| hit.skill.name() != skill.name());
    hits.insert(0, SearchHit { skill: skill.clone(), score });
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
