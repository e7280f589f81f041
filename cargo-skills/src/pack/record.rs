//! The record of what `pack` wrote in one folder.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use skills_check::text_file::TextFile;
use skills_core::path;
use skills_write::{Record, single};

use super::kind::Kind;
use super::origin::Origin;

const FILE_NAME: &str = ".skills-pack.json";
const FORMAT_VERSION: u64 = 1;

/// What was written for each skill, by its name.
pub(super) type Entries = BTreeMap<String, Entry>;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Entry {
    /// The origin is unknown if release 810769f wrote the skill, since that kept no record.
    pub from: Option<Origin>,
    #[serde(flatten)]
    pub record: Record,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    version: u64,
    kinds: BTreeMap<Kind, Entries>,
}

pub(super) struct RecordFile {
    path: PathBuf,
    saved: Option<Vec<u8>>,
    stored: Stored,
}

impl RecordFile {
    pub fn read(out: &Path) -> Result<Self> {
        let path = out.join(FILE_NAME);
        let saved = single::read(&path)?;
        let stored = match &saved {
            Some(bytes) => parse(&TextFile::decode(&path, bytes).text)
                .with_context(|| format!("cannot read {}", path::display(&path)))?,
            None => Stored { version: FORMAT_VERSION, kinds: BTreeMap::new() },
        };
        Ok(Self { path, saved, stored })
    }

    /// It is `None` if no output of this kind is recorded.
    pub fn entries(&self, kind: Kind) -> Option<&Entries> {
        self.stored.kinds.get(&kind)
    }

    pub fn save(&mut self, kind: Kind, entries: Entries) -> io::Result<()> {
        self.stored.kinds.insert(kind, entries);
        let bytes = (serde_json::to_string_pretty(&self.stored)? + "\n").into_bytes();
        single::replace(&self.path, self.saved.as_deref(), &bytes)?;
        self.saved = Some(bytes);
        Ok(())
    }
}

fn parse(text: &str) -> Result<Stored> {
    let version = &serde_json::from_str::<serde_json::Value>(text)?["version"];
    ensure!(
        *version == FORMAT_VERSION,
        "it has version {version}, but this release reads version {FORMAT_VERSION}"
    );
    let stored: Stored = serde_json::from_str(text)?;
    for entry in stored.kinds.values().flat_map(Entries::values) {
        if let Some(file) = entry.record.escaping_path() {
            bail!("it names {file:?}, which is not inside this folder");
        }
    }
    Ok(stored)
}
