use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::Path;

use skills_core::declared::{OPENCLAW_REQUIRES, RENAMED_FROM};
use skills_core::text::{self, head, quoted};
use skills_core::{name, path};
use skills_read::check::LinkedSet;
use skills_read::diagnostic::{Edit, FixAction, Safety};
use skills_read::fs::{EntryKind, FileSystem};
use skills_read::load::{Document, Identity, LoadedSkill, Outline, SkillNames, decode};
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};
use skills_read::rules::missing_requirement::{help, report_missing};
use skills_read::syntax::markdown::is_within;
use skills_read::text_file::{is_part_of_word, words_around};

rule! {
    /// The text names a skill, and the set has no skill of that name.
    ///
    /// This is what is left when a skill is renamed or removed. A word counts as a skill's name if
    /// it is in backticks before "skill", if it has a namespace that the set uses for skills
    /// (`superpowers:brainstorming`), or if it is under `metadata.openclaw.requires.skills`. The names
    /// of the skill's own files and folders, and of its plugin's commands, do not count.
    ///
    /// If a skill declares its old name with `renamed-from`, that name is reported wherever another
    /// skill has it as a whole word, and an unsafe fix writes the new one. An old name without a
    /// hyphen counts only in backticks, in bold, in a link, or as `/name` or `../name`. Web addresses do not
    /// count, and the fix leaves other paths alone.
    ///
    /// This is reported if no skill is called `writing-plans`:
    ///
    /// ```text
    /// Next, use the `writing-plans` skill.
    /// ```
    ///
    /// Correct the name. If the skill comes from somewhere else, say so in `Cargo.toml`:
    ///
    /// ```toml
    /// [package.metadata.skills]
    /// external = ["writing-plans", "superpowers:*"]
    /// ```
    "unknown-skill", Warn;
    Requirements(check_declared)
}

fn check_declared(skill: &Identity, names: &SkillNames, report: &mut Report) {
    report_missing(skill, OPENCLAW_REQUIRES, names, report);
}

/// Reports where `skill` has one of the `missing` names, or an old one.
pub(crate) fn check_text(
    skill: &LoadedSkill,
    missing: &BTreeSet<&str>,
    names: &SkillNames,
    report: &mut Report,
) {
    check_old_names(skill, names, report);
    for document in skill.documents() {
        let mut mentions = name_mentions(document);
        mentions.retain(|mention| missing.contains(&*mention.written));
        mentions.dedup_by_key(|mention| {
            (document.file.line_at(mention.span.start).0, mention.written.clone())
        });
        for mention in mentions.iter().take(MAX_FINDINGS) {
            let message = format!("there is no skill called {}", quoted(&mention.written));
            let help = help(&mention.written, &names.near(mention.name()), report);
            report.at(&document.file, mention.span.clone(), message).help(help);
        }
    }
}

fn check_old_names(skill: &LoadedSkill, names: &SkillNames, report: &mut Report) {
    if names.renamed.is_empty() {
        return;
    }
    let declared = skill.fields.iter().flat_map(|fields| fields.declared_names(&[RENAMED_FROM]));
    let own_old_names: Vec<_> = declared.map(|declared| declared.name).collect();
    for document in skill.documents() {
        let text = &document.file.text;
        let elsewhere = reported_elsewhere(skill, document);
        let mut start = 0;
        let mut reported = 0;
        for piece in text.split_inclusive(|c| !is_part_of_word(c)) {
            let word = piece.trim_end_matches(|c| !is_part_of_word(c));
            let span = start..start + word.len();
            start += piece.len();
            let Some(&new_name) = names.renamed.get(word) else { continue };
            if own_old_names.iter().any(|own| own == word) || is_within(&elsewhere, span.start) {
                continue;
            }
            let Some(usage) = usage(skill, document, &span, names) else { continue };
            let message = format!("the skill {} is now called {}", quoted(word), quoted(new_name));
            let fix = replacement(skill, document, Edit::new(span.clone(), new_name));
            let finding = report
                .at(&document.file, span, message)
                .help(format!("write {}", quoted(new_name)));
            if let (Usage::Name, Some(fix)) = (usage, fix) {
                finding.fix(Safety::Unsafe, fix);
            }
            reported += 1;
            if reported == MAX_FINDINGS {
                break;
            }
        }
    }
}

/// The declarations and the links of `document`, in order. Other checks judge the names in them.
fn reported_elsewhere(skill: &LoadedSkill, document: &Document) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    if let Some(fields) =
        skill.fields.as_ref().filter(|fields| fields.file.path == document.file.path)
    {
        spans.extend(fields.required().into_iter().map(|declared| declared.span));
    }
    spans.extend(
        document
            .outward
            .iter()
            .filter(|path| path.is_reported_if_dead())
            .map(|path| path.span.clone()),
    );
    let own_links = document
        .markdown()
        .links
        .iter()
        .filter(|link| skill.index.finds(&document.folder, &decode(&link.path)));
    spans.extend(own_links.filter_map(|link| link.path_span.clone()));
    spans.sort_by_key(|span| span.start);
    spans
}

/// How a text uses an old name.
enum Usage {
    Name,
    /// In a path that may also work as it is, so that no fix may change it.
    InPath,
}

/// `None` if the word at `span` is a common one, or part of an address or of the name of a bundled file.
fn usage(
    skill: &LoadedSkill,
    document: &Document,
    span: &Range<usize>,
    names: &SkillNames,
) -> Option<Usage> {
    const MAX_PATH: usize = 512;
    let text = &document.file.text;
    let before = text::tail(&text[..span.start], MAX_PATH);
    let after = head(&text[span.end..], MAX_PATH);
    let is_in_path = |c| is_part_of_word(c) || matches!(c, '/' | '.' | ':' | '@' | '#');
    let lead = &before[before.trim_end_matches(is_in_path).len()..];
    let tail = after[..after.len() - after.trim_start_matches(is_in_path).len()]
        .trim_end_matches(['.', ':']);
    let whole = &text[span.start - lead.len()..span.end + tail.len()];

    let is_address = lead.contains("://") || lead.contains(['@', '#']);
    let is_from_elsewhere = lead.ends_with(':') && !names.lacks(whole);
    let is_bundled = whole.contains('/') && skill.index.finds(&document.folder, whole);
    if is_address || is_from_elsewhere || is_bundled || tail.starts_with('.') {
        return None;
    }
    let is_between = |open: &str, close: &str| before.ends_with(open) && after.starts_with(close);
    let is_called = (lead == "/" && tail.is_empty()) || lead.ends_with("../");
    let is_marked = is_between("`", "`")
        || is_between(":", "`")
        || is_between("**", "**")
        || is_between("[", "]");
    if !is_called && !is_marked && !text[span.clone()].contains('-') {
        return None;
    }
    Some(if whole.contains('/') && !is_called { Usage::InPath } else { Usage::Name })
}

/// The fix that makes `edit`. A linked file has none, since it may belong to other sets too.
fn replacement(skill: &LoadedSkill, document: &Document, edit: Edit) -> Option<FixAction> {
    if document.is_linked {
        return None;
    }
    if edit.span.start >= document.body_start() {
        return Some(FixAction::Body(vec![edit]));
    }
    let fields = skill.fields.as_ref().filter(|fields| fields.file.path == document.file.path)?;
    let keys = fields.frontmatter.root.entries().map(|(key, _)| key);
    let key = keys
        .filter(|key| key.span.as_ref().is_some_and(|span| span.end <= edit.span.start))
        .last()?;
    Some(FixAction::fields(edit, &[&key.text]))
}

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
pub(crate) fn name_mentions(document: &Document) -> Vec<NameMention> {
    let text = &document.file.text;
    let markdown = document.markdown();
    let mut mentions = Vec::new();
    let mut add = |span: Range<usize>, is_called_skill| {
        let written = &text[span.clone()];
        if written.splitn(2, ':').all(|part| name::fault(part).is_none()) {
            mentions.push(NameMention { written: written.into(), span, is_called_skill });
        }
    };
    for code in markdown.code.iter().filter(|code| starts_with_skill(&text[code.end..])) {
        let written = text[code.clone()].trim_matches('`').trim_start_matches('/');
        let end = code.start + text[code.clone()].trim_end_matches('`').len();
        add(end - written.len()..end, true);
    }
    let is_before_name =
        |colon: &usize| text[colon + 1..].starts_with(|c: char| c.is_ascii_lowercase());
    let colons = text.match_indices(':').map(|(at, _)| at).filter(is_before_name);
    for word in
        words_around(text, document.body_start(), colons, |c| is_part_of_word(c) || c == ':')
    {
        if !is_within(&markdown.blocks, word.start) && !is_within(&markdown.comments, word.start) {
            add(word.start..word.start + text[word].trim_end_matches(':').len(), false);
        }
    }
    mentions.sort_by_key(|mention| mention.span.start);
    mentions.dedup_by_key(|mention| mention.span.start);
    mentions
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
        set: &'a LinkedSet,
        names: &'a SkillNames<'a>,
        mentions: impl Iterator<Item = &'a NameMention>,
    ) -> Self {
        let folders = set.skills.iter().flat_map(folders_of).collect();
        Self { fs: set.fs, set: names, namespaces: namespaces(names, mentions), folders }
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
