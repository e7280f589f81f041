//! The one way from folders to checked skills.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::name;

use super::judge::Judge;
use crate::config::{Settings, SettingsError};
use crate::diagnostic::{Diagnostic, Level, Location};
use crate::fs::FileSystem;
use crate::load::{self, LoadedSkill, Located, OutsideLinks, Package, Skill};
use crate::rules;
use crate::rules::define::{Member, Set};
use crate::rules::skill::{missing_description, symlink_escape};
use crate::source::Source;

/// Reads the settings in the manifest at `path`. One without the table gives the defaults.
pub fn read_settings(fs: &dyn FileSystem, path: &Path) -> Result<Settings, SettingsError> {
    let bytes = fs.read_all(path).map_err(|error| SettingsError {
        path: path.into(),
        mistakes: vec![(Location::Path(path.into()), error.to_string())],
    })?;
    Settings::parse(Source::decode(path, &bytes), rules::ALL)
}

/// Where skills are read from, and how they are judged.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    /// The files.
    pub fs: &'a dyn FileSystem,
    /// The package's settings, or the defaults.
    pub settings: &'a Settings,
    /// Paths under this folder are shown relative to it.
    pub base: &'a Path,
    /// The package, for the rules about it.
    pub package: Option<&'a Package>,
}

/// What was read, and what is wrong with it.
#[derive(Debug)]
pub struct Checked<T> {
    /// The skills that can be used, sorted by name. No two share a name.
    pub skills: Vec<T>,
    /// Those whose name an earlier skill had taken.
    pub duplicates: Vec<T>,
    /// How many were found, usable or not.
    pub found: usize,
    /// The findings, by file and then by position.
    pub diagnostics: Vec<Diagnostic>,
}

/// Does one job for each skill. The command brings threads and a progress bar this way.
pub trait Workers {
    /// The results of `work`, in the order of `items`.
    fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T>;
}

/// Works on the calling thread.
pub struct InOrder;

impl Workers for InOrder {
    fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
        items.iter().map(work).collect()
    }
}

impl<'a> Checker<'a> {
    /// Checks outside any package, and shows paths as they are.
    pub fn new(fs: &'a dyn FileSystem, settings: &'a Settings) -> Self {
        Self { fs, settings, base: Path::new(""), package: None }
    }

    /// Reads and checks the skills under `roots`: parent folders, skills' folders or `SKILL.md`s.
    pub fn run(&self, roots: &[PathBuf]) -> Checked<Skill> {
        self.run_with(roots, &InOrder, |skill| skill)
    }

    /// As [`run`](Self::run). Only what `keep` makes of each skill stays in memory.
    pub fn run_with<T: Send>(
        &self,
        roots: &[PathBuf],
        workers: &impl Workers,
        keep: impl Fn(Skill) -> T + Sync,
    ) -> Checked<T> {
        let judge = Judge { levels: &self.settings.levels, base: self.base, package: self.package };
        let discovery = load::discover(self.fs, self.settings, roots);
        let outcomes = workers.map(&discovery.skills, |located| {
            let loaded = self.load(located);
            let diagnostics = judge.skill(&loaded);
            (self.admit(loaded).map(|(member, skill)| (member, keep(skill))), diagnostics)
        });
        let (usable, diagnostics): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        let mut diagnostics: Vec<_> = diagnostics.into_iter().flatten().collect();

        let (named, repeated) = by_name(usable.into_iter().flatten());
        let (members, skills): (Vec<_>, _) = named.into_iter().unzip();
        let (repeats, duplicates): (Vec<_>, _) = repeated.into_iter().unzip();
        let set = Set {
            members: &members,
            duplicates: &repeats,
            empty_roots: &discovery.empty_roots,
            budget: self.settings.catalog_budget.as_ref(),
        };
        diagnostics.extend(judge.set(&set, &discovery.problems));
        diagnostics
            .sort_by(|a, b| (&a.path, a.location.offset()).cmp(&(&b.path, b.location.offset())));
        Checked { skills, duplicates, found: discovery.skills.len(), diagnostics }
    }

    /// Lowering `symlink-escape` is how a user says that outside files may be read.
    fn load(&self, located: &Located) -> LoadedSkill {
        let outside_links =
            match self.settings.levels.of(&symlink_escape::RULE, located.place.folder.as_deref()) {
                Level::Deny => OutsideLinks::Skip,
                Level::Warn | Level::Allow => OutsideLinks::Follow,
            };
        load::load(self.fs, self.settings, located, outside_links)
    }

    /// The skill, if it can be used. One without a description can, if the user said so.
    fn admit(&self, loaded: LoadedSkill) -> Option<(Member, Skill)> {
        let name_span = loaded.fields.as_ref()?.frontmatter.span_of("name");
        let skill = Skill::new(loaded)?;
        let folder = skill.place.folder.clone();
        if skill.description.is_empty()
            && self.settings.levels.of(&missing_description::RULE, folder.as_deref()) == Level::Deny
        {
            return None;
        }
        // Without its body, so that a large set does not stay in memory.
        let head =
            Source::decode(&skill.source.path, &skill.source.text.as_bytes()[..skill.body_start]);
        let member = Member {
            name: skill.name.clone(),
            description: skill.description.clone(),
            is_model_invocable: skill.model_invocable,
            folder,
            location: Location::Span(Arc::new(head), name_span),
        };
        Some((member, skill))
    }
}

type Named<T> = Vec<(Member, T)>;
type Repeated<T> = Vec<((PathBuf, Member), T)>;

/// The first skill of each name, sorted; and the others, each with the path of that first one.
fn by_name<T>(skills: impl Iterator<Item = (Member, T)>) -> (Named<T>, Repeated<T>) {
    let (mut owners, mut firsts, mut repeats) =
        (HashMap::<_, PathBuf>::new(), Vec::new(), Vec::new());
    for (member, skill) in skills {
        let name = name::normalize(&member.name).into_owned();
        if let Some(owner) = owners.get(&name) {
            repeats.push(((owner.clone(), member), skill));
        } else {
            owners.insert(name, member.location.path().into());
            firsts.push((member, skill));
        }
    }
    firsts.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    (firsts, repeats)
}
