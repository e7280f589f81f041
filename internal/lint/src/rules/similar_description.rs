use std::collections::HashMap;

use skills_core::text::quoted;
use skills_read::load::{Identity, Outline};
use skills_read::rules::define::{Report, Set, rule};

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
    "similar-description", Allow;
    Set(check)
}

const MIN_SHARED_PERCENT: usize = 80;
/// Comparing with more of the skills that have a word would take quadratic time.
const MAX_RIVALS: usize = 20;
/// A shorter word is part of many others by chance.
const MIN_PART_BYTES: usize = 3;

/// A skill that the model is offered, and so must tell from the others.
struct OfferedSkill<'a> {
    outline: &'a Outline,
    identity: &'a Identity,
    /// Its description, in lowercase.
    text: String,
    /// The words of `text`, once each and the rarest first, as numbers.
    words: Vec<usize>,
}

fn check(set: &Set, report: &mut Report) {
    if !set.is_review {
        return;
    }
    let skills = offered_skills(set);
    let mut earlier_by_word = HashMap::<usize, Vec<&OfferedSkill>>::new();
    for skill in &skills {
        // Two that share enough words share one of their rarest, so only those are looked up.
        let rarest = skill.words.iter().take(max_unshared(&skill.words) + 1);
        let with_same_word = rarest.clone().filter_map(|word| earlier_by_word.get(word));
        let mut rivals = with_same_word.flat_map(|earlier| earlier.iter().take(MAX_RIVALS));
        if let Some(twin) = rivals.find(|rival| are_twins(skill, rival)) {
            let message =
                format!("the description is nearly that of {}", quoted(&twin.identity.name));
            let Identity { file, description_span, .. } = skill.identity;
            let finding = report.at(file, description_span.clone(), message);
            finding.help("say in each what sets it apart");
            finding.folder = skill.outline.place.folder.clone();
        }
        for &word in rarest {
            earlier_by_word.entry(word).or_default().push(skill);
        }
    }
}

fn offered_skills<'a>(set: &Set<'a>) -> Vec<OfferedSkill<'a>> {
    let mut skills = Vec::new();
    for &(outline, identity) in &set.unique {
        if identity.is_model_invocable {
            let text = identity.description.to_lowercase();
            skills.push(OfferedSkill { outline, identity, text, words: Vec::new() });
        }
    }
    let ranks = ranks_by_rarity(&skills);
    for skill in &mut skills {
        skill.words = words(&skill.text).map(|word| ranks[word]).collect();
        skill.words.sort_unstable();
        skill.words.dedup();
    }
    skills
}

/// A number for each word of the descriptions, from 0 for the rarest.
fn ranks_by_rarity(skills: &[OfferedSkill]) -> HashMap<String, usize> {
    let mut counts = HashMap::<&str, usize>::new();
    let mut distinct = Vec::new();
    for word in skills.iter().flat_map(|skill| words(&skill.text)) {
        let count = counts.entry(word).or_default();
        if *count == 0 {
            distinct.push(word);
        }
        *count += 1;
    }
    // The sort is stable, so equally rare words stay in the order in which they were met.
    distinct.sort_by_cached_key(|word| counts[word]);
    distinct.into_iter().enumerate().map(|(rank, word)| (word.to_owned(), rank)).collect()
}

fn are_twins(a: &OfferedSkill, b: &OfferedSkill) -> bool {
    let each_names_own_topic = || names_own_topic(a, b) && names_own_topic(b, a);
    are_alike(&a.words, &b.words) && !each_names_own_topic()
}

/// Whether `skill` has some word of its name in its description more often than `other` has.
fn names_own_topic(skill: &OfferedSkill, other: &OfferedSkill) -> bool {
    words(&skill.identity.name).any(|word| uses(&skill.text, word) > uses(&other.text, word))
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

/// Chinese and Japanese have no spaces, so each of their characters counts as a word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_unspaced = |c| matches!(c, '\u{3040}'..='\u{9fff}');
    text.split(|c: char| !c.is_alphanumeric()).flat_map(move |run| run.split_inclusive(is_unspaced))
}

/// How many of these words another description may lack, and still be alike.
fn max_unshared(words: &[usize]) -> usize {
    words.len() * (100 - MIN_SHARED_PERCENT) / 100
}

fn are_alike(a: &[usize], b: &[usize]) -> bool {
    // Most pairs fail within their first few words.
    let limit = max_unshared(a);
    let only_in_a = a.iter().filter(|word| b.binary_search(word).is_err()).take(limit + 1).count();
    if only_in_a > limit {
        return false;
    }
    let in_both = a.len() - only_in_a;
    let in_either = b.len() + only_in_a;
    in_both * 100 >= in_either * MIN_SHARED_PERCENT
}
