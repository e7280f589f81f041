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
use super::origin::PackOrigin;

const FILE_NAME: &str = ".skills-pack.json";
const FORMAT_VERSION: u64 = 1;

/// What was written for each skill, by its name.
pub(super) type PackEntries = BTreeMap<String, PackEntry>;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct PackEntry {
    /// The origin is unknown if release 810769f wrote the skill, since that kept no record.
    pub from: Option<PackOrigin>,
    #[serde(flatten)]
    pub record: Record,
}

#[derive(Deserialize, Serialize)]
struct PackRecordJson {
    version: u64,
    kinds: BTreeMap<Kind, PackEntries>,
}

pub(super) struct RecordFile {
    path: PathBuf,
    saved: Option<Vec<u8>>,
    stored: PackRecordJson,
}

impl RecordFile {
    pub fn read(out: &Path) -> Result<Self> {
        let path = out.join(FILE_NAME);
        let saved = single::read(&path)?;
        let stored = match &saved {
            Some(bytes) => parse(&TextFile::decode(&path, bytes).text)
                .with_context(|| format!("cannot read {}", path::display(&path)))?,
            None => PackRecordJson { version: FORMAT_VERSION, kinds: BTreeMap::new() },
        };
        Ok(Self { path, saved, stored })
    }

    /// It is `None` if no output of this kind is recorded.
    pub fn entries(&self, kind: Kind) -> Option<&PackEntries> {
        self.stored.kinds.get(&kind)
    }

    pub fn save(&mut self, kind: Kind, entries: PackEntries) -> io::Result<()> {
        self.stored.kinds.insert(kind, entries);
        let bytes = (serde_json::to_string_pretty(&self.stored)? + "\n").into_bytes();
        single::replace(&self.path, self.saved.as_deref(), &bytes)?;
        self.saved = Some(bytes);
        Ok(())
    }
}

fn parse(text: &str) -> Result<PackRecordJson> {
    let version = &serde_json::from_str::<serde_json::Value>(text)?["version"];
    ensure!(
        *version == FORMAT_VERSION,
        "it has version {version}, but this release reads version {FORMAT_VERSION}"
    );
    let stored: PackRecordJson = serde_json::from_str(text)?;
    for entry in stored.kinds.values().flat_map(PackEntries::values) {
        if let Some(file) = entry.record.escaping_path() {
            bail!("it names {file:?}, which is not inside this folder");
        }
    }
    Ok(stored)
}
