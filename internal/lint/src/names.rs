//! Decides which words of a text are meant as the names of skills that the set lacks.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::Path;

use skills_core::{name, path};
use skills_read::fs::{EntryKind, FileSystem};
use skills_read::load::{Outline, SkillDocument, SkillNames};
use skills_read::syntax::markdown::is_within;
use skills_read::text_file::{is_part_of_word, run_around};

/// The other parts of a plugin that are called by name, as a folder and an extension.
const PLUGIN_PARTS: [(&str, &str); 5] = [
    ("commands", "md"),
    ("agents", "md"),
    ("workflows", "js"),
    (".claude/commands", "md"),
    (".claude/agents", "md"),
];

/// A name in backticks before "skill", or any `namespace:name`.
#[derive(Clone, Debug)]
pub(crate) struct NameMention {
    /// With its namespace.
    pub written: String,
    pub span: Range<usize>,
    pub is_called_skill: bool,
}

impl NameMention {
    pub fn name(&self) -> &str {
        name::without_namespace(&self.written)
    }
}

/// The mentions outside code blocks and comments, in order.
pub(crate) fn name_mentions(document: &SkillDocument) -> Vec<NameMention> {
    let text = &document.file.text;
    let mut spans = Vec::new();
    for code in document.markdown().code.iter().filter(|code| starts_with_skill(&text[code.end..]))
    {
        let written = text[code.clone()].trim_matches('`').trim_start_matches('/');
        let end = code.start + text[code.clone()].trim_end_matches('`').len();
        spans.push((end - written.len()..end, true));
    }
    let mut last_word_end = document.body_start();
    for (colon, _) in text.match_indices(':') {
        if colon < last_word_end || !text[colon + 1..].starts_with(|c: char| c.is_ascii_lowercase())
        {
            continue;
        }
        let word = run_around(text, last_word_end, colon, |c| is_part_of_word(c) || c == ':');
        last_word_end = word.end;
        if !is_within(&document.markdown().blocks, colon)
            && !is_within(&document.markdown().comments, colon)
        {
            spans.push((word.start..word.start + text[word].trim_end_matches(':').len(), false));
        }
    }
    spans.retain(|(span, _)| {
        text[span.clone()].splitn(2, ':').all(|part| name::fault(part).is_none())
    });
    spans.sort_by_key(|(span, _)| span.start);
    spans.dedup_by_key(|(span, _)| span.start);
    let mention = |(span, is_called_skill): (Range<usize>, bool)| NameMention {
        written: text[span.clone()].into(),
        span,
        is_called_skill,
    };
    spans.into_iter().map(mention).collect()
}

fn starts_with_skill(text: &str) -> bool {
    let next_word = text.trim_start_matches(['*', ' ', '\n']);
    let is_in_same_paragraph = !text[..text.len() - next_word.len()].contains("\n\n");
    is_in_same_paragraph
        && next_word.strip_prefix("skill").is_some_and(|rest| !rest.starts_with(is_part_of_word))
}

/// Tells which mentions are of skills that a set never had.
pub(crate) struct MissingNames<'a> {
    fs: &'a dyn FileSystem,
    set: &'a SkillNames<'a>,
    /// What stands before `:` in the names of skills.
    namespaces: HashSet<&'a str>,
    folders: HashSet<&'a str>,
}

impl<'a> MissingNames<'a> {
    pub fn new(
        fs: &'a dyn FileSystem,
        set: &'a SkillNames<'a>,
        skills: impl Iterator<Item = &'a Outline>,
        mentions: impl Iterator<Item = &'a NameMention>,
    ) -> Self {
        Self {
            fs,
            set,
            namespaces: namespaces(set, mentions),
            folders: skills.flat_map(folders_of).collect(),
        }
    }

    /// The missing names among the `mentions` of `skill`, as they are written.
    pub fn among<'m>(&self, skill: &Outline, mentions: &'m [NameMention]) -> BTreeSet<&'m str> {
        let of_skills = mentions.iter().filter(|mention| self.is_of_skill(mention));
        let mut missing: BTreeSet<_> = of_skills.map(|mention| mention.written.as_str()).collect();
        missing.retain(|written| {
            self.set.lacks(written) && self.set.lacks(name::without_namespace(written))
        });
        if missing.is_empty() {
            return missing;
        }
        let own_parts: HashSet<_> = skill.paths.iter().flat_map(|file| stems(file)).collect();
        missing.retain(|written| {
            let name = name::without_namespace(written);
            let is_other_thing = self.folders.contains(name)
                || own_parts.contains(name)
                || is_in_plugin(self.fs, skill, name);
            !is_other_thing && !self.set.renamed.contains_key(name)
        });
        missing
    }

    fn is_of_skill(&self, mention: &NameMention) -> bool {
        let namespace = mention.written.split_once(':').map(|(namespace, _)| namespace);
        mention.is_called_skill || namespace.is_some_and(|own| self.namespaces.contains(own))
    }
}

/// `superpowers:` is for skills if the text says so, or if at least half the names after it are
/// skills with a hyphen. `test:unit` and `md:grid-cols-2` are not.
fn namespaces<'a>(
    set: &SkillNames,
    mentions: impl Iterator<Item = &'a NameMention>,
) -> HashSet<&'a str> {
    let mut namespaces = HashSet::new();
    let mut names_after = BTreeMap::<_, BTreeSet<_>>::new();
    for mention in mentions {
        let Some((namespace, name)) = mention.written.split_once(':') else { continue };
        names_after.entry(namespace).or_default().insert(name);
        if mention.is_called_skill {
            namespaces.insert(namespace);
        }
    }
    for (namespace, names) in names_after {
        let unknown = names.iter().filter(|name| set.lacks(name)).count();
        let known = names.iter().filter(|name| name.contains('-') && set.names.contains(*name));
        if known.count() >= unknown.max(1) {
            namespaces.insert(namespace);
        }
    }
    namespaces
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
