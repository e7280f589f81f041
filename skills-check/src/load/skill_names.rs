//! Matches names to the skills of a set.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use skills_core::path;
use skills_core::spec::SKILL_MD;

use super::names::{Cue, NameMention, Phrase, Series};
use super::outline::Outline;
use crate::config::Settings;
use crate::fs::{EntryKind, FileSystem};

/// The names that a set has, and those that its text uses for skills which it lacks.
pub(crate) struct SkillNames<'a> {
    external: &'a [glob::Pattern],
    /// The name of each skill that can be used.
    pub usable_names: BTreeSet<&'a str>,
    /// Names that are no mistake either: the folders of the skills, those inside and above them,
    /// and the commands that skills define.
    other_names: HashSet<&'a str>,
    /// The namespaces and the phrases that the set keeps for skills.
    namespaces: HashSet<&'a str>,
    phrases: HashSet<Phrase>,
    /// The names that are meant as those of skills, though the set has no such skills.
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
    fn is_mostly_skills(&self) -> bool {
        self.known.len() >= 2 && self.known.len() >= 2 * self.unknown.len()
    }

    /// Whether at least half are skills. That is enough where there is another sign too.
    fn is_half_skills(&self) -> bool {
        self.known.len() >= self.unknown.len()
    }
}

impl<'a> SkillNames<'a> {
    pub fn new(fs: &dyn FileSystem, settings: &'a Settings, skills: &'a [Arc<Outline>]) -> Self {
        let mentions: Vec<_> =
            skills.iter().flat_map(|skill| skill.name_mentions.iter().flatten()).collect();
        let folders = skills.iter().flat_map(|skill| folders_of(skill));
        let definitions = mentions.iter().filter(|mention| mention.is_definition);
        let mut names = Self {
            external: &settings.external,
            usable_names: skills.iter().filter_map(|skill| skill.name()).collect(),
            other_names: folders.chain(definitions.map(|mention| mention.name.as_str())).collect(),
            namespaces: HashSet::new(),
            phrases: HashSet::new(),
            missing: HashMap::new(),
        };
        names.learn_namespaces(&mentions);
        names.learn_phrases(&mentions);
        for skill in skills {
            for in_document in &skill.name_mentions {
                names.find_missing(fs, skill, in_document);
            }
        }
        names
    }

    fn learn_namespaces(&mut self, mentions: &[&'a NameMention]) {
        let namespaced: Vec<_> = mentions
            .iter()
            .filter_map(|&mention| Some((mention.namespace.as_deref()?, mention)))
            .collect();
        for (namespace, tally) in self.tally(namespaced.iter().copied()) {
            if tally.is_half_skills() {
                self.namespaces.insert(namespace);
            }
        }

        let topics: HashSet<_> =
            self.usable_names.iter().flat_map(|name| long_words(name)).collect();
        for (namespace, mention) in namespaced {
            let is_of_skills = match mention.cue {
                Cue::Skill => !mention.is_command,
                // `superpowers:writing-plans` is a skill if others are about plans, and `md:grid-cols-2` is not.
                Cue::Namespaced => {
                    self.other_names.contains(namespace)
                        || long_words(&mention.name).any(|word| topics.contains(word))
                }
                Cue::None | Cue::Name | Cue::Folder => false,
            };
            if is_of_skills {
                self.namespaces.insert(namespace);
            }
        }
    }

    fn learn_phrases(&mut self, mentions: &[&'a NameMention]) {
        let in_phrases = mentions.iter().filter_map(|&mention| Some((mention.phrase?, mention)));
        for (phrase, tally) in self.tally(in_phrases) {
            if tally.is_mostly_skills() {
                self.phrases.insert(phrase);
            }
        }
    }

    /// Notes each unknown name that is meant as a skill's. `mentions` are from one document of `skill`.
    fn find_missing(&mut self, fs: &dyn FileSystem, skill: &Outline, mentions: &'a [NameMention]) {
        let tallies = self.tally_series(mentions);
        for mention in mentions {
            if !self.is_unknown(mention) {
                continue;
            }
            let Some(proof) = self.proof_from(mention, &tallies) else { continue };
            let is_proved_already =
                self.missing.get(&*mention.name).is_some_and(|&known| known >= proof);
            if !is_proved_already && !is_other_part(fs, skill, &mention.name) {
                self.missing.insert(&mention.name, proof);
            }
        }
    }

    fn proof_from(&self, mention: &NameMention, tallies: &HashMap<Series, Tally>) -> Option<Proof> {
        let is_clear = matches!(mention.cue, Cue::Folder | Cue::Skill)
            || self.is_in_skill_namespace(mention)
            || is_among_skills(mention, tallies);
        if is_clear {
            Some(Proof::Clear)
        } else if self.has_phrase(mention) {
            Some(Proof::Phrase)
        } else {
            None
        }
    }

    /// The other skills of the set that the text of `skill` says it needs.
    pub fn needed_by<'s>(&self, skill: &'s Outline) -> Vec<&'s str> {
        let mut needed = Vec::new();
        for mention in skill.name_mentions.iter().flatten() {
            let name = mention.name.as_str();
            let is_other_skill = self.usable_names.contains(name) && skill.name() != Some(name);
            let is_from_elsewhere = mention.namespace.is_some() && self.is_external(mention);
            if is_other_skill && !is_from_elsewhere && mention.is_needed() {
                needed.push(name);
            }
        }
        needed
    }

    pub fn has_mention_of_missing(&self, skill: &Outline) -> bool {
        !self.missing.is_empty()
            && skill
                .name_mentions
                .iter()
                .any(|mentions| !self.mentions_of_missing(mentions).is_empty())
    }

    /// Picks from the `mentions` of one document those that send the reader to a missing skill.
    pub fn mentions_of_missing<'m>(&self, mentions: &'m [NameMention]) -> Vec<&'m NameMention> {
        let tallies = self.tally_series(mentions);
        mentions.iter().filter(|mention| self.means_missing_skill(mention, &tallies)).collect()
    }

    /// Once one place has shown that a name is a skill's, a weaker sign is enough in the others.
    fn means_missing_skill(&self, mention: &NameMention, tallies: &HashMap<Series, Tally>) -> bool {
        let has_skills = |series: &Series| series.is_of_skills || !tallies[series].known.is_empty();
        let has_sign = match self.missing.get(&*mention.name) {
            None => return false,
            Some(Proof::Phrase) => self.has_phrase(mention),
            Some(Proof::Clear) => {
                matches!(mention.cue, Cue::Name | Cue::Namespaced | Cue::Skill)
                    || mention.series.iter().any(has_skills)
            }
        };
        // `bug:triage` is a label, even if a skill was called `triage`.
        let is_other_kind = mention.cue != Cue::Skill
            && mention.namespace.is_some()
            && !self.is_in_skill_namespace(mention);
        has_sign && !is_other_kind && self.is_unknown(mention)
    }

    fn is_in_skill_namespace(&self, mention: &NameMention) -> bool {
        mention.namespace.as_deref().is_some_and(|namespace| self.namespaces.contains(namespace))
    }

    fn has_phrase(&self, mention: &NameMention) -> bool {
        mention.phrase.is_some_and(|phrase| self.phrases.contains(&phrase))
    }

    fn is_known(&self, name: &str) -> bool {
        self.usable_names.contains(name) || self.other_names.contains(name)
    }

    fn is_external(&self, mention: &NameMention) -> bool {
        self.external.iter().any(|pattern| pattern.matches(&mention.written()))
    }

    fn is_unknown(&self, mention: &NameMention) -> bool {
        !self.is_known(&mention.name)
            && !self.is_external(mention)
            && !self.external.iter().any(|pattern| pattern.matches(&mention.name))
    }

    fn tally_series<'p>(&self, mentions: &'p [NameMention]) -> HashMap<Series, Tally<'p>> {
        let members = mentions
            .iter()
            .flat_map(|mention| mention.series.iter().map(move |series| (*series, mention)));
        let mut tallies = self.tally(members);
        // `init` and `status` may be skills, and yet be listed as something else.
        for (_, tally) in tallies.iter_mut().filter(|(series, _)| !series.is_of_skills) {
            tally.known.retain(|name| name.contains('-'));
        }
        tallies
    }

    /// Sorts the names under each key into those of skills and the unknown ones.
    fn tally<'p, K: Eq + Hash>(
        &self,
        members: impl Iterator<Item = (K, &'p NameMention)>,
    ) -> HashMap<K, Tally<'p>> {
        let mut tallies = HashMap::<K, Tally>::new();
        for (key, mention) in members {
            let tally = tallies.entry(key).or_default();
            if self.usable_names.contains(&*mention.name) {
                tally.known.insert(&mention.name);
            } else if self.is_unknown(mention) {
                tally.unknown.insert(&mention.name);
            }
        }
        tallies
    }
}

fn long_words(name: &str) -> impl Iterator<Item = &str> {
    name.split('-').filter(|word| word.len() > 4)
}

fn is_among_skills(mention: &NameMention, tallies: &HashMap<Series, Tally>) -> bool {
    mention.series.iter().any(|series| {
        let tally = &tallies[series];
        if series.is_of_skills {
            tally.is_half_skills()
        } else {
            tally.is_mostly_skills() && mention.is_compound()
        }
    })
}

/// The names of the skill's own folder, of those of the skills inside it, and of its categories.
fn folders_of(skill: &Outline) -> impl Iterator<Item = &str> {
    let inner = skill.paths.iter().filter_map(|file| folder_of_inner_skill(file));
    let above = skill.place.category.iter().flat_map(|category| category.split('/'));
    skill.place.folder.as_deref().into_iter().chain(inner).chain(above)
}

fn folder_of_inner_skill(file: &str) -> Option<&str> {
    let folder = file.strip_suffix(SKILL_MD)?.strip_suffix('/')?;
    let (_, name) = path::split(folder);
    Some(name)
}

/// Whether `name` is that of a page of `skill`, or of a command or an agent of its plugin.
fn is_other_part(fs: &dyn FileSystem, skill: &Outline, name: &str) -> bool {
    const PLUGIN_FOLDERS: [&str; 4] = ["commands", "agents", ".claude/commands", ".claude/agents"];
    let file_name = format!("{name}.md");
    if skill.paths.iter().any(|file| path::split(file).1 == file_name) {
        return true;
    }
    let has_file = |plugin: &Path| {
        PLUGIN_FOLDERS
            .iter()
            .any(|folder| fs.is(EntryKind::File, &plugin.join(folder).join(&file_name)))
    };
    skill.place.dir.ancestors().take(skill.place.category_depth() + 3).any(has_file)
}
