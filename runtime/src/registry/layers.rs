//! Each source's skills, kept apart so that any can change alone.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

#[cfg(feature = "fs")]
use super::on_disk::OnDisk;
use super::snapshot::Snapshot;
#[cfg(feature = "fs")]
use super::source::Source;
use crate::skill::{Skill, Skills};

#[derive(Default)]
pub(crate) struct Layers {
    pub built_in: Vec<BuiltIn>,
    pub added: HashMap<String, Skill>,
    #[cfg(feature = "fs")]
    pub disk: Vec<(Source, Vec<OnDisk>)>,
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
    Read(Vec<Skill>),
}

/// Keeps the first built-in set up to date with its source.
#[cfg(feature = "fs")]
pub(crate) trait Follower: std::any::Any + Send {
    /// All the skills of the set, if they may have changed.
    fn changed(&mut self) -> Option<Vec<Skill>>;
}

impl Layers {
    /// The skills in force, on top of the snapshot of a `parent`. `embedded` has its sets too.
    #[cfg_attr(not(feature = "fs"), allow(unused_variables))]
    pub fn merge(&self, parent: Option<Arc<Snapshot>>, embedded: &[Skills]) -> Snapshot {
        let built_in = self.built_in.iter().flat_map(|set| match set {
            BuiltIn::Embedded(skills) => skills.iter(),
            #[cfg(any(feature = "fs", feature = "include_dir"))]
            BuiltIn::Read(skills) => skills.iter(),
        });
        let weakest_first = built_in.chain(self.added.values());
        #[cfg(feature = "fs")]
        let weakest_first = {
            let on_disk = self.disk.iter().flat_map(|(_, skills)| skills);
            let others = on_disk.filter(|found| !found.is_own_copy(embedded));
            weakest_first.chain(others.map(|found| &found.skill))
        };
        let only_set = match self.built_in[..] {
            [BuiltIn::Embedded(skills)] => Some(skills),
            _ => None,
        };
        Snapshot::new(weakest_first.chain(self.replaced.values()), &self.disabled, only_set, parent)
    }
}
