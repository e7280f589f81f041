//! The tools' definitions, in each provider's shape.

use serde_json::{Map, Value, json};

use super::chat::Conversation;
use super::provider::{Provider, ProviderRow, ToolDeclaration};
use super::tool::Tool;
use super::tools::spec::Parameter;
use super::view::View;
use crate::skill::Skill;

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
    /// The tools to offer. Unless [`with_tools`](Self::with_tools) chose them, there is none for files
    /// if no skill has any, and none to list or search if the prompt describes every skill. There
    /// are none at all if no skill is offered or active.
    #[must_use]
    pub fn tools(&self) -> Vec<ToolDefinition> {
        self.definitions(&ProviderRow::NEUTRAL)
    }

    /// The items for the `tools` array of a request to `provider`.
    ///
    /// `load_skill` takes the names as an enum, unless they are deferred or pass the provider's limits, or
    /// the prompt is [stable](Self::with_stable_prompt).
    #[must_use]
    pub fn tools_json(&self, provider: Provider) -> Vec<Value> {
        let api = provider.row();
        let strict = self.is_strict(api);
        let mut tools = Vec::new();
        for ToolDefinition { name, description, input_schema, .. } in self.definitions(api) {
            let declaration =
                ToolDeclaration { name: &name, description, schema: &input_schema, strict };
            tools.push((api.tool)(&declaration));
        }
        if tools.is_empty() { tools } else { (api.group)(tools) }
    }

    fn is_strict(&self, api: &ProviderRow) -> bool {
        self.options.strict_tools.unwrap_or(api.is_strict_by_default)
    }

    fn definitions(&self, api: &ProviderRow) -> Vec<ToolDefinition> {
        let view = self.prompt_view();
        let schemas = SchemaWriter { view: &view, api, strict: self.is_strict(api) };
        let mut definitions = Vec::new();
        for &tool in Tool::ALL {
            let Some(name) = tool.offered_as(&view, &self.state) else { continue };
            definitions.push(ToolDefinition {
                tool,
                name: name.into(),
                description: tool.spec().description,
                input_schema: schemas.object(tool.spec().parameters),
            });
        }
        definitions
    }
}

/// Writes the JSON Schema of a tool's arguments, for one provider.
struct SchemaWriter<'a> {
    view: &'a View<'a>,
    api: &'a ProviderRow,
    strict: bool,
}

impl SchemaWriter<'_> {
    fn object(&self, parameters: &[Parameter]) -> Value {
        let options = self.view.options;
        let mut properties = Map::new();
        let mut required = Vec::new();
        for parameter in parameters {
            if matches!(parameter, Parameter::SkillArguments) && !options.substitutes {
                continue;
            }
            let name = parameter.fixed_name().unwrap_or(&options.names.parameter);
            if self.requires_all() || !parameter.is_optional() {
                required.push(name);
            }
            properties.insert(name.into(), self.property(parameter));
        }
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    }

    fn property(&self, parameter: &Parameter) -> Value {
        match *parameter {
            Parameter::Skill => text("The skill's name."),
            Parameter::OfferedSkill => self.offered_skill(),
            Parameter::Text { description, .. } => text(description),
            Parameter::Offset { description } => self.optional("integer", description),
            Parameter::SkillArguments => self.optional(
                "string",
                "Arguments for the skill, if it takes any. Quotes group words.",
            ),
            Parameter::ScriptArguments => json!({
                "type": "array",
                "items": {"type": "string"},
                "description": "Its arguments. No shell expands them.",
            }),
        }
    }

    fn offered_skill(&self) -> Value {
        let mut schema = self.property(&Parameter::Skill);
        let names: Vec<_> = self.view.snapshot.offered().map(Skill::name).collect();
        let has_every_name = !self.view.defers() && !self.view.options.has_stable_prompt;
        if has_every_name && (self.api.takes_enum)(&names, self.strict) {
            schema["enum"] = names.into();
        }
        schema
    }

    fn optional(&self, kind: &str, description: &str) -> Value {
        let kind = if self.requires_all() { json!([kind, "null"]) } else { json!(kind) };
        json!({"type": kind, "description": description})
    }

    fn requires_all(&self) -> bool {
        self.strict && self.api.requires_all
    }
}

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}
