//! Which skills a conversation has loaded, and the saved form of that.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::skill::Skill;

const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct State {
    /// In the order of loading.
    pub active: Vec<ActiveSkill>,
    /// What `take_changes` last said of each skill: its fingerprint, or `None` that it was removed.
    #[serde(default)]
    pub told: BTreeMap<String, Option<String>>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct ActiveSkill {
    pub name: String,
    /// The [`fingerprint`] of the skill as it was loaded.
    pub fingerprint: String,
    /// Whether the user called for it. Only then may the model use a skill that is hidden from it.
    pub by_user: bool,
    /// `None` if its body was given verbatim.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    /// Whether the turn in which it was loaded is over, and its tool rules with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub turn_ended: bool,
    /// Whether the model chose `arguments`, and so may take them back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_models_arguments: bool,
    /// Whether `arguments` are from a turn that is over, even if the skill was loaded again since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_earlier_arguments: bool,
    /// Whether the last load in this turn was answered with "already loaded", so that the next gives the text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_withheld: bool,
}

impl ActiveSkill {
    /// A skill that the model loads now.
    pub fn new(name: &str, arguments: Option<String>) -> Self {
        Self { name: name.into(), arguments, ..Self::default() }
    }

    pub fn has_arguments(&self) -> bool {
        self.arguments.as_ref().is_some_and(|arguments| !arguments.is_empty())
    }

    /// What must stand before its text, if that would read as a new request.
    pub fn note(&self) -> &'static str {
        if self.has_earlier_arguments || (self.turn_ended && self.has_arguments()) {
            "[The arguments in this skill are from an earlier turn, which is finished. They are not a new request, so do not carry them out again.]\n\n"
        } else if self.turn_ended {
            "[This skill is from an earlier turn, which is finished. It is here for reference, and is not a new request.]\n\n"
        } else {
            ""
        }
    }
}

/// A hash of all that a load tells the model. It is saved, so it must not change between releases, as
/// the hashers in `std` may. A weak hash is enough: a collision only costs one missed reload.
pub(super) fn fingerprint(skill: &Skill, text: &str, directory: Option<&Path>) -> String {
    // The 64-bit FNV-1a hash. The length that follows each part keeps it apart from the next.
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut add = |part: &[u8]| {
        let length = (part.len() as u64).to_le_bytes();
        for &byte in part.iter().chain(&length) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    };
    add(text.as_bytes());
    add(directory.map(Path::to_string_lossy).unwrap_or_default().as_bytes());
    for file in skill.resources() {
        add(file.path().as_bytes());
        add(&file.size().to_le_bytes());
    }
    format!("{hash:016x}")
}

impl State {
    pub fn get(&self, name: &str) -> Option<&ActiveSkill> {
        self.active.iter().find(|active| active.name == name)
    }

    /// Makes the skill the last that was loaded. After "already loaded" it keeps its place, as its
    /// text does in the chat.
    pub fn mark_loaded(&mut self, active: ActiveSkill) {
        match self.active.iter_mut().find(|earlier| earlier.name == active.name) {
            Some(earlier) if active.was_withheld => *earlier = active,
            _ => self.move_to_end(active),
        }
    }

    fn move_to_end(&mut self, active: ActiveSkill) {
        self.forget(&active.name);
        self.active.push(active);
    }

    pub fn forget(&mut self, name: &str) {
        self.active.retain(|active| active.name != name);
    }

    /// Gives each skill the name of its successor. If that one is loaded too, the later load stays.
    pub fn follow_renames<'a>(&mut self, successor_of: impl Fn(&str) -> Option<&'a Skill>) {
        for mut active in std::mem::take(&mut self.active) {
            if let Some(successor) = successor_of(&active.name) {
                active.name = successor.name().into();
            }
            self.move_to_end(active);
        }
    }

    pub fn save(&self) -> Value {
        let mut saved = json!({"version": FORMAT_VERSION, "active": self.active});
        if !self.told.is_empty() {
            saved["told"] = json!(self.told);
        }
        saved
    }

    pub fn restore(saved: &Value) -> Result<Self, StateError> {
        match saved["version"].as_u64() {
            Some(FORMAT_VERSION) => Self::deserialize(saved).map_err(|_| StateError::Malformed),
            Some(version) => Err(StateError::UnknownVersion(version)),
            None => Err(StateError::Malformed),
        }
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
    /// It is not what [`save_state`](crate::Conversation::save_state) writes.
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
