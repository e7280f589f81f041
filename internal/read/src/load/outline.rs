//! What is kept of each skill once it is read, so that a large set does not stay in memory.

use std::path::PathBuf;
use std::sync::Arc;

use skills_core::declared::RENAMED_FROM;
use skills_core::path;
use skills_core::spec::SKILL_MD;

use super::fields::{DeclaredName, Fields};
use super::mentions::{NameMention, name_mentions};
use super::place::{PlaceKind, SkillPlace};
use super::references::OutwardPath;
use super::skill::LoadedSkill;
use crate::diagnostic::Location;
use crate::text_file::TextFile;

pub(crate) struct Outline {
    pub place: SkillPlace,
    /// `None` if it cannot be used.
    pub identity: Option<Identity>,
    pub has_secret: bool,
    /// Its files that a symbolic link leads to.
    pub linked_files: Vec<PathBuf>,
    /// Its files, sorted.
    pub(super) paths: Vec<String>,
    /// Each Markdown file with paths that lead out.
    pub(super) documents: Vec<DocumentOutline>,
    /// The skills that it declares that it requires.
    pub required: Vec<String>,
    /// The words that may name skills.
    pub(super) mentions: Vec<NameMention>,
}

/// What a catalog says of a skill, and where that is written.
pub(crate) struct Identity {
    pub name: String,
    pub description: String,
    pub is_model_invocable: bool,
    /// Where its name is written.
    pub location: Location,
    pub description_location: Location,
    /// The names under `renamed-from`, each with where it is written.
    pub old_names: Vec<(String, Location)>,
}

impl Identity {
    fn of(skill: &LoadedSkill) -> Option<Self> {
        let fields = skill.fields.as_ref()?;
        let frontmatter = &fields.frontmatter;
        let head = Arc::new(fields.file.head(frontmatter.fence.body_start));
        let located = |DeclaredName { name, span }| (name, Location::Span(head.clone(), span));
        Some(Self {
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
pub(crate) struct DocumentOutline {
    pub file: Arc<TextFile>,
    pub folder: String,
    /// Whether it has another place too, from which its paths lead elsewhere.
    pub is_linked: bool,
    pub outward: Vec<OutwardPath>,
}

impl Outline {
    /// Where the skill would be if all the sources were one folder.
    pub(super) fn merged_path(&self) -> String {
        let SkillPlace { category, folder, kind, .. } = &self.place;
        // The folder of a skill that is a whole source may be called anything.
        let name = if *kind == PlaceKind::Member { None } else { self.name() };
        let last_part = name.or(folder.as_deref()).unwrap_or(path::ANY_FOLDER);
        path::normalize(category.as_deref().unwrap_or_default(), last_part)
    }

    pub fn of(skill: &LoadedSkill) -> Self {
        let with_outward_paths = skill.documents().filter(|document| !document.outward.is_empty());
        let documents = with_outward_paths.map(|document| DocumentOutline {
            file: document.file.clone(),
            folder: document.folder.clone(),
            is_linked: document.is_linked || skill.place.is_linked,
            outward: document.outward.clone(),
        });
        Self {
            place: skill.place.clone(),
            identity: Identity::of(skill),
            has_secret: skill.has_secret(),
            linked_files: skill.linked_files(),
            paths: skill.files.iter().map(|file| file.path.clone()).collect(),
            documents: documents.collect(),
            required: skill.fields.iter().flat_map(Fields::required_names).collect(),
            mentions: skill.documents().flat_map(name_mentions).collect(),
        }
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
    pub(super) fn names(&self) -> Vec<&str> {
        let folder = self.place.folder.as_deref().filter(|folder| Some(*folder) != self.name());
        self.name().into_iter().chain(folder).collect()
    }

    /// Each path from its folder that its text may mean, outside its own files.
    pub fn outward_candidates(&self) -> impl Iterator<Item = &String> {
        self.documents
            .iter()
            .flat_map(|document| &document.outward)
            .flat_map(|path| &path.candidates)
    }

    /// Whether `path` is the skill's own folder, or a file or a folder in it.
    pub(super) fn has(&self, path: &str) -> bool {
        let first_from =
            |key: &str| self.paths.get(self.paths.partition_point(|own| own.as_str() < key));
        let folder = format!("{path}/");
        matches!(path, "" | SKILL_MD)
            || first_from(path).is_some_and(|own| own == path)
            || first_from(&folder).is_some_and(|own| own.starts_with(&folder))
    }
}
