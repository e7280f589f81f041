//! What is kept of each skill once it is read, so that a large set does not stay in memory.

use std::path::PathBuf;
use std::sync::Arc;

use skills_core::path;
use skills_core::spec::SKILL_MD;

use super::names::{Naming, namings};
use super::place::{PlaceKind, SkillPlace};
use super::references::Outward;
use super::skill::LoadedSkill;
use crate::diagnostic::Location;
use crate::text_file::TextFile;

pub(crate) struct Outline {
    pub place: SkillPlace,
    /// `None` if it cannot be used.
    pub identity: Option<Identity>,
    /// Its files, sorted.
    pub(super) paths: Vec<String>,
    /// Each Markdown file with paths that lead out.
    pub(super) pages: Vec<Page>,
    /// For each Markdown file, the words that may name skills.
    pub(super) namings: Vec<Vec<Naming>>,
}

pub(crate) struct Identity {
    pub name: String,
    pub description: String,
    pub is_model_invocable: bool,
    /// Where its name is written.
    pub location: Location,
    pub description_location: Location,
}

pub(crate) struct Page {
    pub source: Arc<TextFile>,
    pub folder: String,
    /// Whether it has another place too, from which its paths lead elsewhere.
    pub is_linked: bool,
    pub outward: Vec<Outward>,
}

impl Outline {
    /// Where the skill would be if all the sources were one folder.
    pub(super) fn merged_path(&self) -> String {
        let SkillPlace { category, folder, kind, .. } = &self.place;
        let own = self.name().filter(|_| *kind != PlaceKind::Member).or(folder.as_deref());
        path::normalize(category.as_deref().unwrap_or_default(), own.unwrap_or(path::ANY_FOLDER))
    }

    pub fn of(skill: &LoadedSkill) -> Self {
        let identity = skill.fields.as_ref().and_then(|fields| {
            let frontmatter = &fields.frontmatter;
            let head = Arc::new(fields.source.head(frontmatter.fence.body_start));
            Some(Identity {
                name: fields.name()?.into(),
                description: fields.description_text()?.into(),
                is_model_invocable: skill.is_model_invocable(),
                location: Location::Span(head.clone(), frontmatter.span_of("name")),
                description_location: Location::Span(head, frontmatter.span_of("description")),
            })
        });
        let pages =
            skill.documents().filter(|document| !document.outward.is_empty()).map(|document| {
                Page {
                    source: document.source.clone(),
                    folder: document.folder.clone(),
                    is_linked: document.is_linked || skill.place.is_linked,
                    outward: document.outward.clone(),
                }
            });
        let paths = skill.files.iter().map(|file| file.path.clone()).collect();
        let mut namings: Vec<_> = namings(skill).map(|(_, page)| page).collect();
        namings.retain(|page| !page.is_empty());
        Self { place: skill.place.clone(), identity, paths, pages: pages.collect(), namings }
    }

    /// Whether its text may refer to another skill, by a path or by a name.
    pub fn may_refer_to_others(&self) -> bool {
        self.readings().next().is_some() || !self.namings.is_empty()
    }

    pub fn name(&self) -> Option<&str> {
        self.identity.as_ref().map(|identity| identity.name.as_str())
    }

    /// Where its `SKILL.md` and its other Markdown files are.
    pub fn markdown_files(&self) -> Vec<PathBuf> {
        let pages = self.paths.iter().filter(|file| path::is_markdown(file));
        pages.map(|file| self.place.dir.join(file)).chain([self.place.skill_md.clone()]).collect()
    }

    /// Its name, and that of its folder if it is another.
    pub(super) fn names(&self) -> Vec<&str> {
        let folder = self.place.folder.as_deref().filter(|folder| Some(*folder) != self.name());
        self.name().into_iter().chain(folder).collect()
    }

    /// Each path from its folder that its text may mean, outside its own files.
    pub fn readings(&self) -> impl Iterator<Item = &String> {
        self.pages.iter().flat_map(|page| &page.outward).flat_map(|path| &path.readings)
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
