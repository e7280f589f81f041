//! The section of the system prompt.

use skills_core::catalog::{self, Format, MARKDOWN_HEADING};

use super::chat::Conversation;
use super::options::{LIST, LOAD, READ, SEARCH};
use crate::skill::Skill;

impl Conversation {
    /// Short instructions and the catalog, to add to the system prompt. It is empty if no skill is
    /// offered. It changes only when the registry does, so it can be cached by the provider.
    #[must_use]
    pub fn system_prompt(&self) -> String {
        let view = self.view();
        let (snapshot, options) = (&view.snapshot, view.options);
        if !snapshot.offers_any() {
            return String::new();
        }
        let [load, read, list, search] = [LOAD, READ, LIST, SEARCH].map(|tool| options.tool(tool));
        let opening =
            load.map(|load| format!("call `{load}`")).or(read.map(|_| "read its SKILL.md".into()));
        let mut prompt = String::from("Skills hold instructions for particular tasks.");
        prompt.extend(opening.map(|opening| format!(" When a task matches a skill's description, {opening} before you start, and follow what it returns.")));
        prompt.extend(read.map(|read| {
            format!(
                " Read the files that a skill mentions with `{read}`, and only when you need them."
            )
        }));
        let catalog = if view.defers() {
            let pinned = snapshot.offered().filter(|skill| options.pinned.contains(skill.name()));
            let unlisted = snapshot.offered().count() - pinned.clone().count();
            if unlisted > 0 {
                prompt += &format!("\n\nSkills not listed here: {unlisted}.");
                prompt.extend(search.map(|search| {
                    format!(
                        " Before a specialised task, call `{search}` with a few words about it."
                    )
                }));
                prompt.extend(list.map(|list| format!(" `{list}` shows them all.")));
            }
            catalog::render(options.format, pinned.map(Skill::catalog_entry)).into()
        } else {
            snapshot.catalog(options.format)
        };
        match catalog.strip_prefix(MARKDOWN_HEADING).filter(|_| options.format == Format::Markdown)
        {
            Some(entries) => match load {
                Some(load) => {
                    format!("{prompt}\n\n{}{entries}", MARKDOWN_HEADING.replace(LOAD, load))
                }
                None => format!("{prompt}\n\n{entries}"),
            },
            None if catalog.is_empty() => prompt,
            None => format!("{prompt}\n\n{catalog}"),
        }
    }

    /// Whether the skills are deferred just now, and only pinned ones are in the prompt.
    #[must_use]
    pub fn is_deferred(&self) -> bool {
        self.view().defers()
    }
}
