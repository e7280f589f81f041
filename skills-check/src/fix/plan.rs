//! Plans fixes in memory: apply them, check again, and repeat until none is left.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::path::PathBuf;

use super::apply::{FileChange, apply};
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, FixAction, Safety};
use crate::fs::{FileSystem, Overlay};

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
        let mut files = BTreeMap::new();
        let mut is_settled = false;
        for _ in 0..MAX_ROUNDS {
            let mut by_file = BTreeMap::<PathBuf, Vec<FixAction>>::new();
            for Diagnostic { location, fix, .. } in findings {
                match fix.filter(|fix| fix.safety <= safety).map(|fix| fix.change) {
                    Some(FixAction::Create { path, text }) => {
                        files.insert(
                            path,
                            FileChange { after: text.into(), fixed: 1, ..FileChange::default() },
                        );
                    }
                    Some(change) => by_file.entry(location.path().into()).or_default().push(change),
                    None => {}
                }
            }
            is_settled = true;
            for (path, changes) in by_file {
                let file = match files.entry(path.clone()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(FileChange::of(fs.read_all(&path)?.into())),
                };
                if apply(file, &changes, &settings.vars) {
                    overlay.edit(path, file.after.clone());
                    is_settled = false;
                }
            }
            if is_settled {
                break;
            }
            findings = check_again(&overlay);
        }
        files.retain(|_, file| file.fixed > 0);
        Ok(Self { files, is_cut_short: !is_settled })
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
        let changes: Vec<_> =
            in_file.iter().map(|found| found.fix.as_ref().map(|fix| fix.change.clone())).collect();
        if changes.iter().all(Option::is_none) {
            continue;
        }
        let Ok(bytes) = fs.read_all(in_file[0].location.path()) else { continue };
        let works = |changes: &[FixAction]| {
            apply(&mut FileChange::of(bytes.to_vec()), changes, &settings.vars)
        };
        // These two kinds are tried together.
        let of_kind = |is_wanted: fn(&&FixAction) -> bool| -> Vec<_> {
            changes.iter().flatten().filter(is_wanted).cloned().collect()
        };
        let repairs_work = works(&of_kind(|change| matches!(change, FixAction::Repair(_))));
        let body_works = works(&of_kind(|change| matches!(change, FixAction::Body(_))));
        for found in in_file {
            found.fix.take_if(|fix| match &fix.change {
                FixAction::Repair(_) => !repairs_work,
                FixAction::Body(_) => !body_works,
                FixAction::Fields { .. } => !works(std::slice::from_ref(&fix.change)),
                FixAction::ToUtf8 | FixAction::Rename(_) | FixAction::Create { .. } => false,
            });
        }
    }
}
