//! Decides whether a file ships. The answer follows from the tree and the settings alone, so it is
//! the same with and without git. Start at [`Shipping::judge`].

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use skills_core::path;
use skills_core::spec::{EVALS_DIR, SKILL_MD};

use super::gitignore::{IgnoreFiles, IgnoreLine, IgnoreRules};
use super::locked::locked_files;
use super::names::{
    SAMPLE_FOLDERS, is_gits_own, is_leftover, is_made_by_tool, is_sample, is_secret_path,
};
use crate::config::{IgnoreScope, Settings};
use crate::fs::{EntryKind, FileSystem, IgnoredByGit};
use crate::load::left_out::{LeftOut, LeftOutReason, RecordedIn};
use crate::load::place::SkillPlace;

/// The files around the skills, with what one run has learnt of them.
pub(crate) struct Tree<'a> {
    pub fs: &'a dyn FileSystem,
    pub settings: &'a Settings,
    pub ignore_files: IgnoreFiles<'a>,
    asks_git: bool,
    /// Git is asked once for each source, and once for each other repository that is met.
    git_answers: Mutex<HashMap<PathBuf, Arc<IgnoredByGit>>>,
    /// The files that `skills.lock` records.
    locked: OnceLock<BTreeSet<PathBuf>>,
}

impl<'a> Tree<'a> {
    pub fn new(fs: &'a dyn FileSystem, settings: &'a Settings, asks_git: bool) -> Self {
        // What is above a published crate is somebody else's project.
        let top =
            if settings.is_published { fs.resolve(settings.package_dir()).ok() } else { None };
        Self {
            fs,
            settings,
            ignore_files: IgnoreFiles::inside(fs, top),
            asks_git: asks_git && !settings.is_published,
            git_answers: Mutex::default(),
            locked: OnceLock::new(),
        }
    }

    fn rules_in(&self, real_dir: &Path) -> IgnoreRules {
        match self.settings.ignore_scope {
            IgnoreScope::Tree => self.ignore_files.rules_in(real_dir),
            IgnoreScope::InsideSkills | IgnoreScope::Nowhere => IgnoreRules::default(),
        }
    }

    /// Whether `skills.lock` records `path`, or something in it.
    fn is_locked(&self, path: &Path) -> bool {
        let Some(dir) = &self.settings.package_dir else { return false };
        has_at_or_in(self.locked.get_or_init(|| locked_files(self.fs, dir)), &path::lexical(path))
    }
}

/// One source, or the package's folder for the shared files.
pub(crate) struct Source<'a> {
    tree: &'a Tree<'a>,
    /// The skills directory, from which `exclude` and `include` count.
    pub path: PathBuf,
    pub resolved: PathBuf,
    /// The folder that categories are counted from.
    pub top: PathBuf,
    pub is_generated: bool,
    /// The real path of the source itself, which may be a part of the skills directory.
    start: PathBuf,
    /// The lines that would ignore the whole source, as `/target` does `target/out/skills`.
    passed_over: Vec<Arc<IgnoreLine>>,
}

impl<'a> Source<'a> {
    /// The source at `start`, in the skills directory at `path`.
    pub fn new(tree: &'a Tree, path: PathBuf, start: &Path) -> std::io::Result<Self> {
        let resolved = tree.fs.resolve(&path)?;
        let kind = tree.fs.metadata(start)?.kind;
        let start = tree.fs.resolve(start)?;
        let rules =
            tree.rules_in(if kind == EntryKind::Folder { &start } else { folder_of(&start) });
        let mut passed_over = Vec::new();
        rules.pass_over(&start, kind, &mut passed_over);
        for above in start.ancestors().skip(1) {
            rules.pass_over(above, EntryKind::Folder, &mut passed_over);
        }
        Ok(Self {
            tree,
            top: path.clone(),
            path,
            resolved,
            is_generated: false,
            start,
            passed_over,
        })
    }

    /// The line that ignores `name` in the real folder `dir`, or what it links to.
    pub fn line_ignoring(
        &self,
        dir: &Path,
        name: &OsStr,
        kind: EntryKind,
    ) -> Option<Arc<IgnoreLine>> {
        let real = dir.join(name);
        let line = self.tree.rules_in(dir).line_ignoring(&real, kind, &self.passed_over);
        if line.is_some() || kind != EntryKind::Link {
            return line;
        }
        self.line_ignoring_way_to(&self.tree.fs.resolve(&real).ok()?)
    }

    /// The line that ignores the real `path`, or a folder on the way to it from the source.
    pub fn line_ignoring_way_to(&self, path: &Path) -> Option<Arc<IgnoreLine>> {
        let mut way = path.ancestors().take_while(|part| !self.start.starts_with(part));
        way.find_map(|part| {
            let kind = self.tree.fs.metadata(part).ok()?.kind;
            self.tree.rules_in(folder_of(part)).line_ignoring(part, kind, &self.passed_over)
        })
    }

    /// Whether `include` matches the `SKILL.md` at `place`, or a folder above it in the source.
    pub fn includes_skill(&self, place: &SkillPlace) -> bool {
        let settings = self.tree.settings;
        let mut parts = place.skill_md.ancestors().take_while(|part| *part != self.path);
        parts.any(|part| settings.include.matches(part, &settings.bases(&self.path)))
    }
}

/// A file or a folder in a skill.
pub(crate) struct Item<'a> {
    pub path_in_skill: &'a str,
    /// Its path as it is shown.
    pub path: &'a Path,
    /// Its name, in the real folder that has it.
    pub real: &'a Path,
    /// What that name is. A link is not followed.
    pub kind: EntryKind,
    /// The names in it, if it is a folder or a link to one.
    pub entries: Option<&'a [(OsString, EntryKind)]>,
    /// Where it really is, if it is a link or is reached through one.
    pub link_target: Option<&'a Path>,
    /// The folder above it, if that is left out and only searched for what `include` names.
    pub in_left_out: Option<&'a LeftOut>,
}

/// What decides which files of one skill ship.
pub(crate) struct Shipping<'a> {
    pub fs: &'a dyn FileSystem,
    pub settings: &'a Settings,
    pub source: &'a Source<'a>,
    pub place: &'a SkillPlace,
    /// The folder that the `SKILL.md` is really in.
    pub home: PathBuf,
    /// The skill's own ignore files, if only those count.
    own_ignore_files: Option<IgnoreFiles<'a>>,
    /// The lines that would ignore the whole source, or the `SKILL.md` itself.
    passed_over: Vec<Arc<IgnoreLine>>,
}

impl<'a> Shipping<'a> {
    pub fn new(source: &'a Source, place: &'a SkillPlace) -> Self {
        let Tree { fs, settings, .. } = *source.tree;
        let real_skill_md = if place.is_linked { fs.resolve(&place.skill_md).ok() } else { None };
        let home = real_skill_md.as_deref().map_or(&*place.resolved_dir, folder_of).into();
        let own_ignore_files = (settings.ignore_scope == IgnoreScope::InsideSkills)
            .then(|| IgnoreFiles::inside(fs, Some(place.resolved_dir.clone())));
        let passed_over = source.passed_over.clone();
        let mut shipping =
            Self { fs, settings, source, place, home, own_ignore_files, passed_over };
        // If `*.md` is ignored, the skill is read only because `include` has it or it is loaded at run
        // time. That line must then not drop its other pages.
        let skill_md = place.resolved_dir.join(place.skill_md.file_name().unwrap_or_default());
        shipping.rules_in(&place.resolved_dir).pass_over(
            &skill_md,
            EntryKind::File,
            &mut shipping.passed_over,
        );
        shipping
    }

    pub fn rules_in(&self, real_dir: &Path) -> IgnoreRules {
        match &self.own_ignore_files {
            Some(own) => own.rules_in(real_dir),
            None => self.source.tree.rules_in(real_dir),
        }
    }

    /// Why `item` does not ship. `rules` are those of its folder.
    pub fn judge(&self, item: &Item, rules: &IgnoreRules) -> Option<LeftOut> {
        let mut reasons = Vec::from_iter(item.in_left_out.cloned());
        if self.settings.excludes(item.path, &self.source.path) {
            reasons = vec![LeftOut::from(LeftOutReason::Excluded)];
        } else {
            let (folders, _) = path::split(item.path_in_skill);
            let is_among_samples = folders.split('/').any(|name| SAMPLE_FOLDERS.contains(&name));
            reasons.extend(self.reason(
                item.real,
                item.kind,
                item.entries,
                rules,
                is_among_samples,
            ));
            reasons.extend(self.reasons_of_target(item));
        }
        self.unless_included(item, reasons)
    }

    /// The same for a file that `shared` names. That name counts for more than a glob of `exclude`.
    pub fn judge_shared(&self, item: &Item, is_link: bool) -> Option<LeftOut> {
        let mut reasons = self.reasons_of_target(item);
        if !is_link {
            reasons.retain(|left_out| left_out.reason != LeftOutReason::Excluded);
            for left_out in &mut reasons {
                left_out.is_for_target = false;
            }
        }
        self.unless_included(item, reasons)
    }

    /// The strongest of `reasons` that `include` does not override.
    fn unless_included(&self, item: &Item, mut reasons: Vec<LeftOut>) -> Option<LeftOut> {
        if reasons.is_empty() {
            return None;
        }
        if item.entries.is_none() && self.is_named_exactly(item.path) {
            reasons.retain(|left_out| left_out.reason == LeftOutReason::Excluded);
        } else if self.is_included(item.path) {
            reasons.retain(|left_out| !left_out.reason.yields_to_globs());
        }
        let strongest =
            reasons.into_iter().min_by_key(|left_out| left_out.reason.yields_to_globs())?;
        let slash = if item.entries.is_some() { "/" } else { "" };
        Some(LeftOut { path: format!("{}{slash}", item.path_in_skill), ..strongest })
    }

    /// Why the last name of the `real` path is left out by default: as a leftover, as a secret, for
    /// its dot, or by a `.gitignore`. The result has no `path` yet.
    fn reason(
        &self,
        real: &Path,
        kind: EntryKind,
        entries: Option<&[(OsString, EntryKind)]>,
        rules: &IgnoreRules,
        may_have_dot: bool,
    ) -> Option<LeftOut> {
        let name = real.file_name()?.to_string_lossy();
        let is_file = entries.is_none();
        let ignored_by = rules.line_ignoring(real, kind, &self.passed_over);
        let is_shareable = may_have_dot || (is_file && (name == ".gitkeep" || is_sample(&name)));
        let reason = if is_leftover(self.fs, real) || entries.is_some_and(is_made_by_tool) {
            LeftOutReason::Leftover
        } else if is_file && is_secret_path(&path::display(real)) {
            LeftOutReason::Secret
        } else if name.starts_with('.') && !is_shareable {
            LeftOutReason::Hidden
        } else if ignored_by.is_some() {
            LeftOutReason::Ignored
        } else {
            return None;
        };
        let is_meant =
            is_gits_own(&name) || ignored_by.as_ref().is_some_and(|line| self.is_own(line));
        let ignored_by = ignored_by.map(|line| (line.file.clone(), line.number));
        Some(LeftOut { ignored_by, is_meant, ..LeftOut::from(reason) })
    }

    fn is_own(&self, line: &IgnoreLine) -> bool {
        self.place.folder.is_some() && line.file.starts_with(&self.place.resolved_dir)
    }

    /// The reasons against each name on the way to the target of `item`. With `a/link -> ../vendor/x`,
    /// that is `vendor` and `x`, but not the folders that have the skill in them too.
    fn reasons_of_target(&self, item: &Item) -> Vec<LeftOut> {
        let Some(target) = item.link_target else { return Vec::new() };
        let mut reasons = Vec::new();
        if self.is_excluded_target(target) {
            reasons.push(LeftOut::from(LeftOutReason::Excluded));
        }
        let has_skill =
            |part: &Path| self.home.starts_with(part) || self.place.resolved_dir.starts_with(part);
        let mut way: Vec<_> = target.ancestors().take_while(|part| !has_skill(part)).collect();
        if item.kind != EntryKind::Link {
            // The folders above it were judged with the link that leads into them.
            way.truncate(1);
        }
        let is_in_own_evals = path::inside(EVALS_DIR, item.path_in_skill).is_some();
        let mut is_among_samples = false;
        for &part in way.iter().rev() {
            let name = part.file_name().unwrap_or_default().to_string_lossy();
            // With `assets/.config -> ../../.config`, the dot was already judged in the link's own path.
            let may_have_dot =
                is_among_samples || item.path_in_skill.split('/').any(|own| own == name);
            let is_folder = part != target || item.entries.is_some();
            let kind = if is_folder { EntryKind::Folder } else { EntryKind::File };
            let entries = is_folder.then(|| self.fs.entries(part).unwrap_or_default());
            let rules = self.rules_in(folder_of(part));
            reasons.extend(self.reason(part, kind, entries.as_deref(), &rules, may_have_dot));
            if !is_in_own_evals && is_evals(self.fs, part) {
                reasons.push(LeftOut::from(LeftOutReason::Eval));
            }
            is_among_samples |= SAMPLE_FOLDERS.contains(&&*name);
        }
        for left_out in &mut reasons {
            left_out.is_for_target = true;
            // The author made the link, so they may well expect it to ship.
            left_out.is_meant = left_out.reason == LeftOutReason::Excluded;
        }
        reasons
    }

    /// Whether `include` may have something in the folder `path`, which is `left_out`.
    pub fn may_ship_inside(&self, path: &Path, left_out: &LeftOut) -> bool {
        let include = &self.settings.include;
        match left_out.reason {
            LeftOutReason::Excluded => false,
            reason if reason.yields_to_globs() && !include.are_all_paths() => true,
            _ => include.has_path_in(path, &self.include_bases()),
        }
    }

    /// Whether `include` has the exact `path`, which overrides every rule but `exclude`.
    pub fn is_named_exactly(&self, path: &Path) -> bool {
        self.settings.include.has_path(path, &self.include_bases())
    }

    /// Whether `include` matches `path` itself: `a/.claude` does not ship an ignored file in that folder.
    fn is_included(&self, path: &Path) -> bool {
        self.settings.include.matches(path, &self.include_bases())
    }

    fn include_bases(&self) -> [&Path; 2] {
        if self.settings.is_upstream {
            [&self.source.path, folder_of(&self.place.dir)]
        } else {
            self.settings.bases(&self.source.path)
        }
    }

    fn is_excluded_target(&self, target: &Path) -> bool {
        let package_dir = self.settings.package_dir();
        let real_package_dir = self.fs.resolve(package_dir).unwrap_or_default();
        // The globs are about paths as they are shown.
        let known = [
            (&*self.place.resolved_dir, &*self.place.dir),
            (&self.source.resolved, &self.source.path),
            (&real_package_dir, package_dir),
        ];
        for (real, shown) in known {
            if let Ok(rest) = target.strip_prefix(real) {
                let mut parts = rest.ancestors().filter(|part| !part.as_os_str().is_empty());
                return parts
                    .any(|part| self.settings.excludes(&shown.join(part), &self.source.path));
            }
        }
        false
    }

    /// The whole skill, as left out by `line`.
    pub fn left_out_skill(&self, line: Arc<IgnoreLine>) -> LeftOut {
        let place = self.place;
        let mut left_out = LeftOut::from(LeftOutReason::Ignored);
        left_out.is_meant = self.is_own(&line);
        left_out.ignored_by = Some((line.file.clone(), line.number));
        let skill_md = place.resolved_dir.join(place.skill_md.file_name().unwrap_or_default());
        left_out.recorded_in = self.record_of(&left_out, &place.skill_md, &skill_md);
        left_out
    }

    /// What says that `left_out` belongs to the skill. It is shown as `path`, and is really at `real`.
    pub fn record_of(&self, left_out: &LeftOut, path: &Path, real: &Path) -> Option<RecordedIn> {
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        if left_out.reason == LeftOutReason::Excluded || is_gits_own(&name) {
            return None;
        }
        if self.source.tree.is_locked(path) {
            return Some(RecordedIn::LockFile);
        }
        let is_only_ignored = left_out.reason == LeftOutReason::Ignored && !left_out.is_for_target;
        let is_tracked =
            is_only_ignored && has_at_or_in(&self.ask_git(folder_of(real))?.tracked, real);
        is_tracked.then_some(RecordedIn::Git)
    }

    /// What git ignores around the real folder `dir`, if it is to be asked. That is a second opinion,
    /// and never changes what ships.
    pub fn ask_git(&self, dir: &Path) -> Option<Arc<IgnoredByGit>> {
        let Source { tree, start, .. } = self.source;
        if !tree.asks_git || self.place.is_generated {
            return None;
        }
        let repository = self.rules_in(dir).repository?;
        let is_in_source = start.starts_with(&repository) && dir.starts_with(start);
        let scope = if is_in_source { start } else { &*repository };
        let mut answers = tree.git_answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry(scope.into()).or_insert_with(|| {
            let mut ignored = self.fs.ignored_by_git(&repository, scope);
            // That git ignores a whole source, such as a generated one, says nothing of its files.
            ignored.untracked.retain(|path| !start.starts_with(path));
            Arc::new(ignored)
        });
        Some(answer.clone())
    }

    /// `item` or the folder above it that git ignores, though it ships and `include` does not ask for it.
    pub fn ignored_here(&self, item: &Item, git: &IgnoredByGit) -> Option<PathBuf> {
        if git.untracked.is_empty() {
            return None;
        }
        let levels_up = item.real.ancestors().position(|part| git.untracked.contains(part))?;
        let is_asked_for =
            item.path.ancestors().take(levels_up + 1).any(|part| self.is_included(part))
                || self.source.includes_skill(self.place);
        if is_asked_for { None } else { item.path.ancestors().nth(levels_up).map(PathBuf::from) }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Whether the real folder `real` has the tests of some skill.
fn is_evals(fs: &dyn FileSystem, real: &Path) -> bool {
    real.ends_with(EVALS_DIR) && fs.is(EntryKind::File, &real.with_file_name(SKILL_MD))
}

/// Whether `paths` have `path`, or something in it.
fn has_at_or_in(paths: &BTreeSet<PathBuf>, path: &Path) -> bool {
    paths.range(path.to_owned()..).next().is_some_and(|first| first.starts_with(path))
}
