//! Which files are the user's to fix, and how a plan of fixes is written or shown as a diff.

use std::cell::{LazyCell, OnceCell};
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use similar::TextDiff;
use skills_core::escape::terminal_line;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_lint::fix::{FileChange, FixPlan};
use skills_read::diagnostic::Diagnostic;
use skills_read::text_file::TextFile;
use skills_write::{Lock, real_path, single};

use crate::findings::Findings;
use crate::output::{Printer, tell};
use crate::project::Target;
use crate::vendor::lock::LockFile;

/// Knows which files of a target must not be fixed.
pub struct Guard<'a> {
    target: &'a Target,
    /// The real path of each file that `add` wrote. Finding them runs cargo.
    added: OnceCell<HashSet<PathBuf>>,
}

impl<'a> Guard<'a> {
    pub fn new(target: &'a Target) -> Self {
        Self { target, added: OnceCell::new() }
    }

    /// Takes back each fix to a protected file, and counts them by the [kind](Self::protection) of file.
    pub fn withdraw(&self, diagnostics: &mut [Diagnostic]) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        for found in diagnostics.iter_mut().filter(|found| found.fix.is_some()) {
            if let Some(protection) = self.protection(found.location.path()) {
                found.fix = None;
                *counts.entry(protection).or_default() += 1;
            }
        }
        counts
    }

    /// The kind of files that `file` is among, if it must not be fixed, in words for the user.
    fn protection(&self, file: &Path) -> Option<&'static str> {
        let found = file.metadata().ok().filter(|found| found.is_file())?;
        let real = real_path(file);
        if self.added.get_or_init(|| added_files(self.target)).contains(&real) {
            Some("skills that skills.lock records, since `update` would then refuse them")
        } else if real.ancestors().any(skills_runtime::__private::is_installed) {
            Some("skills that a tool installed, since it would then refuse to update them")
        } else if is_in_signed_skill(&real) {
            Some("signed skills, since an edit would break the signature")
        } else if found.permissions().readonly() {
            Some("read-only files")
        } else {
            None
        }
    }
}

/// Whether a skill around `file` has a signature beside its `SKILL.md`, such as `skill.oms.sig`.
fn is_in_signed_skill(file: &Path) -> bool {
    const ENDINGS: [&str; 5] = [".sig", ".md.asc", ".minisig", ".sigstore", ".sigstore.json"];
    let skills = file
        .ancestors()
        .filter(|dir| [SKILL_MD, "skill.md"].iter().any(|name| dir.join(name).is_file()));
    let mut entries = skills.filter_map(|dir| dir.read_dir().ok()).flatten().flatten();
    entries
        .any(|entry| ENDINGS.iter().any(|end| entry.file_name().to_string_lossy().ends_with(end)))
}

fn added_files(target: &Target) -> HashSet<PathBuf> {
    let mut files = HashSet::new();
    let skills = LazyCell::new(|| target.load().skills);
    for dir in target.workspace_members() {
        let lock_file = match LockFile::read(&dir) {
            Ok(lock_file) => lock_file,
            Err(error) => {
                tell("warning", &error.to_string());
                continue;
            }
        };
        for (name, entry) in &lock_file.skills {
            let mut folder = lock_file.dir_of(entry);
            // `update` follows a skill that was moved.
            if !folder.exists()
                && let Some(moved) = skills.iter().find(|skill| skill.name == *name)
            {
                folder.clone_from(&moved.place.dir);
            }
            let folder = real_path(&folder);
            files.extend(entry.record.paths().map(|file| path::join(&folder, file)));
        }
    }
    files
}

/// Names each file as it is changed, so that the user knows even if the run ends early. A file that
/// cannot be written does not hold up the others.
pub fn write(plan: &FixPlan, target: &Target, findings: &mut Findings) {
    for (path, change) in &plan.files {
        match write_file(path, change) {
            Ok(()) => {
                findings.fixed += change.fixed;
                tell("fixed", &target.shown(path));
            }
            Err(error) => {
                findings.unwritten_files += 1;
                tell("error", &format!("cannot fix {}: {error}", target.shown(path)));
            }
        }
    }
}

fn write_file(path: &Path, change: &FileChange) -> io::Result<()> {
    let FileChange { before, after, rename, .. } = change;
    let real = real_path(path);
    let folder = real.parent().unwrap_or(&real);
    let lock = Lock::wait(folder)?;
    lock.clean(folder)?;
    match before {
        None => single::create(path, after)?,
        // A file that two skills link to may have been fixed through the other.
        Some(_) if single::read(path)?.as_ref() == Some(after) => {}
        Some(before) => single::replace(path, Some(before), after)?,
    }
    if let Some(name) = rename {
        single::rename(path, &path.with_file_name(name))?;
    }
    Ok(())
}

pub fn print_diff(plan: &FixPlan, target: &Target, out: &mut Printer) {
    let shown = |path: &Path| terminal_line(&target.shown(path)).into_owned();
    for (path, FileChange { before, after, rename, .. }) in &plan.files {
        let old_name = if before.is_some() { shown(path) } else { "/dev/null".into() };
        let new_name = match rename {
            Some(name) => shown(&path.with_file_name(name)),
            None => shown(path),
        };
        if rename.is_some() {
            out.lines(&format!("rename {old_name} to {new_name}"));
        }
        let old = TextFile::decode(path, before.as_deref().unwrap_or_default());
        let new = TextFile::decode(path, after);
        if old.encoding != new.encoding {
            out.lines(&format!("save {new_name} as plain UTF-8"));
        }
        // With its own line ends, so that `patch` takes the diff.
        let old = old.as_typed();
        let new = new.as_typed();
        let diff = TextDiff::from_lines(&old, &new)
            .unified_diff()
            .header(&old_name, &new_name)
            .to_string();
        if let Some(diff) = diff.strip_suffix('\n') {
            out.document(diff);
        }
    }
}
