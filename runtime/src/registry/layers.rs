//! Each source's skills, kept apart so that any can change alone.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

#[cfg(feature = "fs")]
use super::on_disk::LoadedSource;
use super::snapshot::Snapshot;
use crate::skill::{Skill, Skills};

/// Of two skills with one name, the one in the later field wins.
#[derive(Default)]
pub(crate) struct Layers {
    pub built_in: Vec<BuiltIn>,
    pub added: HashMap<String, Skill>,
    #[cfg(feature = "fs")]
    pub disk: Vec<LoadedSource>,
    /// Each embedded set as it was compiled, even one that is now followed on disk.
    pub embedded: Vec<Skills>,
    pub replaced: HashMap<String, Skill>,
    pub disabled: HashSet<String>,
    /// Made when it is next needed, so that many changes in a row cost one merge.
    pub snapshot: Mutex<Option<Arc<Snapshot>>>,
}

pub(crate) enum BuiltIn {
    Embedded(Skills),
    #[cfg(any(feature = "fs", feature = "include_dir"))]
    /// A set that was read at run time, from its source folders or from an `include_dir::Dir`.
    Read(Vec<Skill>),
}

/// Keeps the first built-in set up to date with its source.
#[cfg(feature = "fs")]
pub(crate) trait Follower: Send {
    /// All the skills of the set, if they may have changed.
    fn changed(&mut self) -> Option<Vec<Skill>>;

    /// Has the next call of `changed` look at the source, however recent the last look was.
    fn forget_last_look(&mut self);

    /// What was wrong at the last look.
    fn findings(&self) -> Vec<crate::finding::Finding>;
}

impl BuiltIn {
    fn skills(&self) -> &[Skill] {
        match self {
            Self::Embedded(set) => set.skills,
            #[cfg(any(feature = "fs", feature = "include_dir"))]
            Self::Read(skills) => skills,
        }
    }
}

impl Layers {
    /// The skills in force, on top of the snapshot of a `parent`. `embedded` has the parent's sets too.
    #[cfg_attr(not(feature = "fs"), allow(unused_variables))]
    pub fn merge(&self, parent: Option<Arc<Snapshot>>, embedded: &[Skills]) -> Snapshot {
        let mut weakest_first = Vec::new();
        for set in &self.built_in {
            weakest_first.extend(set.skills());
        }
        weakest_first.extend(self.added.values());
        #[cfg(feature = "fs")]
        for found in self.disk.iter().flat_map(|loaded| &loaded.skills) {
            if !found.is_own_copy(embedded) {
                weakest_first.push(&found.skill);
            }
        }
        weakest_first.extend(self.replaced.values());

        let only_set = match self.built_in[..] {
            [BuiltIn::Embedded(skills)] => Some(skills),
            _ => None,
        };
        Snapshot::new(weakest_first, &self.disabled, only_set, parent)
    }
}
