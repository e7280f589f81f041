//! The tools' definitions, in each provider's shape.

use serde_json::{Map, Value, json};

use super::{Conversation, Tool};
use crate::Skill;
use crate::registry::Snapshot;

/// A model API, for the shape of its tool definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// Anthropic Messages.
    Anthropic,
    /// OpenAI Chat Completions, and the many servers that copy it.
    OpenAiChat,
    /// OpenAI Responses.
    OpenAiResponses,
    /// Gemini.
    Gemini,
}

/// A tool in no provider's shape, for a framework that has its own type.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolDefinition {
    tool: Tool,
    name: String,
    description: &'static str,
    input_schema: Value,
}

impl ToolDefinition {
    /// Which tool it is, whatever it has been renamed to.
    #[must_use]
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// The name to pass to [`Conversation::call`].
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the model is told about the tool.
    #[must_use]
    pub fn description(&self) -> &str {
        self.description
    }

    /// The JSON Schema of its arguments.
    #[must_use]
    pub fn input_schema(&self) -> &Value {
        &self.input_schema
    }
}

impl Conversation {
    /// The tools to offer. There are none if no skill is offered or active.
    #[must_use]
    pub fn tools(&self) -> Vec<ToolDefinition> {
        self.definitions(None)
    }

    /// The items for the `tools` array of a request to `provider`, valid in its strict mode.
    ///
    /// `load_skill` takes the names as an enum, unless they are deferred or pass the provider's limits.
    #[must_use]
    pub fn tools_json(&self, provider: Provider) -> Vec<Value> {
        let shape = |ToolDefinition { name, description, input_schema: schema, .. }| match provider
        {
            Provider::Anthropic => {
                json!({"name": name, "description": description, "input_schema": schema, "strict": true})
            }
            Provider::OpenAiChat => json!({
                "type": "function",
                "function": {"name": name, "description": description, "parameters": schema, "strict": true},
            }),
            Provider::OpenAiResponses => {
                json!({
                    "type": "function",
                    "name": name,
                    "description": description,
                    "parameters": schema,
                    "strict": true,
                })
            }
            Provider::Gemini => {
                json!({"name": name, "description": description, "parametersJsonSchema": schema})
            }
        };
        let tools: Vec<_> = self.definitions(Some(provider)).into_iter().map(shape).collect();
        if provider == Provider::Gemini && !tools.is_empty() {
            vec![json!({"functionDeclarations": tools})]
        } else {
            tools
        }
    }

    pub(super) fn offers(&self, tool: Tool, snapshot: &Snapshot) -> bool {
        // A skill that the user activated may be hidden from the model, and still have files to read.
        snapshot.offers_any()
            || (tool == Tool::ReadResource && self.active_in(snapshot).next().is_some())
    }

    fn definitions(&self, provider: Option<Provider>) -> Vec<ToolDefinition> {
        let snapshot = self.registry.snapshot();
        let text = |description: &str| json!({"type": "string", "description": description});
        let name = || (self.names.parameter(), text("The skill's name."));
        let define = |tool| {
            let (description, required, offset) = match tool {
                Tool::Load => {
                    let (parameter, mut schema) = name();
                    let names: Vec<_> = snapshot.offered().map(Skill::name).collect();
                    let is_unlimited =
                        matches!(provider, Some(Provider::Anthropic | Provider::Gemini));
                    if (is_unlimited || fits_openai(&names)) && !self.defers(&snapshot) {
                        schema["enum"] = names.into();
                    }
                    (
                        "Load a skill's instructions. \
             Call it before starting a task that the skill describes.",
                        vec![(parameter, schema)],
                        None,
                    )
                }
                Tool::ReadResource => (
                    "Read a file that belongs to a skill.",
                    vec![
                        name(),
                        (
                            "path",
                            text("The file's path inside the skill, such as references/guide.md."),
                        ),
                    ],
                    Some("The byte to go on from, as an earlier result gave it."),
                ),
                Tool::List => (
                    "List every skill's name and description.",
                    Vec::new(),
                    Some("The entry to go on from, as an earlier result gave it."),
                ),
                Tool::Search => (
                    "Find the skills that suit a task.",
                    vec![("query", text("The task, in a few words."))],
                    None,
                ),
            };
            ToolDefinition {
                tool,
                name: self.names.tool(tool).into(),
                description,
                input_schema: schema(required, offset, provider),
            }
        };
        Tool::ALL.into_iter().filter(|&tool| self.offers(tool, &snapshot)).map(define).collect()
    }
}

fn schema(required: Vec<(&str, Value)>, offset: Option<&str>, provider: Option<Provider>) -> Value {
    let mut names: Vec<_> = required.iter().map(|&(name, _)| name).collect();
    let mut properties = Map::new();
    for (name, schema) in required {
        properties.insert(name.into(), schema);
    }
    if let Some(description) = offset {
        let mut kind = json!("integer");
        // In OpenAI's strict mode every property is required, and an optional one is nullable.
        if matches!(provider, Some(Provider::OpenAiChat | Provider::OpenAiResponses)) {
            kind = json!(["integer", "null"]);
            names.push("offset");
        }
        properties.insert("offset".into(), json!({"type": kind, "description": description}));
    }
    json!({"type": "object", "properties": properties, "required": names, "additionalProperties": false})
}

/// OpenAI's limits on an enum in strict mode. No other provider is known to have any.
fn fits_openai(names: &[&str]) -> bool {
    let characters: usize = names.iter().map(|name| name.chars().count()).sum();
    // Only waived names can near the 120,000 characters that a whole schema may hold.
    names.len() <= 1000 && characters <= if names.len() > 250 { 15_000 } else { 100_000 }
}
