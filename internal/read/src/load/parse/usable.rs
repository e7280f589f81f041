//! A skill that can be embedded or served.

use std::sync::Arc;

use skills_core::catalog::{self, CatalogEntry};
use skills_core::spec::Irregularity;
use skills_core::value;

use super::skill::{LoadedFile, LoadedSkill};
use crate::load::left_out::LeftOut;
use crate::load::place::SkillPlace;
use crate::text_file::TextFile;

/// A skill whose name and description could be read.
#[derive(Debug)]
pub struct UsableSkill {
    /// Its name, or its folder's if it gives none.
    pub name: String,
    /// Its description, trimmed.
    pub description: String,
    /// The entries of its frontmatter, [packed](skills_core::value).
    pub frontmatter: String,
    /// The tools of `allowed-tools`, [packed](skills_core::value).
    pub allowed_tools: String,
    /// Whether the model is offered the skill.
    pub model_invocable: bool,
    /// Whether a user may call for the skill by name.
    pub user_invocable: bool,
    /// What would trouble a strict client.
    pub irregularity: Option<Irregularity>,
    /// Its `SKILL.md`.
    pub source: Arc<TextFile>,
    /// Where the body starts in `source`.
    pub body_start: usize,
    /// Where it was found.
    pub place: SkillPlace,
    /// Its resources, sorted by path.
    pub files: Vec<LoadedFile>,
    /// What is in its folder and does not ship.
    pub left_out: Vec<LeftOut>,
    /// Each way from its folder to a skill that it requires, and then that skill's name:
    /// [packed](skills_core::value) as a map, and sorted by name.
    pub links: String,
    /// The skills in `links` that it only declares. They may be in any folder, or in no source at hand.
    pub needed_by_name: Vec<String>,
    /// The shared files, sorted by path. Skills that reach them in the same way have one list.
    pub shared: Arc<[SharedFile]>,
}

/// A file of the `shared` setting, as one skill reaches it.
#[derive(Clone, Debug)]
pub struct SharedFile {
    /// The way to it from the skill's folder.
    pub path: String,
    /// Its `link_target` says where it is.
    pub file: Arc<LoadedFile>,
}

impl UsableSkill {
    pub fn new(loaded: LoadedSkill) -> Option<Self> {
        let model_invocable = loaded.is_model_invocable();
        let LoadedSkill { place, fields, files, left_out, .. } = loaded;
        let fields = fields?;
        Some(Self {
            name: fields.name()?.into(),
            description: fields.description_text()?.into(),
            frontmatter: fields.frontmatter.root.pack(),
            allowed_tools: value::strings(fields.allowed_tools().iter().map(String::as_str)),
            model_invocable,
            user_invocable: fields.is_user_invocable(),
            irregularity: fields.irregularity(),
            body_start: fields.frontmatter.delimiters.body_start,
            source: fields.file,
            place,
            files,
            left_out,
            links: String::new(),
            needed_by_name: Vec::new(),
            shared: Arc::default(),
        })
    }

    /// What a catalog says of the skill, if the model is offered it.
    pub fn catalog_entry(&self) -> Option<CatalogEntry<'_>> {
        let description = catalog::summary(&self.description, value::map(&self.frontmatter));
        let entry = CatalogEntry { name: &self.name, description, location: None };
        self.model_invocable.then_some(entry)
    }
}
