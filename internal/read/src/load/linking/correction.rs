//! What to write in place of a path that leads nowhere.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use skills_core::path::{self, encode};
use skills_core::spec::SKILL_MD;

use super::outline::{DocumentOutline, Outline};
use crate::load::parse::outward::{OutwardPath, PathForm};

pub struct Correction {
    pub path: String,
    pub is_certain: bool,
}

/// An outward path, with the skill and the document that it is written in.
#[derive(Clone, Copy)]
pub(crate) struct WrittenPath<'a> {
    pub skill: &'a Outline,
    pub document: &'a DocumentOutline,
    pub path: &'a OutwardPath,
}

impl WrittenPath<'_> {
    /// What to write in its place, for it to lead to `file` in the skill `to`.
    pub fn rewritten_to(self, to: &Outline, file: &str) -> String {
        let form = self.path.form;
        let (variable, _) = path::split_variable(&self.path.written).unwrap_or_default();
        let starts_at_document =
            variable.is_empty() && matches!(form, PathForm::Link | PathForm::Backticks);
        let folder = if starts_at_document { &self.document.folder } else { "" };
        let start = path::normalize(&self.skill.merged_path(), folder);
        let end = path::normalize(&to.merged_path(), file);
        let relative = path::between(Path::new(&start), Path::new(&end));
        let spelled = if form == PathForm::Link { encode(&relative) } else { relative };
        format!("{variable}{spelled}")
    }
}

/// The files of a skill, by their names alone.
pub(crate) struct FilesByName<'a> {
    skill: &'a Outline,
    /// For each name, the path if only one file has it. It is made when first needed.
    paths: OnceCell<HashMap<&'a str, Option<&'a str>>>,
}

impl<'a> FilesByName<'a> {
    pub fn of(skill: &'a Outline) -> Self {
        Self { skill, paths: OnceCell::new() }
    }

    /// The right link, if just one file has the name that the link `written` ends in.
    pub fn correct(&self, written: WrittenPath) -> Option<Correction> {
        let (_, name) = path::split(written.path.candidates.first()?);
        if written.path.form != PathForm::Link || name == SKILL_MD {
            return None;
        }
        let file = self.only_file_called(name)?;
        let relative = path::between(Path::new(&written.document.folder), Path::new(file));
        Some(Correction { path: encode(&relative), is_certain: false })
    }

    fn only_file_called(&self, name: &str) -> Option<&'a str> {
        let paths = self.paths.get_or_init(|| {
            let mut paths = HashMap::new();
            for path in &self.skill.paths {
                let (_, name) = path::split(path);
                paths.entry(name).and_modify(|only| *only = None).or_insert(Some(path.as_str()));
            }
            paths
        });
        *paths.get(name)?
    }
}
