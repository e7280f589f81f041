//! The skills of one run, and the rules that look across them.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::catalog::{self, Entry, Format};
use crate::diagnostic::{Diagnostic, Position, sort};
use crate::report::{Options, Report};
use crate::skill::Skill;
use crate::{name, rules, tokens};

/// What was read, and what is wrong with it.
#[derive(Debug)]
pub struct Collection<T> {
    /// The skills that could be read, sorted by name. No two share a name.
    pub skills: Vec<T>,
    /// Those whose name an earlier skill had taken.
    pub duplicates: Vec<T>,
    /// How many were found, readable or not.
    pub found: usize,
    /// The findings, by file and then by position.
    pub diagnostics: Vec<Diagnostic>,
}

/// The result for one skill that was found.
pub(crate) struct Outcome<T> {
    read: Option<Box<(Summary, T)>>,
    diagnostics: Vec<Diagnostic>,
}

/// What the rules across skills need to know of each.
pub(crate) struct Summary {
    pub name: String,
    pub folder: Option<String>,
    pub skill_md: PathBuf,
    pub name_position: Option<Position>,
    /// Kept only if the skill is listed and there is a budget to hold it to.
    description: Option<String>,
}

impl<T> Outcome<T> {
    pub fn new(skill: Option<Skill>, report: Report, keep: impl FnOnce(Skill) -> T) -> Self {
        let has_budget = report.options.settings.catalog_budget.is_some();
        let read = skill.map(|mut skill| {
            let summary = Summary {
                name: skill.name.clone(),
                folder: skill.place.folder.clone(),
                skill_md: skill.place.skill_md.clone(),
                name_position: skill.name_position.take(),
                description: (has_budget && skill.model_invocable)
                    .then(|| skill.description.clone()),
            };
            Box::new((summary, keep(skill)))
        });
        Self { read, diagnostics: report.finish() }
    }
}

impl<T> Collection<T> {
    pub(crate) fn new(
        outcomes: Vec<Outcome<T>>,
        mut diagnostics: Vec<Diagnostic>,
        options: &Options,
    ) -> Self {
        let found = outcomes.len();
        let mut by_name = HashMap::<String, Box<(Summary, T)>>::new();
        let mut duplicates = Vec::new();
        for outcome in outcomes {
            diagnostics.extend(outcome.diagnostics);
            let Some(read) = outcome.read else { continue };
            let key = name::normalize(&read.0.name).into_owned();
            if let Some(first) = by_name.get(&key) {
                let mut report = Report::new(options, read.0.folder.as_deref());
                rules::duplicate_name(&first.0, &read.0, &mut report);
                diagnostics.extend(report.finish());
                duplicates.push(read.1);
            } else {
                by_name.insert(key, read);
            }
        }
        let mut read: Vec<_> = by_name.into_values().collect();
        crate::sort::by(&mut read, |a, b| a.0.name.cmp(&b.0.name));

        let entries = read.iter().filter_map(|read| {
            Some(Entry {
                name: &read.0.name,
                description: read.0.description.as_ref()?,
                location: None,
            })
        });
        let mut report = Report::new(options, None);
        rules::check_budget(tokens::estimate(&catalog::render(Format::Xml, entries)), &mut report);
        diagnostics.extend(report.finish());
        sort(&mut diagnostics);
        Self {
            skills: read.into_iter().map(|read| read.1).collect(),
            duplicates,
            found,
            diagnostics,
        }
    }
}
