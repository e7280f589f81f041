//! Plans fixes in memory: apply them, check again, and repeat until none is left.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::path::PathBuf;

use super::apply::{FileChange, apply};
use skills_read::config::Settings;
use skills_read::diagnostic::{Diagnostic, FixAction, Safety};
use skills_read::fs::{FileSystem, Overlay};

/// One fix can uncover another, as re-encoding does. Real chains are three or four long.
const MAX_ROUNDS: usize = 64;

/// Every change that the fixes make.
#[derive(Debug, Default)]
pub struct FixPlan {
    /// The files that change.
    pub files: BTreeMap<PathBuf, FileChange>,
    /// Whether fixes were left for another run.
    pub is_cut_short: bool,
}

impl FixPlan {
    /// Plans the fixes up to `safety` for the `findings` in `fs`. After each round that changes a
    /// file, `check_again` gives the findings in the changed files.
    pub fn new(
        fs: &dyn FileSystem,
        settings: &Settings,
        safety: Safety,
        mut findings: Vec<Diagnostic>,
        check_again: impl Fn(&dyn FileSystem) -> Vec<Diagnostic>,
    ) -> io::Result<Self> {
        let mut overlay = Overlay::new(fs);
        let mut plan = Self::default();
        let mut is_settled = false;
        for _ in 0..MAX_ROUNDS {
            let changed_paths = plan.apply_round(fs, settings, safety, findings)?;
            if changed_paths.is_empty() {
                is_settled = true;
                break;
            }
            for path in changed_paths {
                let contents = plan.files[&path].after.clone();
                overlay.edit(path, contents);
            }
            findings = check_again(&overlay);
        }
        plan.is_cut_short = !is_settled;
        plan.files.retain(|_, file| file.fixed > 0);
        Ok(plan)
    }

    /// Applies the fixes of `findings` once. Returns the existing files whose bytes changed.
    fn apply_round(
        &mut self,
        fs: &dyn FileSystem,
        settings: &Settings,
        safety: Safety,
        findings: Vec<Diagnostic>,
    ) -> io::Result<Vec<PathBuf>> {
        let mut actions_by_file = BTreeMap::<PathBuf, Vec<FixAction>>::new();
        for found in findings {
            let Some(fix) = found.fix else { continue };
            if fix.safety > safety {
                continue;
            }
            if let FixAction::Create { path, text } = fix.change {
                let created = FileChange { after: text.into(), fixed: 1, ..FileChange::default() };
                self.files.insert(path, created);
            } else {
                actions_by_file.entry(found.location.path().into()).or_default().push(fix.change);
            }
        }

        let mut changed_paths = Vec::new();
        for (path, actions) in actions_by_file {
            let file = match self.files.entry(path.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(FileChange::of(fs.read_all(&path)?.into())),
            };
            if apply(file, &actions, &settings.vars) {
                changed_paths.push(path);
            }
        }
        Ok(changed_paths)
    }

    /// Whether it makes or renames a file.
    pub fn changes_names(&self) -> bool {
        self.files.values().any(|file| file.before.is_none() || file.rename.is_some())
    }
}

/// Takes back each fix that a plan would try and then drop, so that none is promised in vain.
pub fn withdraw_unworkable(
    fs: &dyn FileSystem,
    settings: &Settings,
    diagnostics: &mut [Diagnostic],
) {
    for in_file in diagnostics.chunk_by_mut(|a, b| a.location.path() == b.location.path()) {
        let has_fix = in_file.iter().any(|found| found.fix.is_some());
        if has_fix && let Ok(bytes) = fs.read_all(in_file[0].location.path()) {
            withdraw_in_file(&bytes, settings, in_file);
        }
    }
}

/// `diagnostics` are all about the file that has these `bytes`.
fn withdraw_in_file(bytes: &[u8], settings: &Settings, diagnostics: &mut [Diagnostic]) {
    let works =
        |actions: &[FixAction]| apply(&mut FileChange::of(bytes.to_vec()), actions, &settings.vars);
    // A plan tries all the repairs together, and all the fixes to the body too.
    let mut repairs = Vec::new();
    let mut body_fixes = Vec::new();
    for fix in diagnostics.iter().filter_map(|found| found.fix.as_ref()) {
        match fix.change {
            FixAction::Repair(_) => repairs.push(fix.change.clone()),
            FixAction::Body(_) => body_fixes.push(fix.change.clone()),
            _ => {}
        }
    }
    let repairs_work = works(&repairs);
    let body_fixes_work = works(&body_fixes);

    for found in diagnostics {
        let Some(fix) = &found.fix else { continue };
        let is_workable = match fix.change {
            FixAction::Repair(_) => repairs_work,
            FixAction::Body(_) => body_fixes_work,
            FixAction::Fields { .. } => works(std::slice::from_ref(&fix.change)),
            FixAction::ToUtf8 | FixAction::Rename(_) | FixAction::Create { .. } => true,
        };
        if !is_workable {
            found.fix = None;
        }
    }
}
