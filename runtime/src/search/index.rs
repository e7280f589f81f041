//! Adds up two scores for each skill: one for its name and description, and one for its body.

use super::bm25::{ScoredField, best};
use super::spelling::normalize;
use super::terms::{self, document_terms, query_terms};
use super::vocabulary::Vocabulary;

/// A body with fewer words has less chance to match, and its description makes up for that.
const FULL_BODY_WORDS: f32 = 100.0;
/// How much more the description of a skill without a body counts.
const NO_BODY_BONUS: f32 = 1.0;

pub struct Document<'a> {
    pub name: &'a str,
    pub description: String,
    pub body: &'a str,
}

#[derive(Debug)]
pub struct Index {
    vocabulary: Vocabulary,
    /// The names and descriptions, and then the bodies.
    pub fields: [ScoredField; 2],
}

impl Index {
    pub fn new<'a>(documents: impl IntoIterator<Item = Document<'a>>) -> Self {
        let mut vocabulary = Vocabulary::default();
        let mut summaries = ScoredField::default();
        let mut bodies = ScoredField::default();
        for Document { name, description, body } in documents {
            let summary_terms = document_terms(name, &description).into_iter();
            summaries.push(summary_terms.map(|(term, count)| (vocabulary.add_term(term), count)));

            // The vocabulary needs the words themselves too, to correct typos.
            for word in terms::words(&normalize(&format!("{name} {description}"))) {
                vocabulary.add_word(&word);
            }

            let body = normalize(body);
            let body_terms = terms::words(&body).filter_map(|word| vocabulary.add_word(&word));
            bodies.push(body_terms.map(|term| (term, 1.0)));
        }
        summaries.score(|document| summary_weight(bodies.lengths[document]));
        bodies.score(|_| 1.0);
        Self { vocabulary, fields: [summaries, bodies] }
    }

    /// The number and the weight of each term of `query` that some document has.
    pub fn terms(&self, query: &str) -> Vec<(usize, f32)> {
        let mut known = Vec::new();
        for (term, weight) in query_terms(query, |word| self.vocabulary.correction(word)) {
            if let Some(number) = self.vocabulary.term(&term) {
                known.push((number, weight));
            }
        }
        known
    }

    /// The best `limit` documents that share a term with `query`: their positions and scores.
    pub fn search(
        &self,
        query: &str,
        limit: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f32)> {
        let document_count = self.fields[0].lengths.len();
        let mut scores = vec![0.0; document_count];
        for (term, weight) in self.terms(query) {
            for field in &self.fields {
                let Some(postings) = field.postings.get(term) else { continue };
                for &(document, score) in postings {
                    scores[document as usize] += weight * score;
                }
            }
        }
        best(scores, limit, is_wanted)
    }
}

/// How much the name and description count, for a skill whose body has this many words.
fn summary_weight(body_words: f32) -> f32 {
    let shortness = (1.0 - body_words / FULL_BODY_WORDS).max(0.0);
    1.0 + NO_BODY_BONUS * shortness
}
