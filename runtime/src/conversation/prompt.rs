//! What the host sends with each request: the section of the system prompt, the definitions of the
//! tools, and with a stable prompt the message that tells what has changed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use skills_core::catalog::{self, Format, MARKDOWN_HEADING};
use skills_core::escape::{one_line, xml};

use super::chat::{Conversation, FirstPrompt};
use super::options::Disclosure;
use super::provider::Provider;
use super::state::{State, fingerprint};
use super::tool::{ARGS, ARGUMENTS, Tool, ToolDefinition};
use super::view::View;
use crate::skill::Skill;

/// Past this, a message of `take_changes` gives only the names of the skills.
const MAX_DESCRIBED_BYTES: usize = 16 * 1024;

impl Conversation {
    /// Short instructions and the catalog, to add to the system prompt. It is empty if no skill is
    /// offered. It changes only when the registry does, so it can be cached by the provider. A
    /// [stable](Self::with_stable_prompt) one never changes, and is never empty.
    #[must_use]
    pub fn system_prompt(&self) -> String {
        // Loading a skill must not change the prompt.
        let view = View { state: &State::default(), ..self.prompt_view() };
        if !view.snapshot.offers_any() && !self.options.has_stable_prompt {
            return String::new();
        }
        let mut parts = vec![instructions(&view), undescribed(&view), descriptions(&view)];
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }

    /// The tools to offer. Unless [`with_tools`](Self::with_tools) chose them, there is none for files
    /// if no skill has any, and none to list or search if the prompt describes every skill. There
    /// are none at all if no skill is offered or active.
    #[must_use]
    pub fn tools(&self) -> Vec<ToolDefinition> {
        // A framework may send them to any provider, and Gemini has the lowest limits.
        self.definitions(Provider::Gemini, false)
    }

    /// The items for the `tools` array of a request to `provider`.
    ///
    /// `load_skill` takes the names as an enum, unless they are deferred or pass the provider's limits, or
    /// the prompt is [stable](Self::with_stable_prompt).
    #[must_use]
    pub fn tools_json(&self, provider: Provider) -> Vec<Value> {
        let strict = self.options.strict_tools.unwrap_or(provider.is_openai());
        provider.tools(&self.definitions(provider, strict), strict)
    }

    fn definitions(&self, provider: Provider, strict: bool) -> Vec<ToolDefinition> {
        let view = self.prompt_view();
        let mut definitions = Vec::new();
        for tool in Tool::ALL {
            let Some(name) = view.offered(tool) else { continue };
            let input_schema = input_schema(&view, tool, provider, strict);
            definitions.push(ToolDefinition { tool, name: name.into(), input_schema });
        }
        definitions
    }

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

    /// Has the next request make a new prompt, which then shows what `take_changes` has told.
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
        let view = self.view();
        let now = &view.snapshot;

        let mut names: BTreeSet<_> =
            first.offered().chain(now.offered()).map(Skill::name).collect();
        names.extend(self.state.told.keys().map(String::as_str));
        // The prompt need not have a skill that was loaded, as when the user called for it.
        let loaded = self.state.active.iter().map(|active| active.name.as_str());
        names.extend(loaded.filter(|name| now.get(name).is_none()));

        let mut added = String::new();
        let mut changed = String::new();
        let mut removed = String::new();
        let mut told = Vec::new();
        for name in names {
            let skill = now.get(name).filter(|skill| skill.is_model_invocable());
            let in_prompt = first.get(name).filter(|skill| skill.is_model_invocable());
            let (was_there, is_same) = match (self.state.told.get(name), in_prompt) {
                (Some(last), _) => (last.is_some(), *last == skill.map(version)),
                (None, Some(old)) => (true, skill.is_some_and(|new| loads_alike(old, new))),
                (None, None) => (false, false),
            };
            if is_same {
                continue;
            }
            let has_room = added.len() + changed.len() < MAX_DESCRIBED_BYTES;
            let item = match skill {
                Some(skill) if has_room && view.describes(skill) => {
                    list_item(&format!("{name}: {}", skill.catalog_entry().description))
                }
                _ => list_item(name),
            };
            match skill {
                Some(_) if was_there => changed += &item,
                Some(_) => added += &item,
                None => removed += &item,
            }
            told.push((name.to_owned(), skill.map(version)));
        }
        self.state.told.extend(told);
        changes_message(&added, &changed, &removed)
    }

    /// What the prompt and the definitions of the tools are made from.
    fn prompt_view(&self) -> View<'_> {
        if !self.options.has_stable_prompt {
            return self.view();
        }
        let first = self.first_prompt.get_or_init(|| {
            let view = self.view();
            FirstPrompt { defers: view.defers(), snapshot: view.snapshot }
        });
        let snapshot = first.snapshot.clone();
        View { snapshot, options: &self.options, state: &self.state, defers: first.defers.into() }
    }
}

fn instructions(view: &View) -> String {
    let mut text = String::from("Skills hold instructions for particular tasks.");
    let read = view.offered(Tool::ReadResource);
    let opening = match view.offered(Tool::Load) {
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
    let skills: Vec<_> = view.snapshot.offered().filter(|skill| !view.describes(skill)).collect();
    if skills.is_empty() {
        return String::new();
    }
    let lists_names = view.options.disclosure == Disclosure::Names;
    let mut text = if lists_names {
        "The skills below are given by name only.".into()
    } else {
        format!("Skills not listed here: {}.", skills.len())
    };
    if let Some(search) = view.offered(Tool::Search) {
        text += &format!(" Before a specialised task, call `{search}` with a few words about it.");
    }
    if let Some(list) = view.offered(Tool::List) {
        text += &format!(" `{list}` shows them all.");
    }
    if lists_names {
        for skill in skills {
            text += &list_item(skill.name());
        }
    }
    text
}

fn descriptions(view: &View) -> String {
    let options = view.options;
    let catalog = if view.describes_only_pinned() {
        let pinned = view.snapshot.offered().filter(|skill| view.describes(skill));
        Cow::from(catalog::render(options.format, pinned.map(Skill::catalog_entry)))
    } else {
        view.snapshot.catalog(options.format)
    };
    if options.format == Format::Markdown
        && let Some(entries) = catalog.strip_prefix(MARKDOWN_HEADING)
    {
        // The heading names the tool.
        return match view.offered(Tool::Load) {
            Some(load) => MARKDOWN_HEADING.replace(Tool::Load.default_name(), load) + entries,
            None => entries.into(),
        };
    }
    catalog.into()
}

/// The JSON Schema of the arguments of `tool`.
fn input_schema(view: &View, tool: Tool, provider: Provider, strict: bool) -> Value {
    let mut schema = Schema { requires_all: strict && provider.is_openai(), ..Schema::default() };
    let name = view.options.names.parameter.as_str();
    if !matches!(tool, Tool::List | Tool::Search) {
        schema.add_text(name, "The skill's name.");
    }
    match tool {
        Tool::Load => {
            let names: Vec<_> = view.snapshot.offered().map(Skill::name).collect();
            let has_every_name = !view.defers() && !view.options.has_stable_prompt;
            if has_every_name && provider.takes_enum(&names, strict) {
                schema.properties[name]["enum"] = names.into();
            }
        }
        Tool::ReadResource => {
            schema.add_text("path", "The file's path as the skill gives it.");
            let description = "The byte to go on from, as an earlier result gave it.";
            schema.add_optional("offset", "integer", description);
        }
        Tool::List => {
            let description = "The entry to go on from, as an earlier result gave it.";
            schema.add_optional("offset", "integer", description);
        }
        Tool::Search => {
            let description =
                "Keywords for the task, in the language that the skills are written in.";
            schema.add_text("query", description);
        }
        Tool::RunScript => {
            schema.add_text("path", "The script's path as the skill gives it.");
            let description = "Its arguments. No shell expands them.";
            let list =
                json!({"type": "array", "items": {"type": "string"}, "description": description});
            schema.add_required(ARGS, list);
        }
    }
    // A server that keeps no state needs them again to read the rest of a long body.
    if view.options.substitutes && matches!(tool, Tool::Load | Tool::ReadResource) {
        let description = "Arguments for the skill, if it takes any. Quotes group words.";
        schema.add_optional(ARGUMENTS, "string", description);
    }
    let Schema { properties, required, .. } = schema;
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

#[derive(Default)]
struct Schema {
    properties: Map<String, Value>,
    required: Vec<String>,
    /// OpenAI's strict mode requires every property, so an optional one is nullable instead.
    requires_all: bool,
}

impl Schema {
    fn add_required(&mut self, name: &str, property: Value) {
        self.properties.insert(name.into(), property);
        self.required.push(name.into());
    }

    fn add_text(&mut self, name: &str, description: &str) {
        self.add_required(name, json!({"type": "string", "description": description}));
    }

    fn add_optional(&mut self, name: &str, kind: &str, description: &str) {
        if self.requires_all {
            self.add_required(name, json!({"type": [kind, "null"], "description": description}));
        } else {
            self.properties.insert(name.into(), json!({"type": kind, "description": description}));
        }
    }
}

/// Each argument is a list, in which every line starts with a line break.
fn changes_message(added: &str, changed: &str, removed: &str) -> Option<String> {
    let mut text = String::new();
    for (heading, list) in [
        ("These skills were added:", added),
        ("These skills have changed. Load one again before you use it:", changed),
        ("These skills were removed. Do not use them:", removed),
    ] {
        if !list.is_empty() {
            text += &format!("{heading}{list}\n");
        }
    }
    if text.is_empty() { None } else { Some(format!("<skill_changes>\n{text}</skill_changes>")) }
}

fn list_item(text: &str) -> String {
    format!("\n- {}", xml(&one_line(text)))
}

/// What `told` records of a skill, to notice its next change.
fn version(skill: &Skill) -> String {
    fingerprint(skill, skill.text(), None)
}

/// Whether both have one [`version`]. It is far quicker than to hash every skill for each request.
fn loads_alike(a: &Skill, b: &Skill) -> bool {
    let files_of_a = a.resources().map(|file| (file.path(), file.size()));
    let files_of_b = b.resources().map(|file| (file.path(), file.size()));
    a.text() == b.text() && files_of_a.eq(files_of_b)
}
