//! Turns text into weighted terms.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use skills_core::name;
use skills_core::text::head;

/// A word in the name counts as this many in the description.
const NAME_WEIGHT: f32 = 2.0;
/// Descriptions also say what a skill is not for. Those words are weak evidence.
const EXCLUSION_WEIGHT: f32 = 0.3;
/// Two words in a row, beside each of them alone.
const PAIR_WEIGHT: f32 = 0.3;
/// The start of a word, which matches across endings and compounds that stemming misses.
const PREFIX_WEIGHT: f32 = 0.3;
const PREFIX_LENGTH: usize = 4;
/// A shorter part of a compound is no term.
const MIN_PART_LENGTH: usize = 3;
/// The correction of a word in the request that no skill has.
const CORRECTION_WEIGHT: f32 = 0.7;
/// One Chinese or Japanese character, beside the pairs that it is in.
const CHARACTER_WEIGHT: f32 = 0.3;
/// More of a request than this says nothing new, and only costs time.
const MAX_QUERY_BYTES: usize = 8192;

const EXCLUSIONS: [&str; 7] = [
    "do not use",
    "don't use",
    "not for ",
    "not use for",
    "never use",
    "do not trigger",
    "not intended for",
];

/// Each term of a skill's name and description, with how often it occurs.
pub fn document_terms(name: &str, description: &str) -> BTreeMap<String, f32> {
    let mut parts = vec![(name, NAME_WEIGHT)];
    for sentence in description.split(". ").flat_map(str::lines) {
        let (wanted, excluded) = sentence.split_at(start_of_exclusion(sentence));
        parts.extend([(wanted, 1.0), (excluded, EXCLUSION_WEIGHT)]);
    }
    let mut counts = BTreeMap::new();
    for (text, weight) in parts {
        // In a document, a term weighs by where it is, and not by its kind.
        for (term, _) in terms(text, |_| None) {
            *counts.entry(term).or_default() += weight;
        }
    }
    counts
}

/// Where `sentence` starts to say what the skill is not for, or else its end.
fn start_of_exclusion(sentence: &str) -> usize {
    let lower = sentence.to_ascii_lowercase();
    let starts = EXCLUSIONS.iter().filter_map(|phrase| lower.find(phrase));
    starts.min().unwrap_or(sentence.len())
}

/// The words of a [normalized](normalize) text in lower case. Chinese and the like are left out: in
/// a long text, their characters match nearly any request.
pub fn words(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let words = text
        .split(|c| WritingSystem::of(c) != WritingSystem::Spaced)
        .filter(|word| !word.is_empty());
    words.map(|word| {
        if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            Cow::Borrowed(word)
        } else {
            word.chars().flat_map(char::to_lowercase).collect()
        }
    })
}

/// Each distinct term of a request, with its weight. `correct` gives what a typo was meant to be.
pub fn query_terms(query: &str, correct: impl Fn(&str) -> Option<String>) -> BTreeMap<String, f32> {
    let mut weights = BTreeMap::new();
    for (term, weight) in terms(head(query, MAX_QUERY_BYTES), correct) {
        let highest = weights.entry(term).or_insert(weight);
        *highest = weight.max(*highest);
    }
    weights
}

/// Each term of `text`, with the weight of that kind of term.
fn terms(text: &str, correct: impl Fn(&str) -> Option<String>) -> Vec<(String, f32)> {
    let characters: Vec<char> = normalize(text).chars().collect();
    let mut terms = Vec::new();
    let mut previous_word: Option<String> = None;
    for run in characters.chunk_by(|&a, &b| WritingSystem::of(a) == WritingSystem::of(b)) {
        match WritingSystem::of(run[0]) {
            WritingSystem::Separator => {}
            WritingSystem::Unspaced => {
                terms.extend(run.iter().map(|single| (single.to_string(), CHARACTER_WEIGHT)));
                terms.extend(run.windows(2).map(|pair| (pair.iter().collect(), 1.0)));
                previous_word = None;
            }
            WritingSystem::Spaced => {
                let word = lowercase(run);
                if is_stop_word(&word) {
                    continue;
                }
                add_parts_and_prefix(run, &mut terms);
                // A pair is joined without a space, so that `fine-tune` also matches `finetune`.
                if let Some(previous) = &previous_word {
                    terms.push((stem(&format!("{previous}{word}")), PAIR_WEIGHT));
                }
                terms.push((stem(&word), 1.0));
                if let Some(corrected) = correct(&word) {
                    terms.push((stem(&corrected), CORRECTION_WEIGHT));
                }
                previous_word = Some(word);
            }
        }
    }
    terms
}

fn add_parts_and_prefix(word: &[char], terms: &mut Vec<(String, f32)>) {
    for part in word.chunk_by(|&a, &b| !is_between_parts(a, b)) {
        if part.len() >= MIN_PART_LENGTH && part.len() < word.len() {
            terms.push((stem(&lowercase(part)), PREFIX_WEIGHT));
        }
    }
    if word.len() >= PREFIX_LENGTH {
        terms.push((lowercase(&word[..PREFIX_LENGTH]) + "*", PREFIX_WEIGHT));
    }
}

/// Whether a compound such as `AutoCalib` or `cuda13` has a new part from `after` on.
fn is_between_parts(before: char, after: char) -> bool {
    (before.is_lowercase() && after.is_uppercase()) || before.is_numeric() != after.is_numeric()
}

#[derive(PartialEq)]
enum WritingSystem {
    Separator,
    Spaced,
    /// Written without spaces between words: Chinese, Japanese and Thai. Korean joins its particles.
    Unspaced,
}

impl WritingSystem {
    fn of(c: char) -> Self {
        match c {
            '\u{e01}'..='\u{e4e}' => Self::Unspaced,
            _ if !c.is_alphanumeric() => Self::Separator,
            '\u{3005}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7af}'
            | '\u{f900}'..='\u{faff}'
            | '\u{20000}'..='\u{3ffff}' => Self::Unspaced,
            _ => Self::Spaced,
        }
    }
}

/// Strips English endings, so that `calibrating` finds `calibration`.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

fn lowercase(run: &[char]) -> String {
    run.iter().flat_map(|c| c.to_lowercase()).collect()
}

pub fn is_stop_word(word: &str) -> bool {
    const WORDS: &str = " a about after all also am an and any are as at be because been before but by \
        can could d did do does for from had has have he help her here his how i if in into is it its \
        just like ll m me my need no not of on or our please re s she should so some t than that the \
        their them then there these they this those through to us use ve want was we were what when \
        where which while who why will with would you your ";
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| WORDS.split_whitespace().collect());
    SET.contains(word)
}

/// Gives one spelling to what people type in several ways, such as `Ｃ＃` and `C#`.
pub fn normalize(text: &str) -> Cow<'_, str> {
    let text = usual_widths(text);
    if text.contains("++") || text.contains('#') { spell_out_languages(&text).into() } else { text }
}

/// East Asian keyboards type full-width letters and half-width katakana. Normalizing all the text
/// would also join a sign such as `™` to its word.
fn usual_widths(text: &str) -> Cow<'_, str> {
    let is_other_width = |c: char| ('\u{ff01}'..='\u{ffef}').contains(&c);
    if text.is_ascii() || !text.contains(is_other_width) {
        return text.into();
    }
    let mut out = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(is_other_width) {
        let (before, from_run) = rest.split_at(start);
        let length = from_run.find(|c| !is_other_width(c)).unwrap_or(from_run.len());
        out += before;
        out += &name::normalize(&from_run[..length]);
        rest = &from_run[length..];
    }
    (out + rest).into()
}

/// Writes `C++` as `Cpp` and `C#` as `Csharp`, which is how the names of skills have them.
fn spell_out_languages(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, _) in text.match_indices(['+', '#']) {
        if !ends_in_lone_letter(&text[..at]) {
            continue;
        }
        for (signs, letters) in [("#", "sharp "), ("++", "pp ")] {
            if text[at..].starts_with(signs) {
                out += &text[copied..at];
                out += letters;
                copied = at + signs.len();
            }
        }
    }
    out + &text[copied..]
}

fn ends_in_lone_letter(text: &str) -> bool {
    match text.as_bytes() {
        [.., before, _] if before.is_ascii_alphanumeric() => false,
        [.., letter] => letter.is_ascii_alphabetic(),
        [] => false,
    }
}
