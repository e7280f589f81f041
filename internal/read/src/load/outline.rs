//! What is kept of each skill once it is read, so that a large set does not stay in memory.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use skills_core::declared::{OPENCLAW_REQUIRES, RENAMED_FROM, REQUIRES_SKILLS};
use skills_core::spec::SKILL_MD;
use skills_core::{path, suggest};

use super::document::{Document, OutwardPath, PathForm, plain_paths};
use super::fields::DeclaredName;
use super::paths::has_path;
use super::place::{PlaceKind, SkillPlace};
use super::skill::LoadedSkill;
use crate::config::Settings;
use crate::diagnostic::Location;
use crate::text_file::TextFile;

pub struct Outline {
    pub place: SkillPlace,
    /// `None` if it cannot be used.
    pub identity: Option<Identity>,
    /// Its files that a symbolic link leads to.
    pub linked_files: Vec<PathBuf>,
    /// Its files, sorted.
    pub paths: Vec<String>,
    /// Each Markdown file with paths that lead out.
    pub documents: Vec<DocumentOutline>,
}

/// What a catalog says of a skill, and where that is written.
pub struct Identity {
    pub name: String,
    pub description: String,
    pub is_model_invocable: bool,
    /// Where its name is written.
    pub location: Location,
    pub description_location: Location,
    /// The names under `renamed-from`, each with where it is written.
    pub old_names: Vec<(String, Location)>,
    pub required: Vec<Requirement>,
}

/// A skill that another declares that it requires.
pub struct Requirement {
    pub name: String,
    pub location: Location,
    /// The keys under `metadata` that lead to it.
    pub keys: &'static [&'static str],
}

impl Identity {
    fn of(skill: &LoadedSkill) -> Option<Self> {
        let fields = skill.fields.as_ref()?;
        let frontmatter = &fields.frontmatter;
        let head = Arc::new(fields.file.head(frontmatter.delimiters.body_start));
        let located = |DeclaredName { name, span }| (name, Location::Span(head.clone(), span));
        let mut required = Vec::new();
        for keys in [REQUIRES_SKILLS, OPENCLAW_REQUIRES] {
            let declared = fields.declared_names(keys).into_iter().map(located);
            required.extend(declared.map(|(name, location)| Requirement { name, location, keys }));
        }
        Some(Self {
            required,
            old_names: fields.declared_names(&[RENAMED_FROM]).into_iter().map(located).collect(),
            name: fields.name()?.into(),
            description: fields.description_text()?.into(),
            is_model_invocable: skill.is_model_invocable(),
            location: Location::Span(head.clone(), frontmatter.span_of("name")),
            description_location: Location::Span(head, frontmatter.span_of("description")),
        })
    }
}

/// A Markdown file with paths that lead out of its skill.
pub struct DocumentOutline {
    pub file: Arc<TextFile>,
    pub folder: String,
    /// Whether it has another place too, from which its paths lead elsewhere.
    pub is_linked: bool,
    pub outward: Vec<OutwardPath>,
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
        let mut documents = Vec::new();
        for document in skill.documents() {
            let mut outward = document.outward.clone();
            if skill.place.kind == PlaceKind::File {
                outward.extend(paths_to_neighbours(document));
            }
            if !outward.is_empty() {
                documents.push(DocumentOutline {
                    file: document.file.clone(),
                    folder: document.folder.clone(),
                    is_linked: document.is_linked || skill.place.is_linked,
                    outward,
                });
            }
        }
        Self {
            place: skill.place.clone(),
            identity: Identity::of(skill),
            linked_files: skill.linked_files(),
            paths: skill.files.iter().map(|file| file.path.clone()).collect(),
            documents,
        }
    }

    /// The skills that it declares that it requires.
    pub fn required(&self) -> &[Requirement] {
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

    /// Each path from its folder that its text may mean, outside its own files.
    pub(crate) fn outward_candidates(&self) -> impl Iterator<Item = &String> {
        self.documents
            .iter()
            .flat_map(|document| &document.outward)
            .flat_map(|path| &path.candidates)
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
    in_folders.map(|path| OutwardPath {
        written: path.written.into(),
        candidates: vec![path::normalize("", path.written)],
        span: path.span,
        is_replaceable: false,
        form: PathForm::Mention,
    })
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
            for (old_name, _) in &identity.old_names {
                if set.lacks(old_name) {
                    set.renamed.insert(old_name, &identity.name);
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
