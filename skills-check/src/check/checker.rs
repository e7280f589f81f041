//! The one way from folders to checked skills.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use skills_core::name;

use super::attach::Attacher;
use super::judge::Judge;
use super::neighbours;
use super::workers::{InOrder, Workers};
use crate::config::{Root, Settings};
use crate::diagnostic::{Diagnostic, Level, Severity};
use crate::fs::FileSystem;
use crate::load::{
    self, Destination, Discovery, Linker, LoadedSkill, Located, Outline, OutsideLinks,
    PackageFacts, Reference, Roster, SkillPlace, UsableSkill,
};
use crate::rules::define::Set;
use crate::rules::set::unknown_skill;
use crate::rules::skill::{missing_description, symlink_escape};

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
    pub package: Option<&'a PackageFacts>,
    /// What the result is for.
    pub purpose: Purpose,
}

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To embed or serve exactly these skills.
    Use,
    /// To show a person the skills of every build, `alternatives` included.
    Show,
    /// The same, for the findings and their fixes alone. No skill is kept.
    Review,
}

/// What was read, and what is wrong with it.
#[derive(Debug, Default)]
pub struct Checked {
    /// The skills that can be used, sorted by name. No two share a name.
    pub skills: Vec<UsableSkill>,
    /// Those whose name an earlier skill had taken.
    pub duplicates: Vec<UsableSkill>,
    /// Each skill that has an error of its own.
    pub broken: Vec<SkillPlace>,
    /// How many were found, usable or not.
    pub found: usize,
    /// The findings, by file and then by position.
    pub diagnostics: Vec<Diagnostic>,
}

/// One skill, if it can be used and is to be kept, and what is wrong with it.
struct Judged {
    skill: Option<UsableSkill>,
    findings: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    /// Checks outside any package, and shows paths as they are.
    pub fn new(fs: &'a dyn FileSystem, settings: &'a Settings) -> Self {
        Self { fs, settings, base: Path::new(""), package: None, purpose: Purpose::Use }
    }

    /// Reads and checks the skills under `roots`.
    pub fn run(&self, roots: &[Root]) -> Checked {
        self.run_with(roots, &InOrder)
    }

    /// As [`run`](Self::run), with `workers` to share out the skills.
    pub fn run_with(&self, roots: &[Root], workers: &impl Workers) -> Checked {
        let judge = Judge {
            levels: &self.settings.levels,
            base: self.base,
            package_dir: self.settings.package_dir.as_deref().unwrap_or(self.base),
            package: self.package,
        };
        let mut discovery = load::discover(self.fs, self.settings, roots);
        let (outlines, mut results): (Vec<_>, Vec<_>) = workers
            .map(&discovery.skills, |located| self.read(located, &judge))
            .into_iter()
            .unzip();

        let holder = load::load_shared(self.fs, self.settings, &discovery.repositories);
        discovery.problems.extend(discovery.repositories.take_problems());
        let mut diagnostics = judge.skill(&holder);
        let shared: Vec<_> = holder.files.into_iter().map(Arc::new).collect();

        let mut fixes = results
            .iter()
            .flat_map(|result| &result.findings)
            .filter_map(|found| found.fix.as_ref());
        let has_renames = self.purpose == Purpose::Review && fixes.any(neighbours::renames);
        let mut around = Vec::new();
        if has_renames || outlines.iter().any(Outline::may_refer_to_others) {
            around = neighbours::find(self.fs, self.settings, roots, &outlines);
        }
        let others = workers.map(&around, |located| Outline::of(&self.load(located)));
        let whole_set: Vec<_> = outlines.iter().chain(&others).collect();

        let roster = Roster::new(self.fs, self.settings, &whole_set);
        let linker = Linker::new(self.fs, self.settings, whole_set.iter().copied(), &shared);
        let mut attacher = Attacher {
            linker: &linker,
            package_dir: self.settings.package_dir(),
            shared: &shared,
            lists: HashMap::new(),
        };
        for (outline, result) in outlines.iter().zip(&mut results) {
            let references = self.follow_paths(&linker, outline);
            result.findings.extend(judge.references(&references, outline.place.folder.as_deref()));
            if let Some(skill) = &mut result.skill {
                let needed: Vec<_> = roster.needed_by(outline).collect();
                attacher.attach(skill, &references, &needed);
            }
        }
        if !self.lacks_a_source() && !self.settings.levels.is_off(&unknown_skill::RULE) {
            // The text was not kept, so that a large set does not stay in memory.
            for (index, outline) in outlines.iter().enumerate() {
                if roster.has_stale(outline) {
                    let skill = self.load(&discovery.skills[index]);
                    results[index].findings.extend(judge.names(&skill, &roster));
                }
            }
        }

        let mut broken = Vec::new();
        let mut skills = Vec::new();
        for (outline, Judged { skill, findings }) in outlines.iter().zip(results) {
            if findings.iter().any(|found| found.severity == Severity::Error) {
                broken.push(outline.place.clone());
            }
            diagnostics.extend(findings);
            skills.push(skill);
        }
        if has_renames {
            neighbours::keep_used_names(self.fs, &mut diagnostics, &whole_set, workers);
        }
        let checked = Checked { broken, found: outlines.len(), diagnostics, ..Checked::default() };
        self.gather(checked, &outlines, skills, &discovery, &judge)
    }

    /// Loads and judges one skill.
    fn read(&self, located: &Located, judge: &Judge) -> (Outline, Judged) {
        let loaded = self.load(located);
        let mut outline = Outline::of(&loaded);
        let findings = judge.skill(&loaded);
        // Lowering `missing-description` is how a user says that such a skill is of use.
        let level =
            self.settings.levels.of(&missing_description::RULE, located.place.folder.as_deref());
        outline.identity.take_if(|own| own.description.is_empty() && level == Level::Deny);
        let is_kept = outline.identity.is_some() && self.purpose != Purpose::Review;
        let skill = if is_kept { UsableSkill::new(loaded) } else { None };
        (outline, Judged { skill, findings })
    }

    fn follow_paths<'s>(&self, linker: &Linker<'s>, skill: &'s Outline) -> Vec<Reference<'s>> {
        let mut references = linker.follow(skill);
        references.retain(|own| {
            let is_unknown = matches!(own.destination, Destination::Nowhere { correction: None });
            !(is_unknown && own.path.written.contains("../") && self.lacks_a_source())
        });
        references
    }

    /// Whether one of the package's sources could not be found. A path or a name may lead into it.
    fn lacks_a_source(&self) -> bool {
        self.purpose != Purpose::Use && self.settings.roots().len() < self.settings.dirs().len()
    }

    /// Lowering `symlink-escape` is how a user says that outside files may be read.
    fn load(&self, located: &Located) -> LoadedSkill {
        let Settings { levels, package_dir, manifests, .. } = self.settings;
        let outside_links = match levels.of(&symlink_escape::RULE, located.place.folder.as_deref())
        {
            // Another build system has chosen the inputs, and there are no settings to ask.
            Level::Deny if package_dir.is_some() && manifests.is_empty() => OutsideLinks::Sandboxed,
            Level::Deny => OutsideLinks::Skip,
            Level::Warn | Level::Allow => OutsideLinks::Follow,
        };
        load::load(self.fs, self.settings, located, outside_links)
    }

    /// Sorts the skills by name, and runs the rules about the set.
    fn gather(
        &self,
        mut checked: Checked,
        outlines: &[Outline],
        skills: Vec<Option<UsableSkill>>,
        discovery: &Discovery,
        judge: &Judge,
    ) -> Checked {
        let alternatives: Vec<_> = self
            .settings
            .alternatives
            .iter()
            .filter_map(|dir| self.settings.root(dir).ok())
            .collect();
        let alternative = |skill: &Outline| {
            let own =
                alternatives.iter().position(|root| skill.place.skill_md.starts_with(&root.path));
            own.filter(|_| self.purpose != Purpose::Use)
        };
        let (mut owners, mut members, mut duplicates) =
            (HashMap::<_, Vec<&Outline>>::new(), Vec::new(), Vec::new());
        let mut reviewed = Vec::new();
        // Of two with one name, the deeper is more likely the copy.
        let mut shallowest_first: Vec<_> = outlines.iter().zip(skills).collect();
        shallowest_first.sort_by_key(|(skill, _)| {
            skill.place.category.as_ref().map(|own| own.matches('/').count())
        });
        for (outline, skill) in shallowest_first {
            let Some(identity) = &outline.identity else { continue };
            let earlier = owners.entry(name::normalize(&identity.name)).or_default();
            if earlier.is_empty() {
                members.push(identity);
                reviewed.extend((self.purpose == Purpose::Review).then_some(outline));
                checked.skills.extend(skill);
            } else {
                checked.duplicates.extend(skill);
            }
            let meets = |other: &&&Outline| {
                alternative(other).zip(alternative(outline)).is_none_or(|(a, b)| a == b)
            };
            match earlier.iter().find(meets) {
                Some(first) => duplicates.push((*first, outline)),
                None => earlier.push(outline),
            }
        }
        members.sort_by_key(|member| &member.name);
        checked.skills.sort_by(|a, b| a.name.cmp(&b.name));
        let set = Set {
            members: &members,
            reviewed: &reviewed,
            duplicates: &duplicates,
            empty_roots: &discovery.empty_roots,
            budget: self.settings.catalog_budget.as_ref(),
        };
        checked.diagnostics.extend(judge.set(&set, &discovery.problems));
        checked
            .diagnostics
            .sort_by(|a, b| (&a.path, a.location.offset()).cmp(&(&b.path, b.location.offset())));
        checked
    }
}
