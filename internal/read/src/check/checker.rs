//! The one way from folders to checked skills.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::attach::Attacher;
use super::judge::RuleRunner;
use super::name_owners::NameOwners;
use super::neighbours;
use super::workers::{InOrder, Workers};
use crate::config::{Root, Settings};
use crate::diagnostic::{Diagnostic, Level, Severity};
use crate::fs::FileSystem;
use crate::load::{
    self, Cause, Discovery, FoundSkill, Linker, LoadedFile, LoadedSkill, Outline, OutsideLinks,
    PackageFacts, SkillNames, SkillPlace, TreeFacts, UsableSkill,
};
use crate::rules::define::Set;
use crate::rules::set::{missing_requirement, unknown_skill};
use crate::rules::skill::{git_mismatch, missing_description, symlink_escape};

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
    /// The skills whose name an earlier skill had taken.
    pub duplicates: Vec<UsableSkill>,
    /// Each skill that has an error of its own.
    pub broken: Vec<SkillPlace>,
    /// How many were found, usable or not.
    pub found: usize,
    /// Whether a secret was found, and so may have been read, whatever the level of `secret-file`.
    pub has_secret: bool,
    /// The `.gitignore` files that had a say.
    pub ignore_files: Vec<PathBuf>,
    /// Whether a symbolic link chooses what ships, and cargo would not see it being changed.
    pub has_unwatched_link: bool,
    /// For skills that were picked to be shown: the others that they require, directly or not.
    pub required_roots: Vec<Root>,
    /// The findings, by file and then by position.
    pub diagnostics: Vec<Diagnostic>,
}

impl Checked {
    fn sort(&mut self) {
        self.skills.sort_by(|a, b| a.name.cmp(&b.name));
        self.diagnostics.sort_by(|a, b| {
            a.path.cmp(&b.path).then_with(|| a.location.offset().cmp(&b.location.offset()))
        });
    }
}

/// What a run knows so far.
struct SetInProgress {
    discovery: Discovery,
    /// In the order of `discovery.skills`.
    skills: Vec<SkillInProgress>,
    /// The outlines of `skills`, and of the neighbours that they may refer to or affect.
    whole_set: Vec<Arc<Outline>>,
    /// The files of the `shared` setting.
    shared: Vec<Arc<LoadedFile>>,
    shared_findings: Vec<Diagnostic>,
    has_secret: bool,
    ignore_files: Vec<PathBuf>,
    required_roots: Vec<Root>,
    /// Whether some fix that is offered would give a skill another name.
    may_rename: bool,
}

/// What a run knows of one skill. Each step adds to it.
struct SkillInProgress {
    /// Other skills look at the outline while the fields below change.
    outline: Arc<Outline>,
    /// The skill itself, if it can be used and the caller wants it.
    usable: Option<UsableSkill>,
    findings: Vec<Diagnostic>,
}

impl SkillInProgress {
    fn has_error(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    fn has_rename_fix(&self) -> bool {
        self.findings.iter().any(neighbours::has_rename_fix)
    }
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
        let mut set = self.read(roots, workers);
        self.link(&mut set);
        self.judge(set, workers)
    }

    /// Finds and reads the skills, and runs the rules that need only one.
    fn read(&self, roots: &[Root], workers: &impl Workers) -> SetInProgress {
        let asks_git = !self.settings.levels.is_off(&git_mismatch::RULE);
        let tree = Arc::new(TreeFacts::new(self.fs, self.settings, asks_git));
        let mut discovery = load::discover(self.fs, self.settings, &tree, roots);
        let skills = workers.map(&discovery.skills, |found| self.read_skill(found));

        let shared = load::load_shared(self.fs, self.settings, &tree);
        let (ignore_files, unread) = tree.take_ignore_files();
        discovery.problems.extend(unread);
        if let Some(package) = self.package {
            let mut paths = shared.linked_files();
            paths.extend(package.roots.iter().map(|root| root.path.clone()));
            let written_by_hand = skills.iter().filter(|skill| !skill.outline.place.is_generated);
            paths.extend(written_by_hand.flat_map(|skill| skill.outline.linked_files.clone()));
            discovery.problems.extend(load::unwatched_links(self.fs, package, &paths));
        }
        let shared_findings = self.rules().skill(&shared);

        let may_rename =
            self.purpose == Purpose::Review && skills.iter().any(SkillInProgress::has_rename_fix);
        let mut whole_set: Vec<_> = skills.iter().map(|skill| skill.outline.clone()).collect();
        let others = neighbours::find(self.fs, self.settings, &tree, roots, &whole_set);
        let outlines = workers.map(&others, |found| Outline::of(&self.load(found)));
        whole_set.extend(outlines.into_iter().map(Arc::new));
        let has_secret = shared.has_secret() || whole_set.iter().any(|skill| skill.has_secret);
        let shared = shared.files.into_iter().map(Arc::new).collect();
        SetInProgress {
            discovery,
            skills,
            whole_set,
            shared,
            shared_findings,
            has_secret,
            ignore_files,
            required_roots: Vec::new(),
            may_rename,
        }
    }

    /// Follows the paths and the names that lead from each skill to others.
    fn link(&self, set: &mut SetInProgress) {
        let linker = Linker::new(self.fs, self.settings, &set.whole_set, &set.shared);
        let mut attacher = Attacher::new(&linker, self.settings.package_dir(), &set.shared);
        let lacks_a_source = self.lacks_a_source();
        for SkillInProgress { outline, usable, findings } in &mut set.skills {
            let mut references = linker.follow(outline);
            if lacks_a_source {
                references.retain(|reference| !reference.may_lead_to_another_source());
            }
            findings.extend(self.rules().references(&references, outline.place.folder.as_deref()));
            if let Some(usable) = usable {
                attacher.attach(usable, &references, &outline.required);
            }
        }
        if self.purpose == Purpose::Show {
            set.required_roots = neighbours::required(&linker, &set.whole_set, set.skills.len());
        }
        let is_off = |rule| self.settings.levels.is_off(rule);
        let checks_names = !is_off(&unknown_skill::RULE) || !is_off(&missing_requirement::RULE);
        if checks_names && !lacks_a_source {
            let names = SkillNames::new(self.fs, self.settings, &set.whole_set);
            self.report_unknown_names(&mut set.skills, &set.discovery.skills, &names);
        }
    }

    /// Gathers the findings and the skills, and runs the rules about the set.
    fn judge(&self, mut set: SetInProgress, workers: &impl Workers) -> Checked {
        let mut checked = Checked {
            found: set.skills.len(),
            has_secret: set.has_secret,
            ignore_files: set.ignore_files,
            required_roots: set.required_roots,
            has_unwatched_link: set
                .discovery
                .problems
                .iter()
                .any(|problem| matches!(problem.cause, Cause::UnwatchedLink { .. })),
            diagnostics: set.shared_findings,
            ..Checked::default()
        };
        for skill in &mut set.skills {
            if skill.has_error() {
                checked.broken.push(skill.outline.place.clone());
            }
            checked.diagnostics.append(&mut skill.findings);
        }
        if set.may_rename {
            neighbours::keep_used_names(self.fs, &mut checked.diagnostics, &set.whole_set, workers);
        }
        self.judge_set(set.skills, &set.discovery, &mut checked);
        checked.sort();
        checked
    }

    fn rules(&self) -> RuleRunner<'a> {
        RuleRunner { settings: self.settings, base: self.base, package: self.package }
    }

    fn read_skill(&self, found: &FoundSkill) -> SkillInProgress {
        let loaded = self.load(found);
        let mut outline = Outline::of(&loaded);
        let findings = self.rules().skill(&loaded);

        // Lowering `missing-description` is how a user says that such a skill is of use.
        let lacks_description =
            outline.identity.as_ref().is_some_and(|identity| identity.description.is_empty());
        let folder = found.place.folder.as_deref();
        let level = self.settings.levels.of(&missing_description::RULE, folder);
        if lacks_description && level == Level::Deny {
            outline.identity = None;
        }
        let is_kept = outline.identity.is_some() && self.purpose != Purpose::Review;
        let usable = if is_kept { UsableSkill::new(loaded) } else { None };
        SkillInProgress { outline: Arc::new(outline), usable, findings }
    }

    /// Lowering `symlink-escape` is how a user says that outside files may be read.
    fn load(&self, found: &FoundSkill) -> LoadedSkill {
        let Settings { levels, package_dir, manifests, .. } = self.settings;
        let outside_links = match levels.of(&symlink_escape::RULE, found.place.folder.as_deref()) {
            // Another build system has chosen the inputs, and there are no settings to ask.
            Level::Deny if package_dir.is_some() && manifests.is_empty() => OutsideLinks::Sandboxed,
            Level::Deny => OutsideLinks::Skip,
            Level::Warn | Level::Allow => OutsideLinks::Follow,
        };
        load::load(self.fs, self.settings, found, outside_links)
    }

    /// Reports where a skill names one that the set lacks. `found` is in the order of `skills`.
    fn report_unknown_names(
        &self,
        skills: &mut [SkillInProgress],
        found: &[FoundSkill],
        names: &SkillNames,
    ) {
        for (skill, found) in skills.iter_mut().zip(found) {
            if names.may_find_fault_in(&skill.outline) {
                // The text was not kept, so that a large set does not stay in memory.
                let loaded = self.load(found);
                skill.findings.extend(self.rules().names(&loaded, names));
            }
        }
    }

    /// Whether one of the package's sources could not be found. A path or a name may lead into it.
    fn lacks_a_source(&self) -> bool {
        self.purpose != Purpose::Use && self.settings.roots().len() < self.settings.dirs().len()
    }

    /// Gives each name to one skill, moves the skills into `checked`, and runs the rules about the set.
    fn judge_set(
        &self,
        mut skills: Vec<SkillInProgress>,
        discovery: &Discovery,
        checked: &mut Checked,
    ) {
        // Of two with one name, the deeper is more likely the copy.
        skills.sort_by_key(|skill| skill.outline.place.category_depth());
        let mut names = NameOwners::new(self.alternatives());
        let mut members = Vec::new();
        let mut reviewed = Vec::new();
        let mut outlines = Vec::new();
        for SkillInProgress { outline, usable, .. } in &mut skills {
            let outline: &Outline = outline;
            let Some(identity) = &outline.identity else { continue };
            outlines.push(outline);
            let is_first = names.claim(&identity.name, outline);
            if !is_first {
                checked.duplicates.extend(usable.take());
                continue;
            }
            checked.skills.extend(usable.take());
            members.push(identity);
            if self.purpose == Purpose::Review {
                reviewed.push(outline);
            }
        }
        members.sort_by_key(|member| &member.name);
        let rename_conflicts = names.claim_old_names(&outlines);
        let set = Set {
            rename_conflicts: &rename_conflicts,
            members: &members,
            reviewed: &reviewed,
            duplicates: &names.duplicates,
            empty_roots: &discovery.empty_roots,
            settings: self.settings,
        };
        checked.diagnostics.extend(self.rules().set(&set, &discovery.problems));
    }

    /// The folders that may use the same names. One build has none, since it embeds all that it reads.
    fn alternatives(&self) -> Vec<Root> {
        if self.purpose == Purpose::Use {
            return Vec::new();
        }
        self.settings.alternatives.iter().filter_map(|dir| self.settings.root(dir).ok()).collect()
    }
}
