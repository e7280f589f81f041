//! Matches the names that skills use to the skills of a set.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use skills_core::{path, suggest};

use super::mentions::NameMention;
use super::outline::Outline;
use crate::config::Settings;
use crate::fs::{EntryKind, FileSystem};

/// Near names are found for this many missing ones, since each is compared with every skill.
const MAX_COMPARED: usize = 100;
/// How many near names a finding offers.
const MAX_NEAR: usize = 3;
/// The other parts of a plugin that are called by name, as a folder and an extension.
const PLUGIN_PARTS: [(&str, &str); 5] = [
    ("commands", "md"),
    ("agents", "md"),
    ("workflows", "js"),
    (".claude/commands", "md"),
    (".claude/agents", "md"),
];

/// The names that a set has, and those that its skills use and it lacks.
pub(crate) struct SkillNames<'a> {
    external: &'a [glob::Pattern],
    /// The name of each skill. One that cannot be read goes by its folder's.
    names: BTreeSet<&'a str>,
    /// The new name for each under `renamed-from`.
    pub renamed: HashMap<&'a str, &'a str>,
    /// What stands before `:` in the names of skills.
    namespaces: HashSet<&'a str>,
    /// The names that some text uses for skills which the set lacks, with the `SKILL.md` that it belongs to.
    missing: HashSet<(&'a Path, &'a str)>,
    near: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> SkillNames<'a> {
    pub fn new(fs: &dyn FileSystem, settings: &'a Settings, skills: &'a [Arc<Outline>]) -> Self {
        let mut set = Self {
            external: &settings.external,
            names: skills.iter().filter_map(|skill| skill.names().first().copied()).collect(),
            renamed: HashMap::new(),
            namespaces: HashSet::new(),
            missing: HashSet::new(),
            near: HashMap::new(),
        };
        for identity in skills.iter().filter_map(|skill| skill.identity.as_ref()) {
            for (old_name, _) in identity.old_names.iter() {
                if set.lacks(old_name) {
                    set.renamed.insert(old_name, &identity.name);
                }
            }
        }
        set.find_namespaces(skills);

        let folders: HashSet<_> = skills.iter().flat_map(|skill| folders_of(skill)).collect();
        let mut wanted = BTreeSet::new();
        for skill in skills {
            wanted.extend(skill.required.iter().map(String::as_str).filter(|name| set.lacks(name)));
            let mentioned = skill.mentions.iter().filter(|mention| set.lacks_mentioned(mention));
            let names: BTreeSet<_> = mentioned.map(NameMention::name).collect();
            if names.is_empty() {
                continue;
            }
            let own_parts: HashSet<_> = skill.paths.iter().flat_map(|file| stems(file)).collect();
            for name in names {
                let is_other_thing = folders.contains(name)
                    || own_parts.contains(name)
                    || is_in_plugin(fs, skill, name);
                if !is_other_thing && !set.renamed.contains_key(name) {
                    set.missing.insert((&skill.place.skill_md, name));
                    wanted.insert(name);
                }
            }
        }
        for name in wanted.into_iter().take(MAX_COMPARED) {
            let candidates = set.names.iter().copied().filter(|other| is_near(name, other));
            set.near.insert(name, suggest::nearest(name, candidates, MAX_NEAR));
        }
        set
    }

    /// `superpowers:` is for skills if the text says so, or if at least half the names after it are
    /// skills with a hyphen. `test:unit` and `md:grid-cols-2` are not.
    fn find_namespaces(&mut self, skills: &'a [Arc<Outline>]) {
        let mut names_after = BTreeMap::<_, BTreeSet<_>>::new();
        for mention in skills.iter().flat_map(|skill| &skill.mentions) {
            let Some((namespace, name)) = mention.written.split_once(':') else { continue };
            names_after.entry(namespace).or_default().insert(name);
            if mention.is_called_skill {
                self.namespaces.insert(namespace);
            }
        }
        for (namespace, names) in names_after {
            let unknown = names.iter().filter(|name| self.lacks(name)).count();
            let known =
                names.iter().filter(|name| name.contains('-') && self.names.contains(*name));
            if known.count() >= unknown.max(1) {
                self.namespaces.insert(namespace);
            }
        }
    }

    /// Whether `name` is neither in the set nor in `external`.
    pub fn lacks(&self, name: &str) -> bool {
        !self.names.contains(name) && !self.external.iter().any(|pattern| pattern.matches(name))
    }

    fn lacks_mentioned(&self, mention: &NameMention) -> bool {
        let namespace = mention.written.split_once(':').map(|(namespace, _)| namespace);
        let is_skill =
            mention.is_called_skill || namespace.is_some_and(|own| self.namespaces.contains(own));
        is_skill && self.lacks(mention.name()) && self.lacks(&mention.written)
    }

    /// Whether `mention`, in the skill with this `SKILL.md`, is of a skill that the set never had.
    pub fn is_missing(&self, skill_md: &Path, mention: &NameMention) -> bool {
        self.missing.contains(&(skill_md, mention.name())) && self.lacks_mentioned(mention)
    }

    /// Whether the text of `skill` must be read again to report a name in it.
    pub fn may_find_fault_in(&self, skill: &Outline) -> bool {
        !self.renamed.is_empty()
            || skill.required.iter().any(|name| self.lacks(name))
            || skill.mentions.iter().any(|mention| self.is_missing(&skill.place.skill_md, mention))
    }

    /// The names of the set that are most like `name`.
    pub fn near(&self, name: &str) -> &[&'a str] {
        self.near.get(name).map_or(&[], Vec::as_slice)
    }
}

/// The names of the skill's own folder, of its categories, and of the skills inside it.
fn folders_of(skill: &Outline) -> impl Iterator<Item = &str> {
    let inner = skill.paths.iter().filter_map(|file| file.strip_suffix("/SKILL.md"));
    let above = skill.place.category.iter().flat_map(|category| category.split('/'));
    skill
        .place
        .folder
        .as_deref()
        .into_iter()
        .chain(above)
        .chain(inner.map(|folder| path::split(folder).1))
}

/// Each name in `path`, without its extension.
fn stems(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter_map(|name| name.split('.').next())
}

/// Whether `name` is that of a command, an agent or a workflow of the plugin around `skill`.
fn is_in_plugin(fs: &dyn FileSystem, skill: &Outline, name: &str) -> bool {
    let has_part = |plugin: &Path| {
        PLUGIN_PARTS.iter().any(|(folder, extension)| {
            fs.is(EntryKind::File, &plugin.join(format!("{folder}/{name}.{extension}")))
        })
    };
    skill.place.dir.ancestors().take(skill.place.category_depth() + 3).any(has_part)
}

/// Whether two names differ by a slip, or have a word in common.
fn is_near(name: &str, other: &str) -> bool {
    let shares_word =
        name.split('-').any(|word| word.len() > 3 && other.contains(word.trim_end_matches('s')));
    let may_be_slip = name.len().abs_diff(other.len()) <= 2;
    shares_word || (may_be_slip && suggest::distance(name, other) <= other.len().div_ceil(3))
}
