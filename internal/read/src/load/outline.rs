//! What is kept of each skill once it is read, so that a large set does not stay in memory.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use skills_core::declared::RENAMED_FROM;
use skills_core::spec::SKILL_MD;
use skills_core::{path, suggest};

use super::document::{Document, OutwardPath, PathForm, plain_paths};
use super::fields::DeclaredName;
use super::paths::has_path;
use super::place::{PlaceKind, SkillPlace};
use super::skill::LoadedSkill;
use crate::config::Settings;
use crate::text_file::TextFile;

pub struct Outline {
    pub place: SkillPlace,
    /// `None` if it cannot be used.
    pub identity: Option<Identity>,
    /// Its files that a symbolic link leads to.
    pub linked_files: Vec<PathBuf>,
    /// Its files, sorted.
    pub paths: Vec<String>,
    /// The paths in its Markdown that lead out, file by file.
    pub outward: Vec<OutwardPath>,
}

/// What a catalog says of a skill, and where that is written.
pub struct Identity {
    pub name: String,
    pub description: String,
    pub is_model_invocable: bool,
    /// Its `SKILL.md`, without the body. The spans are in this.
    pub file: Arc<TextFile>,
    pub name_span: Range<usize>,
    pub description_span: Range<usize>,
    /// The names under `renamed-from`.
    pub old_names: Vec<DeclaredName>,
    pub required: Vec<DeclaredName>,
}

impl Identity {
    fn of(skill: &LoadedSkill) -> Option<Self> {
        let fields = skill.fields.as_ref()?;
        let frontmatter = &fields.frontmatter;
        Some(Self {
            name: fields.name()?.into(),
            description: fields.description_text()?.into(),
            is_model_invocable: skill.is_model_invocable(),
            file: Arc::new(fields.file.head(frontmatter.delimiters.body_start)),
            name_span: frontmatter.span_of("name"),
            description_span: frontmatter.span_of("description"),
            old_names: fields.declared_names(&[RENAMED_FROM]),
            required: fields.required(),
        })
    }
}

impl Outline {
    /// Where the skill would be if all the sources were one folder.
    pub(crate) fn merged_path(&self) -> String {
        let SkillPlace { category, folder, kind, .. } = &self.place;
        // The folder of a skill that is a whole source may be called anything.
        let name = if *kind == PlaceKind::Member { None } else { self.name() };
        let last_part = name.or(folder.as_deref()).unwrap_or(path::ANY_FOLDER);
        path::normalize(category.as_deref().unwrap_or_default(), last_part)
    }

    pub fn of(skill: &LoadedSkill) -> Self {
        let mut outward = Vec::new();
        for document in skill.documents() {
            // From the other place of a linked file, its paths lead elsewhere.
            let is_linked = document.is_linked || skill.place.is_linked;
            for mut path in document.outward.clone() {
                path.is_replaceable &= !is_linked;
                outward.push(path);
            }
            if skill.place.kind == PlaceKind::File {
                outward.extend(paths_to_neighbours(document));
            }
        }
        Self {
            place: skill.place.clone(),
            identity: Identity::of(skill),
            linked_files: skill.linked_files(),
            paths: skill.files.iter().map(|file| file.path.clone()).collect(),
            outward,
        }
    }

    /// The skills that it declares that it requires.
    pub fn required(&self) -> &[DeclaredName] {
        self.identity.as_ref().map_or(&[], |identity| &identity.required)
    }

    pub fn name(&self) -> Option<&str> {
        self.identity.as_ref().map(|identity| identity.name.as_str())
    }

    /// Where its `SKILL.md` and its other Markdown files are.
    pub fn markdown_files(&self) -> Vec<PathBuf> {
        let resources = self.paths.iter().filter(|file| path::is_markdown(file));
        let mut files: Vec<_> = resources.map(|file| self.place.dir.join(file)).collect();
        files.push(self.place.skill_md.clone());
        files
    }

    /// Its name, and that of its folder if it is another.
    pub fn names(&self) -> Vec<&str> {
        let folder = self.place.folder.as_deref().filter(|folder| Some(*folder) != self.name());
        self.name().into_iter().chain(folder).collect()
    }

    /// Whether `path` is the skill's own folder, or a file or a folder in it.
    pub fn has(&self, path: &str) -> bool {
        path == SKILL_MD || has_path(&self.paths, path)
    }
}

/// A skill that is one file reaches a shared file beside it without `../`, as in `references/a.md`.
fn paths_to_neighbours(document: &Document) -> impl Iterator<Item = OutwardPath> {
    let paths = plain_paths(&document.file.text, document.body_start()).into_iter();
    let in_folders =
        paths.filter(|path| path.written.contains('/') && !path.written.starts_with("../"));
    in_folders.map(|path| OutwardPath::at(document, path.span, PathForm::Mention))
}

/// Near names are found for this many missing ones, since each is compared with every skill.
const MAX_COMPARED: usize = 100;
/// How many near names a finding offers.
const MAX_NEAR: usize = 3;

/// The names that a set of skills has, and had.
pub struct SkillNames<'a> {
    settings: &'a Settings,
    /// The name of each skill. One that cannot be read goes by its folder's.
    pub names: BTreeSet<&'a str>,
    /// The new name for each under `renamed-from`.
    pub renamed: HashMap<&'a str, &'a str>,
    near: RefCell<HashMap<String, Vec<String>>>,
}

impl<'a> SkillNames<'a> {
    pub fn new(settings: &'a Settings, skills: &'a [Outline]) -> Self {
        let mut set = Self {
            settings,
            names: skills.iter().filter_map(|skill| skill.names().first().copied()).collect(),
            renamed: HashMap::new(),
            near: RefCell::default(),
        };
        for identity in skills.iter().filter_map(|skill| skill.identity.as_ref()) {
            for old in &identity.old_names {
                if set.lacks(&old.name) {
                    set.renamed.insert(&old.name, &identity.name);
                }
            }
        }
        set
    }

    /// Whether `name` is neither in the set nor in `external`.
    pub fn lacks(&self, name: &str) -> bool {
        !self.names.contains(name)
            && !self.settings.at_hand.contains(name)
            && !self.settings.external.iter().any(|pattern| pattern.matches(name))
    }

    /// The names of the set that are most like `name`.
    pub fn near(&self, name: &str) -> Vec<String> {
        let mut known = self.near.borrow_mut();
        if known.len() < MAX_COMPARED && !known.contains_key(name) {
            let candidates = self.names.iter().copied().filter(|other| is_near(name, other));
            let nearest = suggest::nearest(name, candidates, MAX_NEAR);
            known.insert(name.into(), nearest.into_iter().map(String::from).collect());
        }
        known.get(name).cloned().unwrap_or_default()
    }
}

/// Whether two names differ by a slip, or have a word in common.
fn is_near(name: &str, other: &str) -> bool {
    let shares_word =
        name.split('-').any(|word| word.len() > 3 && other.contains(word.trim_end_matches('s')));
    let may_be_slip = name.len().abs_diff(other.len()) <= 2;
    shares_word || (may_be_slip && suggest::distance(name, other) <= other.len().div_ceil(3))
}
