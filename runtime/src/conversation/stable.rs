//! A prompt that never changes, and the messages that tell the model what did.

use std::collections::BTreeSet;

use skills_core::escape::{one_line, xml};

use super::chat::Conversation;
use super::state::fingerprint;
use super::view::{FirstPrompt, View};
use crate::skill::Skill;

/// Past this, a message gives only the names of the skills.
const MAX_DESCRIBED_BYTES: usize = 16 * 1024;

impl Conversation {
    /// Keeps [`system_prompt`](Self::system_prompt) and the [tools](Self::tools), byte for byte, as
    /// they are when you first ask for them, so that the provider can cache them. Before each request,
    /// append [`take_changes`](Self::take_changes) to the chat.
    ///
    /// Calls still follow the registry: a new skill can be loaded at once, and a removed one is
    /// refused. Call this again after compacting the chat, to start from the skills as they are then.
    ///
    /// ```
    /// # use skills_runtime::{Registry, Skill};
    /// let registry = Registry::new();
    /// let mut conversation = registry.conversation().with_stable_prompt();
    /// let prompt = conversation.system_prompt();
    ///
    /// registry.add(Skill::builder("notes", "Turns notes into actions.").body("Go.").build()?);
    /// assert_eq!(conversation.system_prompt(), prompt);
    /// assert!(conversation.take_changes().unwrap().contains("notes"));
    /// assert_eq!(conversation.take_changes(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_stable_prompt(mut self) -> Self {
        self.options.has_stable_prompt = true;
        self.drop_first_prompt();
        self
    }

    /// Has the prompt made anew. That outdates what was told of the old one.
    pub(super) fn drop_first_prompt(&mut self) {
        if self.first_prompt.take().is_some() {
            self.state.told.clear();
        }
    }

    /// A message for the model with the skills that were added, changed or removed since the prompt
    /// was made. Each change is told once. It is always `None` without a
    /// [stable prompt](Self::with_stable_prompt), since the prompt then shows them.
    pub fn take_changes(&mut self) -> Option<String> {
        if !self.options.has_stable_prompt {
            return None;
        }
        let first = self.prompt_view().snapshot;
        let (view, state) = self.split();
        let now = view.snapshot.clone();

        let names = first.offered().chain(now.offered()).map(Skill::name);
        let mut names: BTreeSet<_> = names.chain(state.told.keys().map(String::as_str)).collect();
        // The prompt need not have a skill that was loaded, as when the user called for it.
        names.extend(
            state
                .active
                .iter()
                .map(|active| active.name.as_str())
                .filter(|name| now.get(name).is_none()),
        );
        let mut changes = SkillChanges::default();
        let mut told = Vec::new();
        for name in names {
            let skill = now.get(name).filter(|skill| skill.is_model_invocable());
            let in_prompt = first.get(name).filter(|skill| skill.is_model_invocable());
            let (was_there, is_same) = match state.told.get(name) {
                Some(last) => (last.is_some(), *last == skill.map(version)),
                None => (
                    in_prompt.is_some(),
                    in_prompt.zip(skill).is_some_and(|(a, b)| loads_alike(a, b)),
                ),
            };
            if is_same {
                continue;
            }
            let is_short = changes.added.len() + changes.changed.len() < MAX_DESCRIBED_BYTES;
            let entry = |skill| if is_short { entry(&view, skill) } else { item(name) };
            match skill {
                Some(skill) if was_there => changes.changed += &entry(skill),
                Some(skill) => changes.added += &entry(skill),
                None => changes.removed += &item(name),
            }
            told.push((name.to_owned(), skill.map(version)));
        }
        state.told.extend(told);
        changes.message()
    }

    /// What the prompt and the definitions of the tools are made from.
    pub(super) fn prompt_view(&self) -> View<'_> {
        if !self.options.has_stable_prompt {
            return self.view();
        }
        let first = self.first_prompt.get_or_init(|| FirstPrompt::of(&self.view()));
        View::of_prompt(first, &self.options)
    }
}

/// Each is a list, in which every line starts with a line break.
#[derive(Default)]
struct SkillChanges {
    added: String,
    changed: String,
    removed: String,
}

impl SkillChanges {
    fn message(self) -> Option<String> {
        let mut text = String::new();
        for (heading, list) in [
            ("These skills were added:", self.added),
            ("These skills have changed. Load one again before you use it:", self.changed),
            ("These skills were removed. Do not use them:", self.removed),
        ] {
            if !list.is_empty() {
                text += &format!("{heading}{list}\n");
            }
        }
        if text.is_empty() {
            None
        } else {
            Some(format!("<skill_changes>\n{text}</skill_changes>"))
        }
    }
}

/// The skill, with its description if the prompt would have that.
fn entry(view: &View, skill: &Skill) -> String {
    if view.describes_only_pinned() && !view.options.pinned.contains(skill.name()) {
        return item(skill.name());
    }
    item(&format!("{}: {}", skill.name(), skill.catalog_entry().description))
}

fn item(text: &str) -> String {
    format!("\n- {}", xml(&one_line(text)))
}

fn version(skill: &Skill) -> String {
    fingerprint(skill, skill.text(), &None)
}

/// Whether both have one [`version`]. It is far quicker than to hash every skill for each request.
fn loads_alike(a: &Skill, b: &Skill) -> bool {
    let files_of_a = a.resources().map(|file| (file.path(), file.size()));
    let files_of_b = b.resources().map(|file| (file.path(), file.size()));
    a.text() == b.text() && files_of_a.eq(files_of_b)
}
