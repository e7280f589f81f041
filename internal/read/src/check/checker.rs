//! The one way from folders to checked skills.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::name;

use super::neighbours;
use super::runner::Runner;
use crate::config::{Root, Settings};
use crate::diagnostic::{Diagnostic, Level, Severity};
use crate::fs::FileSystem;
use crate::load::{
    self, Cause, Discovery, FoundSkill, Linker, LoadedFile, LoadedSkill, Outline, OutsideLinks,
    PackageFacts, Problem, SkillNames, SkillPlace, Tree, UsableSkill,
};
use crate::rules::define::{RuleTable, Set};
use crate::rules::{git_mismatch, missing_description, symlink_escape};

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
    /// The `.gitignore` files that were read.
    pub ignore_files: Vec<PathBuf>,
    /// Whether a symbolic link chooses what ships, and cargo would not see it being changed.
    pub has_unwatched_link: bool,
    /// For skills that were picked to be shown: the others that they require, directly or not.
    pub required_roots: Vec<Root>,
    /// The findings, by file and then by position.
    pub diagnostics: Vec<Diagnostic>,
}

/// What a run knows so far. Each list starts with the checked skills, in the order of `discovery.skills`.
struct LoadedSet<'a, Notes> {
    discovery: Discovery<'a>,
    /// After the checked skills come the neighbours that they may refer to or affect.
    outlines: Vec<Outline>,
    notes: Vec<Notes>,
    /// Each skill itself, if it can be used and the caller wants it.
    usable: Vec<Option<UsableSkill>>,
    findings: Vec<Vec<Diagnostic>>,
    /// The files of the `shared` setting.
    shared: Vec<Arc<LoadedFile>>,
}

impl<'a> Checker<'a> {
    /// Checks outside any package, and shows paths as they are.
    pub fn new(fs: &'a dyn FileSystem, settings: &'a Settings) -> Self {
        Self { fs, settings, base: Path::new(""), package: None, purpose: Purpose::Use }
    }

    /// Reads the skills under `roots`, and runs the build's rules.
    pub fn run(&self, roots: &[Root]) -> Checked {
        self.run_with(roots, &InOrder, &NoLinter)
    }

    /// As [`run`](Self::run), with `workers` to share out the skills, and with the rules of `linter` too.
    pub fn run_with(
        &self,
        roots: &[Root],
        workers: &impl Workers,
        linter: &impl Linter,
    ) -> Checked {
        let Self { settings, base, package, .. } = *self;
        let rules = Runner { settings, base, package, more_rules: linter.rules() };
        let mut checked = Checked::default();
        let tree = Tree::new(self.fs, settings, !settings.levels.is_off(&git_mismatch::RULE));
        let mut set = self.read(&tree, roots, &rules, workers, linter, &mut checked);

        let linker = Linker::new(self.fs, settings, &set.outlines, &set.shared);
        let names = SkillNames::new(settings, &set.outlines);
        let linked = LinkedSet {
            fs: self.fs,
            rules: &rules,
            skills: &set.outlines,
            linker: &linker,
            names: if self.lacks_a_source() { None } else { Some(&names) },
            read_again: &|index| self.load(&set.discovery.skills[index]),
        };
        link(&linked, &mut set.usable, &mut set.findings);
        linter.judge(&linked, &set.notes, &mut set.findings, workers);
        if self.purpose == Purpose::Show {
            checked.required_roots = neighbours::required(&linker, &set.outlines, checked.found);
        }

        for (skill, findings) in set.outlines.iter().zip(set.findings) {
            if findings.iter().any(|finding| finding.severity == Severity::Error) {
                checked.broken.push(skill.place.clone());
            }
            checked.diagnostics.extend(findings);
        }
        let skills = set.outlines.iter().zip(set.usable).collect();
        self.judge_set(skills, &set.discovery.problems, &rules, &mut checked);
        checked.skills.sort_by(|a, b| a.name.cmp(&b.name));
        checked.diagnostics.sort_by(|a, b| {
            a.path.cmp(&b.path).then_with(|| a.location.offset().cmp(&b.location.offset()))
        });
        checked
    }

    /// Finds and reads the skills, and runs the rules that need only one.
    fn read<'t, L: Linter>(
        &self,
        tree: &'t Tree,
        roots: &[Root],
        rules: &Runner,
        workers: &impl Workers,
        linter: &L,
        checked: &mut Checked,
    ) -> LoadedSet<'t, L::Notes> {
        let mut discovery = load::discover(tree, roots);
        let read = workers.map(&discovery.skills, |found| {
            let loaded = self.load(found);
            let findings = rules.skill(&loaded);
            let notes = linter.notes(&loaded);
            let (outline, usable) = self.condense(loaded);
            (outline, usable, findings, notes)
        });
        let (mut outlines, usable, findings, mut notes): (Vec<_>, _, _, Vec<_>) =
            read.into_iter().collect();

        let shared = load::load_shared(tree);
        let (ignore_files, unread) = tree.ignore_files.take_files();
        discovery.problems.extend(unread);
        if let Some(package) = self.package {
            let mut paths = shared.linked_files();
            paths.extend(package.roots.iter().map(|root| root.path.clone()));
            let written_by_hand = outlines.iter().filter(|skill| !skill.place.is_generated);
            paths.extend(written_by_hand.flat_map(|skill| skill.linked_files.clone()));
            let unwatched = load::unwatched_links(self.fs, package, &paths);
            checked.has_unwatched_link = !unwatched.is_empty();
            discovery.problems.extend(unwatched);
        }
        checked.found = outlines.len();
        checked.ignore_files = ignore_files;
        checked.diagnostics = rules.skill(&shared);

        let others = neighbours::find(tree, roots, &outlines);
        let read = workers.map(&others, |found| {
            let loaded = self.load(found);
            (Outline::of(&loaded), linter.notes(&loaded))
        });
        for (outline, its_notes) in read {
            outlines.push(outline);
            notes.push(its_notes);
        }
        let shared = shared.files.into_iter().map(Arc::new).collect();
        LoadedSet { discovery, outlines, notes, usable, findings, shared }
    }

    /// What is kept of a skill once its own rules have run.
    fn condense(&self, loaded: LoadedSkill) -> (Outline, Option<UsableSkill>) {
        let mut outline = Outline::of(&loaded);
        // Lowering `missing-description` is how a user says that such a skill is of use.
        let lacks_description =
            outline.identity.as_ref().is_some_and(|identity| identity.description.is_empty());
        let level =
            self.settings.levels.of(&missing_description::RULE, loaded.place.folder.as_deref());
        if lacks_description && level == Level::Deny {
            outline.identity = None;
        }
        let is_kept = outline.identity.is_some() && self.purpose != Purpose::Review;
        (outline, if is_kept { UsableSkill::new(loaded) } else { None })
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
        load::load(found, outside_links)
    }

    /// Whether one of the package's sources could not be found. A path or a name may lead into it.
    fn lacks_a_source(&self) -> bool {
        self.purpose != Purpose::Use && self.settings.roots().len() < self.settings.dirs().len()
    }

    /// Gives each name to one skill, moves the skills into `checked`, and runs the rules about the set.
    fn judge_set(
        &self,
        mut skills: Vec<(&Outline, Option<UsableSkill>)>,
        problems: &[Problem],
        rules: &Runner,
        checked: &mut Checked,
    ) {
        // Of two with one name, the deeper is more likely the copy.
        skills.sort_by_key(|(outline, _)| outline.place.category_depth());
        // Watching a folder that is not there would rebuild the package every time.
        let has_missing_root = problems.iter().any(|problem| {
            matches!(problem.cause, Cause::MissingRoot | Cause::NoSkills { exists: false })
        });
        let package = if has_missing_root { None } else { self.package };
        let rules = Runner { package, ..*rules };
        let mut set = Set {
            skills: Vec::new(),
            unique: Vec::new(),
            alternatives: self.alternatives(),
            is_review: self.purpose == Purpose::Review,
        };
        let mut names = HashSet::new();
        for (outline, usable) in skills {
            let Some(identity) = &outline.identity else { continue };
            set.skills.push((outline, identity));
            if names.insert(name::normalize(&identity.name)) {
                set.unique.push((outline, identity));
                checked.skills.extend(usable);
            } else {
                checked.duplicates.extend(usable);
            }
        }
        checked.diagnostics.extend(rules.set(&set, problems));
    }

    /// The folders that may use the same names. One build has none, since it embeds all that it reads.
    fn alternatives(&self) -> Vec<Root> {
        if self.purpose == Purpose::Use {
            return Vec::new();
        }
        self.settings.alternatives.iter().filter_map(|dir| self.settings.root(dir).ok()).collect()
    }
}

/// Follows the paths and the requirements that lead from each skill to others.
fn link(set: &LinkedSet, usable: &mut [Option<UsableSkill>], findings: &mut [Vec<Diagnostic>]) {
    for (index, findings) in findings.iter_mut().enumerate() {
        let skill = &set.skills[index];
        let mut references = set.linker.follow(skill);
        if set.names.is_none() {
            references.retain(|reference| !reference.may_lead_to_another_source());
        }
        findings.extend(set.rules.links(skill, &references, set.names));
        if let Some(usable) = &mut usable[index] {
            set.linker.attach(usable, &references, skill.required());
        }
    }
}

/// Rules besides the build's. They add findings, and never change what is read.
pub trait Linter: Sync {
    /// What it keeps of a skill until the whole set is read.
    type Notes: Send + Default;

    fn rules(&self) -> RuleTable {
        &[]
    }

    fn notes(&self, _skill: &LoadedSkill) -> Self::Notes {
        Self::Notes::default()
    }

    /// Adds to the `findings` of each checked skill. They and the `notes` are in the order of `set.skills`.
    fn judge(
        &self,
        _set: &LinkedSet,
        _notes: &[Self::Notes],
        _findings: &mut [Vec<Diagnostic>],
        _workers: &impl Workers,
    ) {
    }
}

/// Adds no rule.
pub struct NoLinter;

impl Linter for NoLinter {
    type Notes = ();
}

/// All the skills of a run, once they are read.
pub struct LinkedSet<'a> {
    pub fs: &'a dyn FileSystem,
    pub rules: &'a Runner<'a>,
    /// Those that are checked, and then their neighbours.
    pub skills: &'a [Outline],
    pub linker: &'a Linker<'a>,
    /// `None` if a source is missing, which might have any name.
    pub names: Option<&'a SkillNames<'a>>,
    /// Reads the checked skill of an index again. No text is kept, so that a large set does not stay in memory.
    pub read_again: &'a dyn Fn(usize) -> LoadedSkill,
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
