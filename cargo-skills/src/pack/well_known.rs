//! The index that clients fetch from `/.well-known/agent-skills/`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_read::text_file::TextFile;
use skills_runtime::Skill;
use skills_write::{Digest, WantedFiles, single};

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'/');

type Listing = Map<String, Value>;

/// An `index.json`. The entries and keys that `pack` did not write stay in it.
pub(super) struct Index {
    pub path: PathBuf,
    saved: Option<Vec<u8>>,
    document: IndexJson,
}

#[derive(Deserialize, Serialize)]
struct IndexJson {
    #[serde(rename = "$schema", default)]
    schema: String,
    skills: Vec<Listing>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Index {
    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join("index.json");
        let saved = single::read(&path)?;
        let shown = path::display(&path);
        let document = match &saved {
            Some(bytes) => serde_json::from_str(&TextFile::decode(&path, bytes).text)
                .with_context(|| format!("cannot read {shown}"))?,
            None => IndexJson { schema: SCHEMA.into(), skills: Vec::new(), others: Map::new() },
        };
        ensure!(document.schema == SCHEMA, "{shown} has another schema, so it is left alone");
        Ok(Self { path, saved, document })
    }

    pub fn names(&self) -> Vec<String> {
        self.document.skills.iter().map(|listing| name_of(listing).into()).collect()
    }

    /// Lists `skill`, whose one file is in `files`. Returns whether that changed an entry.
    pub fn set(&mut self, skill: &Skill, files: &WantedFiles) -> bool {
        let (path, file) = files.first_key_value().expect("a skill is packed as one file");
        let keys = [
            ("name", json!(skill.name())),
            ("description", json!(skill.description())),
            ("type", json!(if path.ends_with(SKILL_MD) { "skill-md" } else { "archive" })),
            ("url", json!(utf8_percent_encode(path, ESCAPED).to_string())),
            ("digest", json!(Digest::of(&file.bytes).labelled())),
        ];
        let keys = keys.map(|(key, value)| (key.to_owned(), value));
        let listings = &mut self.document.skills;
        let Some(listing) = listings.iter_mut().find(|listing| name_of(listing) == skill.name())
        else {
            listings.push(Listing::from_iter(keys));
            return false;
        };
        let before = listing.clone();
        listing.extend(keys);
        *listing != before
    }

    pub fn remove(&mut self, name: &str) {
        self.document.skills.retain(|listing| name_of(listing) != name);
    }

    pub fn save(&mut self) -> io::Result<()> {
        self.document.skills.sort_by(|a, b| name_of(a).cmp(name_of(b)));
        let text = format!("{:#}\n", json!(self.document));
        single::replace(&self.path, self.saved.as_deref(), text.as_bytes())
    }
}

fn name_of(listing: &Listing) -> &str {
    listing.get("name").and_then(Value::as_str).unwrap_or_default()
}
