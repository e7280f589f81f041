//! The tools' definitions, in each provider's shape.

use serde_json::{Map, Value, json};

use super::chat::Conversation;
use super::provider::{Api, Provider};
use super::tools::Tool;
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
    /// The tools to offer. There are none if no skill is offered or active.
    #[must_use]
    pub fn tools(&self) -> Vec<ToolDefinition> {
        self.definitions(&Api::NEUTRAL)
    }

    /// The items for the `tools` array of a request to `provider`, valid in its strict mode.
    ///
    /// `load_skill` takes the names as an enum, unless they are deferred or pass the provider's limits.
    #[must_use]
    pub fn tools_json(&self, provider: Provider) -> Vec<Value> {
        let api = provider.row();
        let shape =
            |tool: ToolDefinition| (api.tool)(&tool.name, tool.description, &tool.input_schema);
        let tools: Vec<_> = self.definitions(api).into_iter().map(shape).collect();
        if tools.is_empty() { tools } else { (api.group)(tools) }
    }

    fn definitions(&self, api: &Api) -> Vec<ToolDefinition> {
        let view = self.view();
        let offered = Tool::ALL.iter().filter(|tool| (tool.row().is_offered)(&view, &self.state));
        let define = |&tool: &Tool| ToolDefinition {
            tool,
            name: view.options.names.of(tool.row().name).into(),
            description: tool.row().description,
            input_schema: schema(tool.row().parameters, &view, api),
        };
        offered.map(define).collect()
    }
}

fn schema(parameters: &[Parameter], view: &View, api: &Api) -> Value {
    let text = |description: &str| json!({"type": "string", "description": description});
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for parameter in parameters {
        let schema = match *parameter {
            Parameter::Skill => text("The skill's name."),
            Parameter::OfferedSkill => {
                let mut schema = text("The skill's name.");
                let names: Vec<_> = view.snapshot.offered().map(Skill::name).collect();
                if (api.takes_enum)(&names) && !view.defers() {
                    schema["enum"] = names.into();
                }
                schema
            }
            Parameter::Text { description, .. } => text(description),
            Parameter::Offset { description } => {
                let kind =
                    if api.requires_all { json!(["integer", "null"]) } else { json!("integer") };
                json!({"type": kind, "description": description})
            }
        };
        let name = parameter.fixed_name().unwrap_or(&view.options.names.parameter);
        if api.requires_all || !matches!(parameter, Parameter::Offset { .. }) {
            required.push(name);
        }
        properties.insert(name.into(), schema);
    }
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
