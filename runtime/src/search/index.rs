//! Adds up two scores for each skill: one for its name and description, and one for its body.

use super::bm25::{Field, best};
use super::spelling::plain;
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
    pub fields: [Field; 2],
}

impl Index {
    pub fn new<'a>(documents: impl IntoIterator<Item = Document<'a>>) -> Self {
        let (mut vocabulary, mut summaries, mut bodies) = <(Vocabulary, Field, Field)>::default();
        for Document { name, description, body } in documents {
            let summary = document_terms(name, &description).into_iter();
            summaries.push(summary.map(|(term, count)| (vocabulary.add_term(term), count)));
            for word in terms::words(&plain(&format!("{name} {description}"))) {
                vocabulary.add_word(&word);
            }
            let body = plain(body);
            bodies.push(
                terms::words(&body).filter_map(|word| Some((vocabulary.add_word(&word)?, 1.0))),
            );
        }
        let shortness = |at: usize| (1.0 - bodies.lengths[at] / FULL_BODY_WORDS).max(0.0);
        summaries.score(|at| 1.0 + NO_BODY_BONUS * shortness(at));
        bodies.score(|_| 1.0);
        Self { vocabulary, fields: [summaries, bodies] }
    }

    /// The number and the weight of each term of `query` that some document has.
    pub fn terms(&self, query: &str) -> Vec<(usize, f32)> {
        let terms = query_terms(query, |word| self.vocabulary.correction(word)).into_iter();
        terms.filter_map(|(term, weight)| Some((self.vocabulary.term(&term)?, weight))).collect()
    }

    /// The best `limit` documents that share a term with `query`: their positions and scores.
    pub fn search(
        &self,
        query: &str,
        limit: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f32)> {
        let mut scores = vec![0.0; self.fields[0].lengths.len()];
        for (term, weight) in self.terms(query) {
            for postings in self.fields.iter().filter_map(|field| field.postings.get(term)) {
                postings
                    .iter()
                    .for_each(|&(document, score)| scores[document as usize] += weight * score);
            }
        }
        best(scores, limit, is_wanted)
    }
}
