//! Adds up two BM25 scores for each skill: one for its name and description, and one for its body.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::terms::{self, document_terms, is_stop_word, normalize, query_terms, stem};

/// A body with fewer words has less chance to match, and its description makes up for that.
const FULL_BODY_WORDS: f32 = 100.0;
/// How much more the description of a skill without a body counts.
const NO_BODY_BONUS: f32 = 1.0;

/// How quickly repeats of a term stop counting, and how much a long text is discounted.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;

/// The lengths of the words whose typos are corrected. A shorter word is one letter away from too
/// many others.
const CORRECTED_LENGTHS: RangeInclusive<usize> = 5..=30;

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
            if let Some(&number) = self.vocabulary.terms.get(&term) {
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

/// One part of every document, such as the body.
#[derive(Debug, Default)]
pub struct ScoredField {
    /// For each term by its number, the documents that contain it and what it adds to their scores.
    pub postings: Vec<Vec<(u32, f32)>>,
    /// The number of terms in each document.
    pub lengths: Vec<f32>,
}

impl ScoredField {
    /// Adds the next document, which has each of `terms` that many times.
    fn push(&mut self, terms: impl IntoIterator<Item = (usize, f32)>) {
        let document = self.lengths.len() as u32;
        let mut length = 0.0;
        for (term, count) in terms {
            if term >= self.postings.len() {
                self.postings.resize_with(term + 1, Vec::new);
            }
            match self.postings[term].last_mut() {
                Some((last, sum)) if *last == document => *sum += count,
                _ => self.postings[term].push((document, count)),
            }
            length += count;
        }
        self.lengths.push(length);
    }

    /// Turns the counts into scores, once every document is in. `weight` is by a document's position.
    fn score(&mut self, weight: impl Fn(usize) -> f32) {
        let documents = self.lengths.len() as f32;
        let mean_length = self.lengths.iter().sum::<f32>() / documents;
        for list in &mut self.postings {
            let with_term = list.len() as f32;
            let rarity = (1.0 + (documents - with_term + 0.5) / (with_term + 0.5)).ln();
            for (document, count) in list {
                let relative_length = self.lengths[*document as usize] / mean_length;
                let discount = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * relative_length;
                let presence = *count * (SATURATION + 1.0) / (*count + SATURATION * discount);
                *count = weight(*document as usize) * rarity * presence;
            }
        }
    }
}

/// The positions of the highest positive scores, best first. Ties go to the earlier one.
pub fn best(
    scores: Vec<f32>,
    limit: usize,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<(usize, f32)> {
    let mut hits = Vec::<(usize, f32)>::new();
    let mut score_to_beat = 0.0;
    for (position, score) in scores.into_iter().enumerate() {
        if score > score_to_beat && is_wanted(position) {
            let rank = hits.partition_point(|&(_, known)| known >= score);
            hits.insert(rank, (position, score));
            if hits.len() > limit
                && let Some((_, dropped_score)) = hits.pop()
            {
                score_to_beat = dropped_score;
            }
        }
    }
    hits
}

/// Numbers the terms of an index, and finds the word that a typo was meant to be.
#[derive(Debug, Default)]
struct Vocabulary {
    terms: HashMap<String, usize>,
    /// Stemming is slow, so each word is stemmed once.
    words: HashMap<String, KnownWord>,
}

#[derive(Debug)]
struct KnownWord {
    /// `None` for a word that is too common to count.
    term: Option<usize>,
    uses: usize,
}

impl Vocabulary {
    fn add_term(&mut self, term: String) -> usize {
        let next = self.terms.len();
        *self.terms.entry(term).or_insert(next)
    }

    /// Counts a use of `word`, and returns its term.
    fn add_word(&mut self, word: &str) -> Option<usize> {
        if let Some(known) = self.words.get_mut(word) {
            known.uses += 1;
            return known.term;
        }
        let term = if is_stop_word(word) { None } else { Some(self.add_term(stem(word))) };
        self.words.insert(word.into(), KnownWord { term, uses: 1 });
        term
    }

    /// The most used word that is one typo from `word`, if no skill has `word` in any form.
    fn correction(&self, word: &str) -> Option<String> {
        let can_be_corrected = CORRECTED_LENGTHS.contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_lowercase());
        if !can_be_corrected || self.has_any_form_of(word) {
            return None;
        }
        let with_uses = |near: String| Some((self.words.get(&near)?.uses, near));
        // People seldom mistype the first letter.
        let near_words = (1..=word.len()).flat_map(|position| typos_at(word, position));
        let (_, most_used) = near_words.filter_map(with_uses).max()?;
        Some(most_used)
    }

    fn has_any_form_of(&self, word: &str) -> bool {
        self.words.contains_key(word) || self.terms.contains_key(&stem(word))
    }
}

/// `word`, which is ASCII, with the letter at `position` dropped, swapped with the next or replaced,
/// or with one added.
fn typos_at(word: &str, position: usize) -> Vec<String> {
    let (start, rest) = word.split_at(position);
    let (letter, after_letter) = rest.split_at(rest.len().min(1));
    let (next, after_next) = after_letter.split_at(after_letter.len().min(1));

    let dropped = [start, after_letter].concat();
    let swapped = [start, next, letter, after_next].concat();
    let mut typos = vec![dropped, swapped];
    for new in 'a'..='z' {
        typos.push(format!("{start}{new}{after_letter}"));
        typos.push(format!("{start}{new}{rest}"));
    }
    typos
}
