//! Which skills a conversation has loaded, and the saved form of that.

use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

use super::Conversation;
use crate::Skill;
use crate::registry::Snapshot;

const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Active {
    pub name: String,
    /// Of the skill as it was loaded.
    pub fingerprint: String,
    /// Only this opens a skill that is hidden from the model, or comes to be.
    pub by_user: bool,
}

/// Covers all that a load tells the model. It is saved, so it must not change between releases, as
/// the hashers in `std` may. It is 64-bit FNV-1a: a collision only costs one missed reload.
pub(super) fn fingerprint(skill: &Skill, directory: Option<&Path>) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut feed = |part: &[u8]| {
        for &byte in part.iter().chain(&(part.len() as u64).to_le_bytes()) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    };
    feed(skill.text().as_bytes());
    feed(directory.map(Path::to_string_lossy).unwrap_or_default().as_bytes());
    for file in skill.resources() {
        feed(file.path().as_bytes());
        feed(&file.size().to_le_bytes());
    }
    format!("{hash:016x}")
}

impl Conversation {
    /// The skills that were loaded and are still in the registry, in the order of loading.
    #[must_use]
    pub fn active(&self) -> Vec<Skill> {
        self.active_in(&self.registry.snapshot()).cloned().collect()
    }

    /// The `allowed-tools` of the active skills, each once. Enforcing them is the host's job.
    #[must_use]
    pub fn allowed_tools(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let snapshot = self.registry.snapshot();
        let tools = self.active_in(&snapshot).flat_map(Skill::allowed_tools);
        tools.filter(|&tool| seen.insert(tool)).map(String::from).collect()
    }

    /// Forgets that a skill was loaded, as after compacting it out of the chat. The next load
    /// gives its full text.
    pub fn forget(&mut self, name: &str) {
        self.active.retain(|active| active.name != name);
    }

    /// [Forgets](Self::forget) every skill.
    pub fn forget_all(&mut self) {
        self.active.clear();
    }

    /// What is loaded, as a JSON object with the one entry `key`, to merge into the host's state.
    ///
    /// ```
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// # let registry = skills_runtime::Registry::from(&SKILLS);
    /// let mut conversation = registry.conversation();
    /// conversation.activate("code-review")?;
    /// let saved = conversation.save_state("skills");
    /// assert_eq!(saved["skills"]["version"], 1);
    ///
    /// let mut resumed = registry.conversation();
    /// resumed.restore_state(&saved, "skills")?;
    /// assert_eq!(resumed.active()[0].name(), "code-review");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn save_state(&self, key: &str) -> Value {
        let active = self
            .active
            .iter()
            .map(|Active { name, fingerprint, by_user }| {
 json!({"name": name, "fingerprint": fingerprint, "by_user": by_user})
});
        json!({key: {"version": FORMAT_VERSION, "active": active.collect::<Vec<_>>()}})
    }

    /// Replaces what is loaded with what was saved under `key` in `state`. A skill that is no
    /// longer in the registry is remembered, in case it comes back.
    ///
    /// # Errors
    ///
    /// If `key` holds no state that this release can read. The conversation is then unchanged.
    pub fn restore_state(&mut self, state: &Value, key: &str) -> Result<(), StateError> {
        let saved = state.get(key).ok_or(StateError::Missing)?;
        match saved["version"].as_u64() {
            Some(FORMAT_VERSION) => {}
            Some(version) => return Err(StateError::UnknownVersion(version)),
            None => return Err(StateError::Malformed),
        }
        let read = |entry: &Value| {
            Some(Active {
                name: entry["name"].as_str()?.into(),
                fingerprint: entry["fingerprint"].as_str()?.into(),
                by_user: entry["by_user"].as_bool()?,
            })
        };
        let active =
            saved["active"].as_array().and_then(|entries| entries.iter().map(read).collect());
        self.active = active.ok_or(StateError::Malformed)?;
        Ok(())
    }

    pub(super) fn active_in<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a Skill> {
        self.active.iter().filter_map(|active| {
            snapshot.get(&active.name).filter(|skill| active.by_user || skill.is_model_invocable())
        })
    }
}

/// Why saved state could not be restored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateError {
    /// Nothing is saved under the key.
    Missing,
    /// It was saved by a later release, in this version of the format.
    UnknownVersion(u64),
    /// It is not what [`Conversation::save_state`] writes.
    Malformed,
}

impl fmt::Display for StateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("no skill state is saved under this key"),
            Self::UnknownVersion(version) => write!(
                f,
                "the skill state has version {version}, \
             but this release reads version {FORMAT_VERSION}"
            ),
            Self::Malformed => f.write_str(
                "the skill state needs a `version`, \
             and an `active` list of names with fingerprints",
            ),
        }
    }
}

impl std::error::Error for StateError {}
