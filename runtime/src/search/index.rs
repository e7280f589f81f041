//! BM25 over an inverted index of names and descriptions.

use std::collections::HashMap;

use super::terms::{document_terms, query_terms};

/// How quickly repeats of a term stop counting, and how much a long text is discounted.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;

/// For each term, the documents that hold it and what it adds to their scores.
#[derive(Debug)]
pub struct Index {
    postings: HashMap<String, Vec<(u32, f32)>>,
    documents: usize,
}

impl Index {
    /// Indexes documents, each a name and a text.
    pub fn new<'a>(documents: impl IntoIterator<Item = (&'a str, impl AsRef<str>)>) -> Self {
        let mut postings = HashMap::<String, Vec<(u32, f32)>>::new();
        let mut lengths = Vec::new();
        for ((name, text), id) in documents.into_iter().zip(0..) {
            let terms = document_terms(name, text.as_ref());
            lengths.push(terms.iter().map(|(_, count)| count).sum::<f32>());
            for (term, count) in terms {
                postings.entry(term).or_default().push((id, count));
            }
        }
        let documents = lengths.len();
        let mean_length = lengths.iter().sum::<f32>() / documents as f32;
        for list in postings.values_mut() {
            let rarity = rarity(list.len(), documents);
            for (id, count) in list {
                *count = rarity * presence(*count, lengths[*id as usize] / mean_length);
            }
        }
        Self { postings, documents }
    }

    /// The best `limit` documents that share a term with `query`: their positions and scores.
    pub fn search(&self, query: &str, limit: usize) -> Vec<(usize, f32)> {
        let mut scores = vec![0.0; self.documents];
        for (term, weight) in query_terms(query) {
            for &(id, score) in self.postings.get(&term).into_iter().flatten() {
                scores[id as usize] += weight * score;
            }
        }
        best(scores, limit)
    }
}

/// What a term is worth, if `holders` of all the `documents` have it.
pub fn rarity(holders: usize, documents: usize) -> f32 {
    (1.0 + ((documents - holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// How strongly a document has a term, given its length relative to the mean.
pub fn presence(count: f32, relative_length: f32) -> f32 {
    let discount = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * relative_length;
    count * (SATURATION + 1.0) / (count + SATURATION * discount)
}

/// The positions of the highest positive scores, best first. Ties go to the earlier one.
pub fn best(scores: Vec<f32>, limit: usize) -> Vec<(usize, f32)> {
    let mut hits = Vec::<(usize, f32)>::new();
    let mut floor = 0.0;
    for (position, score) in scores.into_iter().enumerate() {
        if score > floor {
            hits.insert(hits.partition_point(|&(_, known)| known >= score), (position, score));
            if hits.len() > limit {
                floor = hits.pop().map_or(floor, |(_, dropped)| dropped);
            }
        }
    }
    hits
}
