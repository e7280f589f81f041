use std::collections::{BTreeSet, HashMap};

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

fn check(set: &Set, report: &mut Report) {
    let offered = set.reviewed.iter().filter_map(|skill| Some((skill, skill.identity.as_ref()?)));
    let offered: Vec<_> = offered.filter(|(_, identity)| identity.is_model_invocable).collect();
    let texts: Vec<_> =
        offered.iter().map(|(_, identity)| identity.description.to_lowercase()).collect();
    let all: Vec<_> = texts.iter().map(|text| words(text)).collect();
    let mut uses = HashMap::<&str, usize>::new();
    all.iter().flatten().for_each(|word| *uses.entry(word).or_default() += 1);

    let mut holders = HashMap::<&str, Vec<usize>>::new();
    for (index, own) in all.iter().enumerate() {
        // Two that share enough words share one of their rarest, so only those are looked up.
        let mut rarest: Vec<_> = own.iter().copied().collect();
        rarest.sort_by_cached_key(|word| uses[word]);
        rarest.truncate(own.len() * (100 - MIN_SHARED_PERCENT) / 100 + 1);
        let mut rivals = rarest
            .iter()
            .filter_map(|word| holders.get(word))
            .flat_map(|all| all.iter().take(MAX_RIVALS));
        let names_own_topic = |a: usize, b: usize| {
            words(&offered[a].1.name).iter().any(|word| {
                all[a].contains(word)
                    && texts[a].matches(word).count() > texts[b].matches(word).count()
            })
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
        rarest.into_iter().for_each(|word| holders.entry(word).or_default().push(index));
    }
}

/// Chinese and Japanese have no spaces, so each of their characters counts as a word.
fn words(text: &str) -> BTreeSet<&str> {
    let is_unspaced = |c| matches!(c, '\u{3040}'..='\u{9fff}');
    let runs = text.split(|c: char| !c.is_alphanumeric());
    runs.flat_map(|run| run.split_inclusive(is_unspaced)).collect()
}

fn are_alike(a: &BTreeSet<&str>, b: &BTreeSet<&str>) -> bool {
    let shared = a.intersection(b).count();
    shared * 100 >= (a.len() + b.len() - shared) * MIN_SHARED_PERCENT
}
