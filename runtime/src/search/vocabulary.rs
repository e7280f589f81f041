//! Numbers the terms of an index, and finds the word that a typo was meant to be.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::terms::{is_stop_word, stem};

/// A shorter word is one letter away from too many others.
const CORRECTED_LENGTHS: RangeInclusive<usize> = 5..=30;

#[derive(Debug, Default)]
pub struct Vocabulary {
    terms: HashMap<String, usize>,
    /// Stemming is slow, so each word is stemmed once.
    words: HashMap<String, Word>,
}

#[derive(Debug)]
struct Word {
    /// `None` for a word that is too common to count.
    term: Option<usize>,
    uses: usize,
}

impl Vocabulary {
    pub fn term(&self, term: &str) -> Option<usize> {
        self.terms.get(term).copied()
    }

    pub fn add_term(&mut self, term: String) -> usize {
        let next = self.terms.len();
        *self.terms.entry(term).or_insert(next)
    }

    /// Counts a use of `word`, and returns its term.
    pub fn add_word(&mut self, word: &str) -> Option<usize> {
        if let Some(known) = self.words.get_mut(word) {
            known.uses += 1;
            return known.term;
        }
        let term = (!is_stop_word(word)).then(|| self.add_term(stem(word)));
        self.words.insert(word.into(), Word { term, uses: 1 });
        term
    }

    /// The most used word that is one typo from `word`, if no skill has `word` in any form.
    pub fn correction(&self, word: &str) -> Option<String> {
        let is_plain = CORRECTED_LENGTHS.contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_lowercase());
        if !is_plain || self.words.contains_key(word) || self.terms.contains_key(&stem(word)) {
            return None;
        }
        let known =
            one_typo_from(word).filter_map(|near| Some((self.words.get(&near)?.uses, near)));
        known.max().map(|(_, near)| near)
    }
}

/// `word` with a letter dropped, swapped, replaced or added. People seldom mistype the first.
fn one_typo_from(word: &str) -> impl Iterator<Item = String> {
    (1..=word.len()).flat_map(move |at| {
        let (start, rest) = word.split_at(at);
        let (letter, after) = rest.split_at(rest.len().min(1));
        let (next, end) = after.split_at(after.len().min(1));
        let others = ('a'..='z')
            .flat_map(move |new| [format!("{start}{new}{after}"), format!("{start}{new}{rest}")]);
        [[start, after].concat(), [start, next, letter, end].concat()].into_iter().chain(others)
    })
}
