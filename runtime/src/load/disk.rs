//! Loads the skills of each source on disk.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use skills_core::text::quoted;
use skills_core::{name, path, value};
use skills_read::check::Checker;
use skills_read::config::{Root, Settings};
use skills_read::diagnostic::{Diagnostic, Level, Location};
use skills_read::fs::Disk;
use skills_read::load::UsableSkill;
use skills_read::rules::{invalid_name, no_skills, symlink_escape};

use super::convert::{from_disk, run_time_settings};
use super::report::{LoadError, LoadReport, Strictness};
use crate::registry::on_disk::{DiskSkill, LoadedSource};
use crate::registry::{Registry, Source, Trust};
use crate::skill::{Origin, Skill, Skills};
use crate::store::install::record::{RECORDS_DIR, unedited_install};

impl Registry {
    /// Loads the skills in `source`, and remembers it for [`reload`](Self::reload). Loading the
    /// same place again replaces it, as when a project becomes trusted.
    ///
    /// A broken skill is reported and does not affect the others. Resources stay on disk until
    /// they are read.
    ///
    /// ```
    /// use skills_runtime::{Registry, Source, Trust};
    ///
    /// let registry = Registry::new();
    /// for source in [Source::dir("skills"), Source::project(".", Trust::Untrusted)] {
    ///     let report = registry.load(source)?;
    ///     if !report.is_empty() {
    ///         eprintln!("{report}");
    ///     }
    /// }
    /// assert!(registry.get("code-review").is_some());
    /// # Ok::<(), skills_runtime::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Only for a [strict](Source::strict) source, or a [namespace](Source::with_namespace) that is
    /// no valid name. The registry is then unchanged.
    pub fn load(&self, source: Source) -> Result<LoadReport, LoadError> {
        let _loading = self.lock_loading();
        let (skills, mut report) = read(&source, &self.embedded_sets())?;
        let dirs = source.dirs.clone();
        self.change(|layers| {
            let disk = &mut layers.disk;
            disk.retain(|known| !known.source.is_same_place_as(&source));
            let after_equals = disk.partition_point(|known| known.source.rank() <= source.rank());
            disk.insert(after_equals, LoadedSource { source, skills });
        });
        let is_new = |skill: &Skill| {
            skill.location().is_some_and(|path| dirs.iter().any(|dir| path.starts_with(dir)))
        };
        report.untrusted.retain(|dir| !self.has_read(dir));
        report.shadowed =
            self.snapshot().shadowed(&|case| is_new(case.winner()) || is_new(case.hidden()));
        Ok(report)
    }

    /// Reads every loaded source again, and switches to the result in one step. For a
    /// [live](Self::live) registry, the report also has what is wrong in its source folders.
    ///
    /// # Errors
    ///
    /// Only if a [strict](Source::strict) source has an error. The registry is then unchanged.
    pub fn reload(&self) -> Result<LoadReport, LoadError> {
        let _loading = self.lock_loading();
        let sources: Vec<_> = self.layers().disk.iter().map(|known| known.source.clone()).collect();
        let mut total = LoadReport { findings: self.live_findings(), ..LoadReport::default() };
        let mut disk = Vec::new();
        for source in sources {
            let (skills, report) = read(&source, &self.embedded_sets())?;
            total.findings.extend(report.findings);
            total.untrusted.extend(report.untrusted);
            disk.push(LoadedSource { source, skills });
        }
        self.change(|layers| layers.disk = disk);
        total.untrusted.retain(|dir| !self.has_read(dir));
        Ok(LoadReport { shadowed: self.shadowed(), ..total })
    }

    /// Whether a trusted source has `dir` too. With `~` as an untrusted project, `~/.agents/skills`
    /// is still read as the user's.
    fn has_read(&self, dir: &Path) -> bool {
        let layers = self.layers();
        let sources = layers.disk.iter().map(|known| &known.source);
        for source in sources.filter(|source| source.trust == Trust::Trusted) {
            if source.dirs.iter().any(|read| is_same_folder(dir, read)) {
                return true;
            }
        }
        self.parent().is_some_and(|parent| parent.has_read(dir))
    }
}

/// Reads and checks the skills in `source`. The report says nothing of the copies that this program,
/// which has the `embedded` sets, installed there.
fn read(source: &Source, embedded: &[Skills]) -> Result<(Vec<DiskSkill>, LoadReport), LoadError> {
    check_namespace(source)?;
    if source.trust == Trust::Untrusted {
        let mut untrusted = source.dirs.clone();
        untrusted.retain(|dir| dir.exists() && !has_only_own_copies(dir, embedded));
        return Ok((Vec::new(), LoadReport { untrusted, ..LoadReport::default() }));
    }

    let (mut checked, mut diagnostics) = check(source);
    if let Some(namespace) = &source.namespace {
        add_namespace(&mut checked, namespace);
    }
    let mut skills = Vec::new();
    let mut own_copies = HashSet::new();
    for skill in checked {
        let dir = skill.place.dir.clone();
        let installed_by = unedited_install(&skill.place.resolved_dir);
        let found = DiskSkill { installed_by, skill: from_disk(skill, source.origin) };
        if found.is_own_copy(embedded) {
            own_copies.insert(dir);
        }
        skills.push(found);
    }
    diagnostics.retain(|found| {
        let is_about_own_copy =
            found.location.path().ancestors().any(|dir| own_copies.contains(dir));
        // Only a folder that the program named must have skills in it.
        let is_allowed_to_be_empty =
            source.origin != Origin::Directory && *found.rule == no_skills::RULE;
        !is_about_own_copy && !is_allowed_to_be_empty
    });
    let strictness = if source.is_strict { Strictness::Strict } else { Strictness::Lenient };
    Ok((skills, LoadReport::new(diagnostics).accept(strictness)?))
}

/// Checks each folder of `source`. `.claude/skills` is often a link to `.agents/skills`, or has links
/// to its skills. Such a skill counts once, under the later folder.
fn check(source: &Source) -> (Vec<UsableSkill>, Vec<Diagnostic>) {
    let settings = settings(source);
    let mut skills = Vec::<UsableSkill>::new();
    let mut diagnostics = Vec::new();
    for (index, dir) in source.dirs.iter().enumerate() {
        if source.dirs[index + 1..].iter().any(|later| is_same_folder(dir, later)) {
            continue;
        }
        let found = Checker::new(&Disk, &settings).run(&[Root::at(dir)]);
        let found_dirs: HashSet<_> =
            found.skills.iter().map(|skill| &skill.place.resolved_dir).collect();
        skills.retain(|skill| !found_dirs.contains(&skill.place.resolved_dir));
        skills.extend(found.skills);
        diagnostics.extend(found.diagnostics);
    }
    (skills, diagnostics)
}

fn settings(source: &Source) -> Settings {
    let mut settings = run_time_settings();
    // In the setting, one `$` would start a variable.
    let as_written = |file: &PathBuf| path::display(file).replace('$', "$$");
    // A plugin that is not installed has no shared files either.
    if source.dirs.iter().any(|dir| dir.exists()) {
        settings.shared = source.shared.iter().map(as_written).collect();
    }
    if source.follows_outside_links {
        settings.levels.lints.push((symlink_escape::RULE.id, Level::Allow));
    }
    settings
}

fn is_same_folder(a: &Path, b: &Path) -> bool {
    match (a.canonicalize(), b.canonicalize()) {
        (Ok(a), Ok(b)) => a == b,
        _ => false,
    }
}

fn has_only_own_copies(dir: &Path, embedded: &[Skills]) -> bool {
    let Ok(entries) = fs::read_dir(dir) else { return false };
    let mut is_empty = true;
    for entry in entries {
        let Ok(entry) = entry else { return false };
        if !is_own_copy(&entry.path(), embedded) && entry.file_name() != RECORDS_DIR {
            return false;
        }
        is_empty = false;
    }
    !is_empty
}

fn is_own_copy(skill_dir: &Path, embedded: &[Skills]) -> bool {
    let Ok(real_dir) = skill_dir.canonicalize() else { return false };
    unedited_install(&real_dir).is_some_and(|tool| tool.is_this_program(embedded))
}

fn check_namespace(source: &Source) -> Result<(), LoadError> {
    let Some(namespace) = &source.namespace else { return Ok(()) };
    let Some(problem) = name::fault(namespace) else { return Ok(()) };
    let path = source.dirs.first().cloned().unwrap_or_default();
    let message = format!("the namespace {} {problem}", quoted(namespace));
    let mut finding = Diagnostic::new(&invalid_name::RULE, Location::Path(path), message);
    finding.help = name::slug(namespace).map(|valid| format!("write `{valid}`"));
    Err(LoadError(LoadReport::new(vec![finding])))
}

/// Renames `skills`, also where one requires another. A skill of another source keeps its name.
fn add_namespace(skills: &mut [UsableSkill], namespace: &str) {
    let prefix = format!("{namespace}:");
    let own_names: HashSet<_> = skills.iter().map(|skill| skill.name.clone()).collect();
    let in_namespace = |name: &str| {
        let needs_prefix = own_names.contains(name) && !name.starts_with(&prefix);
        if needs_prefix { format!("{prefix}{name}") } else { name.to_owned() }
    };
    for skill in skills {
        let mut links = Vec::new();
        for (path, name) in value::map(&skill.links).entries() {
            links.push((in_namespace(name.as_str().unwrap_or_default()), path));
        }
        links.sort();
        skill.links = value::strings(links.iter().flat_map(|(name, path)| [*path, name]));
        skill.name = in_namespace(&skill.name);
    }
}
