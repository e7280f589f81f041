//! A skill as it was read, whatever is wrong with it.

use std::path::PathBuf;
use std::sync::Arc;

use skills_core::spec::EVALS_DIR;

use super::document::SkillDocument;
use super::fields::Fields;
use super::index::PathIndex;
use super::policy::Policy;
use crate::fs::Bytes;
use crate::load::left_out::{LeftOut, LeftOutReason};
use crate::load::place::SkillPlace;
use crate::load::problem::Problem;
use crate::text_file::TextFile;

/// All that the rules know of one skill.
pub struct LoadedSkill {
    pub place: SkillPlace,
    /// Its `SKILL.md`, if that could be read.
    pub skill_md: Option<Arc<TextFile>>,
    /// The Markdown of its `SKILL.md`, if that has a frontmatter.
    pub body: Option<SkillDocument>,
    /// The frontmatter, if it could be parsed.
    pub fields: Option<Fields>,
    pub policy: Option<Policy>,
    /// Its resources, sorted by path.
    pub files: Vec<LoadedFile>,
    pub index: PathIndex,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
}

impl LoadedSkill {
    /// Its files that a symbolic link leads to.
    pub fn linked_files(&self) -> Vec<PathBuf> {
        let linked = self.files.iter().filter(|file| file.link_target.is_some());
        let skill_md = self.place.is_linked.then(|| self.place.skill_md.clone());
        linked.map(|file| self.place.dir.join(&file.path)).chain(skill_md).collect()
    }

    pub(crate) fn unread(place: SkillPlace, problems: Vec<Problem>) -> Self {
        Self {
            place,
            skill_md: None,
            body: None,
            fields: None,
            policy: None,
            files: Vec::new(),
            index: PathIndex::new(Vec::new()),
            left_out: Vec::new(),
            problems,
        }
    }

    /// Whether its name and description could be read.
    pub fn is_usable(&self) -> bool {
        let is_read =
            |fields: &Fields| fields.name().is_some() && fields.description_text().is_some();
        self.fields.as_ref().is_some_and(is_read)
    }

    pub fn is_model_invocable(&self) -> bool {
        let is_hidden_by_policy = self.policy.as_ref().is_some_and(|policy| !policy.allows_model);
        !is_hidden_by_policy && self.fields.as_ref().is_some_and(Fields::is_model_invocable)
    }

    /// Notes where its text names a file that does not ship.
    pub(crate) fn find_mentions_of_left_out(&mut self) {
        let evals = format!("{EVALS_DIR}/");
        for file in self.files.iter_mut().filter(|file| !file.path.starts_with(&evals)) {
            if let LoadedContents::Markdown(document) = &mut file.contents {
                document.find_mentions_of(&self.left_out, &self.index);
            }
        }
        let Some(body) = &mut self.body else { return };
        body.find_mentions_of(&self.left_out, &self.index);
        // Evals are embedded, but the model that reads the body cannot follow a link to them.
        if self.files.iter().any(|file| file.path.starts_with(&evals)) {
            body.find_mentions_of(
                &[LeftOut { path: evals, ..LeftOutReason::Eval.into() }],
                &self.index,
            );
        }
    }

    /// The body, and each bundled Markdown file.
    pub fn documents(&self) -> impl Iterator<Item = &SkillDocument> {
        self.body.iter().chain(self.files.iter().filter_map(LoadedFile::document))
    }
}

/// A resource.
#[derive(Debug)]
pub struct LoadedFile {
    /// Its path inside the skill, with `/`.
    pub path: String,
    /// Its length in bytes.
    pub size: u64,
    /// Whether it has an execute bit or a shebang.
    pub is_executable: bool,
    /// Where it really is, if a link leads to it.
    pub link_target: Option<PathBuf>,
    pub(crate) contents: LoadedContents,
}

/// As much of a file as the rules need.
#[derive(Debug)]
pub(crate) enum LoadedContents {
    Head(Bytes),
    /// A whole script, with other line ends than on disk.
    Converted(Bytes),
    Markdown(Box<SkillDocument>),
}

impl LoadedFile {
    /// Its first bytes.
    pub fn head(&self) -> &[u8] {
        match &self.contents {
            LoadedContents::Head(head) | LoadedContents::Converted(head) => head,
            LoadedContents::Markdown(document) => document.file.bytes(),
        }
    }

    /// All its bytes, if they were read.
    pub fn bytes(&self) -> Option<&[u8]> {
        Some(self.head()).filter(|head| head.len() as u64 == self.size)
    }

    /// Whether its bytes differ from those on disk, by `vars` or by a script's line ends.
    pub fn differs_from_disk(&self) -> bool {
        matches!(self.contents, LoadedContents::Converted(_))
            || self.document().is_some_and(|document| !document.file.filled_vars.is_empty())
    }

    pub fn document(&self) -> Option<&SkillDocument> {
        match &self.contents {
            LoadedContents::Head(_) | LoadedContents::Converted(_) => None,
            LoadedContents::Markdown(document) => Some(document),
        }
    }
}
