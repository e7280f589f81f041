//! One search, by the index and by a scan that scores the same.

use std::collections::HashMap;

use skills_runtime::{Registry, Skill, Source};

use crate::ranking::index::{Document, Index, best};

/// Each skill's terms with their scores, worked out beforehand as they are for the index.
struct Scan {
    skills: Vec<HashMap<usize, f32>>,
    /// Only to turn a request into terms.
    index: Index,
}

impl Scan {
    fn new(skills: &[Skill]) -> Self {
        let index = Index::new(skills.iter().map(|skill| Document {
            name: skill.name(),
            description: skill.description().into(),
            body: skill.body(),
        }));
        let mut skills = vec![HashMap::new(); skills.len()];
        for (term, postings) in
            index.fields.iter().flat_map(|field| field.postings.iter().enumerate())
        {
            for &(skill, score) in postings.iter() {
                *skills[skill as usize].entry(term).or_default() += score;
            }
        }
        Self { skills, index }
    }

    fn search(&self, query: &str) -> Vec<(usize, f32)> {
        let terms = self.index.terms(query);
        let score = |own: &HashMap<usize, f32>| {
            terms.iter().filter_map(|(term, weight)| Some(weight * own.get(term)?)).sum()
        };
        best(self.skills.iter().map(score).collect(), 5, |_| true)
    }
}

/// Prints the CPU seconds of a first search, which builds the index.
pub fn first(dir: &str) {
    let loaded = Registry::new();
    assert!(loaded.load(Source::dir(dir)).unwrap().is_empty());
    let registry: Registry = loaded.skills().into_iter().collect();
    let start = cpu_time::ProcessTime::now();
    assert!(!registry.search("read the guide", 5).is_empty());
    println!("{}", start.elapsed().as_secs_f64());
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
