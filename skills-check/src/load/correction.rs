//! What to write in place of a path that leads nowhere.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use skills_core::path::{self, encode};
use skills_core::spec::SKILL_MD;

use super::outline::{Outline, Page};
use super::references::{Form, Outward};

pub(crate) struct Correction {
    pub path: String,
    pub is_certain: bool,
}

/// What to write in place of `path`, for it to lead to `rest` in the skill `to`.
pub(super) fn way_to(
    from: &Outline,
    page: &Page,
    path: &Outward,
    to: &Outline,
    rest: &str,
) -> String {
    let variable = path::split_variable(&path.written).unwrap_or_default().0;
    let is_from_page = variable.is_empty() && matches!(path.form, Form::Link | Form::Backticks);
    let start = path::normalize(&from.merged_path(), if is_from_page { &page.folder } else { "" });
    let way =
        path::between(Path::new(&start), Path::new(&path::normalize(&to.merged_path(), rest)));
    [variable, &if path.form == Form::Link { encode(&way) } else { way }].concat()
}

/// The files of a skill, by their names alone.
pub(super) struct Namesakes<'a> {
    skill: &'a Outline,
    /// For each name, the path if only one file has it.
    paths: OnceCell<HashMap<&'a str, Option<&'a str>>>,
}

impl<'a> Namesakes<'a> {
    pub fn of(skill: &'a Outline) -> Self {
        Self { skill, paths: OnceCell::new() }
    }

    /// The way to the one file that has the name which the link `path` ends in.
    pub fn correct(&self, page: &Page, path: &Outward) -> Option<Correction> {
        let name = path::split(path.readings.first()?).1;
        if path.form != Form::Link || name == SKILL_MD {
            return None;
        }
        let paths = self.paths.get_or_init(|| {
            let mut all = HashMap::new();
            for path in &self.skill.paths {
                all.entry(path::split(path).1)
                    .and_modify(|only| *only = None)
                    .or_insert(Some(&**path));
            }
            all
        });
        let way = path::between(Path::new(&page.folder), Path::new((*paths.get(name)?)?));
        Some(Correction { path: encode(&way), is_certain: false })
    }
}
