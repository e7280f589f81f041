use std::collections::HashMap;

use skills_core::text::quoted;

use crate::rules::define::{Set, rule};
use crate::rules::report::Report;

rule! {
    /// Two skills that the model may load have nearly the same description: at least four in five
    /// of the words that either has are in both. Two that each name their own topic, as `mail` and
    /// `drive` may, are not reported.
    ///
    /// The model chooses by description, so it may load the wrong one. Say in each what sets it
    /// apart. Only `cargo skills check` looks for this.
    ///
    /// This is reported:
    ///
    /// ```text
    /// notes:    Turns meeting notes into action items. Use when the user shares notes.
    /// minutes:  Turns meeting notes into action items. Use when a user shares notes.
    /// ```
    "similar-description", Warn;
    Set(check)
}

const MIN_SHARED_PERCENT: usize = 80;
/// Comparing with more of the skills that have a word would take quadratic time.
const MAX_RIVALS: usize = 20;
/// A shorter word is part of many others by chance.
const MIN_PART_BYTES: usize = 3;

fn check(set: &Set, report: &mut Report) {
    let offered = set.reviewed.iter().filter_map(|skill| Some((skill, skill.identity.as_ref()?)));
    let offered: Vec<_> = offered.filter(|(_, identity)| identity.is_model_invocable).collect();
    let texts: Vec<_> =
        offered.iter().map(|(_, identity)| identity.description.to_lowercase()).collect();
    let all = ranked_words(&texts);

    let mut holders = HashMap::<usize, Vec<usize>>::new();
    for (index, own) in all.iter().enumerate() {
        // Two that share enough words share one of their rarest, so only those are looked up.
        let rarest = &own[..own.len().min(own.len() * (100 - MIN_SHARED_PERCENT) / 100 + 1)];
        let mut rivals = rarest
            .iter()
            .filter_map(|word| holders.get(word))
            .flat_map(|all| all.iter().take(MAX_RIVALS));
        let names_own_topic = |a: usize, b: usize| {
            words(&offered[a].1.name).any(|word| uses(&texts[a], word) > uses(&texts[b], word))
        };
        let is_twin = |&&rival: &&usize| {
            are_alike(own, &all[rival])
                && !(names_own_topic(index, rival) && names_own_topic(rival, index))
        };
        if let Some(&rival) = rivals.find(is_twin) {
            let (skill, identity) = offered[index];
            let message =
                format!("the description is nearly that of {}", quoted(&offered[rival].1.name));
            let finding = report.add(identity.description_location.clone(), message);
            finding.help("say in each what sets it apart").folder = skill.place.folder.clone();
        }
        rarest.iter().for_each(|&word| holders.entry(word).or_default().push(index));
    }
}

/// How often `text` has `word`. A product's name may be joined or split, as `BrightLamp` and
/// `bright-lamp` are, so a word counts inside and across others unless it is very short.
fn uses(text: &str, word: &str) -> usize {
    let whole = words(text).filter(|other| *other == word).count();
    if word.len() < MIN_PART_BYTES {
        return whole;
    }
    whole + words(text).collect::<String>().matches(word).count()
}

/// The words of each text, once each and in order, as numbers that are lower for rarer words.
fn ranked_words(texts: &[String]) -> Vec<Vec<usize>> {
    let (mut ids, mut uses) = (HashMap::new(), Vec::new());
    let mut number = |word| {
        let id = *ids.entry(word).or_insert(uses.len());
        uses.resize(uses.len().max(id + 1), 0);
        uses[id] += 1;
        id
    };
    let mut all: Vec<Vec<_>> =
        texts.iter().map(|text| words(text).map(&mut number).collect()).collect();
    for own in &mut all {
        own.iter_mut().for_each(|id| *id += uses[*id] * uses.len());
        own.sort_unstable();
        own.dedup();
    }
    all
}

/// Chinese and Japanese have no spaces, so each of their characters counts as a word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_unspaced = |c| matches!(c, '\u{3040}'..='\u{9fff}');
    text.split(|c: char| !c.is_alphanumeric()).flat_map(move |run| run.split_inclusive(is_unspaced))
}

fn are_alike(a: &[usize], b: &[usize]) -> bool {
    // Most pairs fail within their first few words.
    let most_absent = a.len() * (100 - MIN_SHARED_PERCENT) / 100;
    let absent =
        a.iter().filter(|word| b.binary_search(word).is_err()).take(most_absent + 1).count();
    absent <= most_absent && (a.len() - absent) * 100 >= (b.len() + absent) * MIN_SHARED_PERCENT
}
