//! One search, by the index and by a scan that scores the same.

use std::collections::HashMap;

use skills_runtime::{Registry, Skill, Source};

use crate::ranking::index::{best, presence, rarity};
use crate::ranking::terms::{document_terms, query_terms};

/// Each skill's terms with their scores, worked out beforehand as they are for the index.
struct Scan(Vec<HashMap<String, f32>>);

impl Scan {
    fn new(skills: &[Skill]) -> Self {
        let documents: Vec<_> =
            skills.iter().map(|skill| document_terms(skill.name(), skill.description())).collect();
        let length = |terms: &Vec<(String, f32)>| terms.iter().map(|(_, count)| count).sum::<f32>();
        let mean = documents.iter().map(length).sum::<f32>() / skills.len() as f32;
        let mut holders = HashMap::<&str, usize>::new();
        documents.iter().flatten().for_each(|(term, _)| *holders.entry(term).or_default() += 1);
        let score = |terms: &Vec<(String, f32)>| {
            let relative = length(terms) / mean;
            let each = terms.iter().map(|(term, count)| {
                (term.clone(), rarity(holders[&**term], skills.len()) * presence(*count, relative))
            });
            each.collect()
        };
        Self(documents.iter().map(score).collect())
    }

    fn search(&self, query: &str) -> Vec<(usize, f32)> {
        let terms = query_terms(query);
        let score = |own: &HashMap<String, f32>| {
            terms.iter().filter_map(|(term, weight)| Some(weight * own.get(term)?)).sum()
        };
        best(self.0.iter().map(score).collect(), 5)
    }
}

pub fn run(dir: &str) {
    let registry = Registry::new();
    assert!(registry.load(Source::dir(dir)).unwrap().is_empty());
    let skills = registry.skills();
    let scan = Scan::new(&skills);
    let queries: Vec<_> = skills
        .iter()
        .step_by(200)
        .filter_map(|skill| skill.body().lines().last()?.split('.').next())
        .collect();
    for query in &queries {
        let hits = registry.search(query, 5);
        assert!(
            hits.iter()
                .map(|hit| hit.skill().name())
                .eq(scan.search(query).iter().map(|&(at, _)| skills[at].name()))
        );
    }
    let ours = crate::microseconds(queries.len(), |call| registry.search(queries[call], 5));
    let peer = crate::microseconds(queries.len(), |call| scan.search(queries[call]));
    crate::report(&format!("search, {}", skills.len()), ours, "a scan", peer);
}
