//! The section of the system prompt.

use std::borrow::Cow;

use skills_core::catalog::{self, Format, MARKDOWN_HEADING};
use skills_core::escape::{one_line, xml};

use super::chat::Conversation;
use super::disclosure::Disclosure;
use super::state::State;
use super::tool::Tool;
use super::view::View;
use crate::skill::Skill;

impl Conversation {
    /// Short instructions and the catalog, to add to the system prompt. It is empty if no skill is
    /// offered. It changes only when the registry does, so it can be cached by the provider. A
    /// [stable](Self::with_stable_prompt) one never changes, and is never empty.
    #[must_use]
    pub fn system_prompt(&self) -> String {
        let view = self.prompt_view();
        if !view.snapshot.offers_any() && !self.options.has_stable_prompt {
            return String::new();
        }
        let mut parts = vec![instructions(&view), undescribed(&view), descriptions(&view)];
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }

    /// Whether the skills are deferred just now, and only pinned ones are in the prompt.
    #[must_use]
    pub fn is_deferred(&self) -> bool {
        self.view().defers()
    }
}

/// The name of `tool`, if it is offered while nothing is loaded. Loading must not change the prompt.
fn offered<'a>(view: &View<'a>, tool: Tool) -> Option<&'a str> {
    tool.offered_as(view, &State::default())
}

fn instructions(view: &View) -> String {
    let mut text = String::from("Skills hold instructions for particular tasks.");
    let read = offered(view, Tool::ReadResource);
    let opening = match offered(view, Tool::Load) {
        Some(load) => Some(format!("call `{load}`")),
        None if read.is_some() => Some("read its SKILL.md".into()),
        None => None,
    };
    if let Some(opening) = opening {
        text += &format!(
            " When a task matches a skill's description, {opening} before you start, and follow what it returns."
        );
    }
    if let Some(read) = read {
        text += &format!(
            " Read the files that a skill mentions with `{read}`, and only when you need them."
        );
    }
    text
}

/// Tells of the skills whose descriptions are left out, and how to get those.
fn undescribed(view: &View) -> String {
    let skills = view.undescribed();
    if skills.is_empty() {
        return String::new();
    }
    let lists_names = view.options.disclosure == Disclosure::Names;
    let mut text = if lists_names {
        "The skills below are given by name only.".into()
    } else {
        format!("Skills not listed here: {}.", skills.len())
    };
    if let Some(search) = offered(view, Tool::Search) {
        text += &format!(" Before a specialised task, call `{search}` with a few words about it.");
    }
    if let Some(list) = offered(view, Tool::List) {
        text += &format!(" `{list}` shows them all.");
    }
    if lists_names {
        for skill in skills {
            text += &format!("\n- {}", xml(&one_line(skill.name())));
        }
    }
    text
}

fn descriptions(view: &View) -> String {
    let options = view.options;
    let catalog = if view.describes_only_pinned() {
        let pinned = view.snapshot.offered().filter(|skill| options.pinned.contains(skill.name()));
        Cow::from(catalog::render(options.format, pinned.map(Skill::catalog_entry)))
    } else {
        view.snapshot.catalog(options.format)
    };
    if options.format == Format::Markdown
        && let Some(entries) = catalog.strip_prefix(MARKDOWN_HEADING)
    {
        // The heading names the tool.
        return match offered(view, Tool::Load) {
            Some(load) => MARKDOWN_HEADING.replace(Tool::Load.usual_name(), load) + entries,
            None => entries.into(),
        };
    }
    catalog.into()
}
