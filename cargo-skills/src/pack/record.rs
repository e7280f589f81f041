//! The record of what `pack` wrote in one folder.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skills_write::{LedgerFormat, Record};

use super::kind::Kind;
use super::origin::PackOrigin;

pub(super) const RECORD_FILE: &str = ".skills-pack.json";

/// What was written for each skill, by its name.
pub(super) type PackEntries = BTreeMap<String, PackEntry>;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct PackEntry {
    /// A skill of unknown origin is never removed.
    pub from: Option<PackOrigin>,
    #[serde(flatten)]
    pub record: Record,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct PackRecord {
    pub kinds: BTreeMap<Kind, PackEntries>,
}

impl LedgerFormat for PackRecord {
    const VERSION: u64 = 1;

    fn records(&self) -> Vec<Record> {
        self.kinds
            .values()
            .flat_map(PackEntries::values)
            .map(|entry| entry.record.clone())
            .collect()
    }
}
