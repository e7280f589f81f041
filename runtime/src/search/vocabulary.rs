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
    words: HashMap<String, KnownWord>,
}

#[derive(Debug)]
struct KnownWord {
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
        let term = if is_stop_word(word) { None } else { Some(self.add_term(stem(word))) };
        self.words.insert(word.into(), KnownWord { term, uses: 1 });
        term
    }

    /// The most used word that is one typo from `word`, if no skill has `word` in any form.
    pub fn correction(&self, word: &str) -> Option<String> {
        let can_be_corrected = CORRECTED_LENGTHS.contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_lowercase());
        if !can_be_corrected || self.has_any_form_of(word) {
            return None;
        }
        let with_uses = |near: String| Some((self.words.get(&near)?.uses, near));
        let (_, most_used) = one_typo_from(word).filter_map(with_uses).max()?;
        Some(most_used)
    }

    fn has_any_form_of(&self, word: &str) -> bool {
        self.words.contains_key(word) || self.terms.contains_key(&stem(word))
    }
}

/// `word`, which is ASCII, with one letter changed. People seldom mistype the first.
fn one_typo_from(word: &str) -> impl Iterator<Item = String> {
    (1..=word.len()).flat_map(|position| typos_at(word, position))
}

/// `word` with the letter at `position` dropped, swapped with the next or replaced, or with one added.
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
