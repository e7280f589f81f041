//! Matches names to the skills of a set.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use skills_core::path;
use skills_core::spec::SKILL_MD;

use super::names::{Cue, Naming, Phrase, Series};
use super::outline::Outline;
use crate::config::Settings;
use crate::fs::{EntryKind, FileSystem};

/// The names that a set has, and those that its text uses for skills which it lacks.
pub(crate) struct Roster<'a> {
    external: &'a [glob::Pattern],
    /// The name of each skill that can be used.
    pub names: BTreeSet<&'a str>,
    /// The folders of the skills, of those inside them, and above them, and the commands
    /// that skills define.
    other_names: HashSet<&'a str>,
    /// The namespaces and the phrases that the set keeps for skills.
    namespaces: HashSet<&'a str>,
    phrases: HashSet<Phrase>,
    missing: HashMap<&'a str, Proof>,
}

/// What shows that an unknown name is meant as a skill's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    /// It is in a phrase that the set keeps for skills. That says nothing of its other uses.
    Phrase,
    Clear,
}

/// The different names that are written in one way.
#[derive(Default)]
struct Tally<'a> {
    known: HashSet<&'a str>,
    unknown: HashSet<&'a str>,
}

impl Tally<'_> {
    /// Whether so many are skills that the rest must be meant as skills too.
    fn is_of_skills(&self) -> bool {
        self.known.len() >= 2 && self.known.len() >= 2 * self.unknown.len()
    }
}

impl<'a> Roster<'a> {
    pub fn new(fs: &dyn FileSystem, settings: &'a Settings, skills: &[&'a Outline]) -> Self {
        let names = skills.iter().filter_map(|skill| skill.name()).collect();
        let all: Vec<_> = skills.iter().flat_map(|skill| skill.namings.iter().flatten()).collect();
        let mut other_names: HashSet<_> =
            skills.iter().flat_map(|skill| folders_of(skill)).collect();
        other_names
            .extend(all.iter().filter(|naming| naming.is_definition).map(|naming| &*naming.name));
        let mut roster = Self {
            external: &settings.external,
            names,
            other_names,
            namespaces: HashSet::new(),
            phrases: HashSet::new(),
            missing: HashMap::new(),
        };
        roster.learn_habits(&all);
        for skill in skills {
            for page in &skill.namings {
                roster.find_missing(fs, skill, page);
            }
        }
        roster
    }

    fn learn_habits(&mut self, all: &[&'a Naming]) {
        let in_namespaces =
            all.iter().filter_map(|&naming| Some((naming.namespace.as_deref()?, naming)));
        for (namespace, tally) in self.tally(in_namespaces) {
            if tally.known.len() >= tally.unknown.len() {
                self.namespaces.insert(namespace);
            }
        }
        // `superpowers:writing-plans` is a skill if others are about plans, and `md:grid-cols-2` is not.
        let topics: HashSet<_> = self.names.iter().flat_map(|name| long_words(name)).collect();
        for naming in all.iter().filter(|naming| naming.cue == Cue::Namespaced) {
            let Some(namespace) = naming.namespace.as_deref() else { continue };
            if self.other_names.contains(namespace)
                || long_words(&naming.name).any(|word| topics.contains(word))
            {
                self.namespaces.insert(namespace);
            }
        }
        let of_skills = all.iter().filter(|naming| naming.cue == Cue::Skill && !naming.is_command);
        self.namespaces.extend(of_skills.filter_map(|naming| naming.namespace.as_deref()));

        let in_phrases = all.iter().filter_map(|&naming| Some((naming.phrase?, naming)));
        for (phrase, tally) in self.tally(in_phrases) {
            if tally.is_of_skills() {
                self.phrases.insert(phrase);
            }
        }
    }

    fn find_missing(&mut self, fs: &dyn FileSystem, skill: &Outline, page: &'a [Naming]) {
        let series = self.tally_series(page);
        for naming in page {
            if !self.is_unknown(naming) {
                continue;
            }
            let has_namespace =
                naming.namespace.as_deref().is_some_and(|own| self.namespaces.contains(own));
            let proof =
                if naming.cue >= Cue::Folder || has_namespace || is_among_skills(naming, &series) {
                    Proof::Clear
                } else if self.has_phrase(naming) {
                    Proof::Phrase
                } else {
                    continue;
                };
            if self.missing.get(&*naming.name) < Some(&proof)
                && !is_other_part(fs, skill, &naming.name)
            {
                self.missing.insert(&naming.name, proof);
            }
        }
    }

    /// The other skills of the set that the text of `skill` says it needs.
    pub fn needed_by(&self, skill: &'a Outline) -> impl Iterator<Item = &'a str> {
        let needed = skill.namings.iter().flatten().filter(|naming| {
            let is_from_elsewhere = naming.namespace.is_some() && self.is_external(naming);
            self.names.contains(&*naming.name) && !is_from_elsewhere && naming.is_needed()
        });
        needed.map(|naming| &*naming.name).filter(|name| skill.name() != Some(name))
    }

    pub fn has_stale(&self, skill: &Outline) -> bool {
        !self.missing.is_empty() && skill.namings.iter().any(|page| !self.stale(page).is_empty())
    }

    /// Those of the namings of a `page` that send the reader to a skill which is missing. Once one
    /// place has shown that a name is a skill's, a weaker sign is enough in the others.
    pub fn stale<'p>(&self, page: &'p [Naming]) -> Vec<&'p Naming> {
        let series = self.tally_series(page);
        let is_stale = |naming: &&Naming| {
            let is_beside_skill =
                naming.series.iter().any(|own| own.is_of_skills || !series[own].known.is_empty());
            let is_meant = match self.missing.get(&*naming.name) {
                Some(Proof::Clear) => {
                    matches!(naming.cue, Cue::Name | Cue::Namespaced | Cue::Skill)
                        || is_beside_skill
                }
                Some(Proof::Phrase) => self.has_phrase(naming),
                None => false,
            };
            // `bug:triage` is a label, even if a skill was called `triage`.
            let is_other_kind = naming.cue != Cue::Skill
                && naming.namespace.as_deref().is_some_and(|own| !self.namespaces.contains(own));
            is_meant && !is_other_kind && self.is_unknown(naming)
        };
        page.iter().filter(is_stale).collect()
    }

    fn has_phrase(&self, naming: &Naming) -> bool {
        naming.phrase.is_some_and(|phrase| self.phrases.contains(&phrase))
    }

    fn is_known(&self, name: &str) -> bool {
        self.names.contains(name) || self.other_names.contains(name)
    }

    fn is_external(&self, naming: &Naming) -> bool {
        self.external.iter().any(|pattern| pattern.matches(&naming.written()))
    }

    fn is_unknown(&self, naming: &Naming) -> bool {
        !self.is_known(&naming.name)
            && !self.is_external(naming)
            && !self.external.iter().any(|pattern| pattern.matches(&naming.name))
    }

    fn tally_series<'p>(&self, page: &'p [Naming]) -> HashMap<Series, Tally<'p>> {
        let members = page
            .iter()
            .flat_map(|naming| naming.series.iter().map(move |series| (*series, naming)));
        let mut tallies = self.tally(members);
        // `init` and `status` may be skills, and yet be listed as something else.
        for (_, tally) in tallies.iter_mut().filter(|(series, _)| !series.is_of_skills) {
            tally.known.retain(|name| name.contains('-'));
        }
        tallies
    }

    fn tally<'p, K: Eq + Hash>(
        &self,
        members: impl Iterator<Item = (K, &'p Naming)>,
    ) -> HashMap<K, Tally<'p>> {
        let mut tallies = HashMap::<K, Tally>::new();
        for (key, naming) in members {
            let tally = tallies.entry(key).or_default();
            if self.names.contains(&*naming.name) {
                tally.known.insert(&naming.name);
            } else if self.is_unknown(naming) {
                tally.unknown.insert(&naming.name);
            }
        }
        tallies
    }
}

fn long_words(name: &str) -> impl Iterator<Item = &str> {
    name.split('-').filter(|word| word.len() > 4)
}

fn is_among_skills(naming: &Naming, tallies: &HashMap<Series, Tally>) -> bool {
    naming.series.iter().any(|series| {
        let tally = &tallies[series];
        match series.is_of_skills {
            true => tally.known.len() >= tally.unknown.len(),
            false => tally.is_of_skills() && naming.is_compound(),
        }
    })
}

fn folders_of(skill: &Outline) -> impl Iterator<Item = &str> {
    let inner =
        skill.paths.iter().filter_map(|file| file.strip_suffix(SKILL_MD)?.rsplit('/').nth(1));
    let above = skill.place.category.iter().flat_map(|category| category.split('/'));
    skill.place.folder.as_deref().into_iter().chain(inner).chain(above)
}

/// Whether `name` is that of a page of `skill`, or of a command or an agent of its plugin.
fn is_other_part(fs: &dyn FileSystem, skill: &Outline, name: &str) -> bool {
    let page = format!("{name}.md");
    let depth = skill.place.category.as_ref().map_or(0, |category| category.split('/').count());
    let mut plugins = skill.place.dir.ancestors().take(depth + 3);
    skill.paths.iter().any(|file| path::split(file).1 == page)
        || plugins.any(|dir| {
            ["commands", "agents", ".claude/commands", ".claude/agents"]
                .iter()
                .any(|kind| fs.is(EntryKind::File, &dir.join(kind).join(&page)))
        })
}
