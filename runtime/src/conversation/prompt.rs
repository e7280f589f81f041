//! The section of the system prompt.

use skills_core::catalog::{self, MARKDOWN_HEADING};

use super::{Conversation, Disclosure, Tool};
use crate::registry::Snapshot;
use crate::{Format, Skill, estimate_tokens};

impl Conversation {
    /// Short instructions and the catalog, to add to the system prompt. It is empty if no skill is
    /// offered. It changes only when the registry does, so it can be cached by the provider.
    #[must_use]
    pub fn system_prompt(&self) -> String {
        let snapshot = self.registry.snapshot();
        if !snapshot.offers_any() {
            return String::new();
        }
        let [load, read, list, search] = Tool::ALL.map(|tool| self.names.tool(tool));
        let mut prompt = format!(
            "Skills hold instructions for particular tasks. When a task matches a skill's description, \
             call `{load}` before you start, and follow what it returns. Read the files that a skill \
             mentions with `{read}`, and only when you need them."
        );
        let catalog = if self.defers(&snapshot) {
            let pinned = snapshot.offered().filter(|skill| self.pinned.contains(skill.name()));
            let unlisted = snapshot.offered().count() - pinned.clone().count();
            if unlisted > 0 {
                prompt += &format!(
                    "\n\nSkills not listed here: {unlisted}. Before a specialised task, call `{search}` \
                     with a few words about it. `{list}` shows them all."
                );
            }
            catalog::render(self.format, pinned.map(Skill::catalog_entry)).into()
        } else {
            snapshot.catalog(self.format)
        };
        match catalog.strip_prefix(MARKDOWN_HEADING).filter(|_| self.format == Format::Markdown) {
            Some(entries) => {
                format!("{prompt}\n\n{}{entries}", MARKDOWN_HEADING.replace("load_skill", load))
            }
            None if catalog.is_empty() => prompt,
            None => format!("{prompt}\n\n{catalog}"),
        }
    }

    /// Whether the skills are deferred just now, and only pinned ones are in the prompt.
    #[must_use]
    pub fn is_deferred(&self) -> bool {
        self.defers(&self.registry.snapshot())
    }

    pub(super) fn defers(&self, snapshot: &Snapshot) -> bool {
        match self.disclosure {
            Disclosure::UpFront => false,
            Disclosure::Deferred => true,
            Disclosure::Auto { percent } => {
                let tokens = estimate_tokens(&snapshot.catalog(self.format));
                tokens.saturating_mul(100) >= self.context_window.saturating_mul(percent.into())
            }
        }
    }
}
