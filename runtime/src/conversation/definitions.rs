//! The tools' definitions, in each provider's shape.

use serde_json::{Map, Value, json};

use super::chat::Conversation;
use super::provider::{Api, Declaration, Provider};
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
    /// The tools to offer. Unless [`with_tools`](Self::with_tools) chose them, there is none for files
    /// if no skill has any, and none to list or search if the prompt describes every skill. There
    /// are none at all if no skill is offered or active.
    #[must_use]
    pub fn tools(&self) -> Vec<ToolDefinition> {
        self.definitions(&Api::NEUTRAL)
    }

    /// The items for the `tools` array of a request to `provider`.
    ///
    /// `load_skill` takes the names as an enum, unless they are deferred or pass the provider's limits.
    #[must_use]
    pub fn tools_json(&self, provider: Provider) -> Vec<Value> {
        let api = provider.row();
        let shape = |ToolDefinition { name, description, input_schema, .. }| {
            (api.tool)(&Declaration {
                name: &name,
                description,
                schema: &input_schema,
                strict: self.is_strict(api),
            })
        };
        let tools: Vec<_> = self.definitions(api).into_iter().map(shape).collect();
        if tools.is_empty() { tools } else { (api.group)(tools) }
    }

    fn is_strict(&self, api: &Api) -> bool {
        self.options.strict_tools.unwrap_or(api.is_strict_by_default)
    }

    fn definitions(&self, api: &Api) -> Vec<ToolDefinition> {
        let view = self.view();
        let offered = Tool::ALL.iter().filter(|tool| tool.offered_as(&view, &self.state).is_some());
        let define = |&tool: &Tool| ToolDefinition {
            tool,
            name: view.options.names.of(tool.row().name).into(),
            description: tool.row().description,
            input_schema: schema(tool.row().parameters, &view, api, self.is_strict(api)),
        };
        offered.map(define).collect()
    }
}

fn schema(parameters: &[Parameter], view: &View, api: &Api, strict: bool) -> Value {
    let requires_all = strict && api.requires_all;
    let optional = |kind: &str, description: &str| json!({"type": if requires_all { json!([kind, "null"]) } else { json!(kind) }, "description": description});
    let text = |description: &str| json!({"type": "string", "description": description});
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for parameter in parameters {
        let schema = match *parameter {
            Parameter::Skill => text("The skill's name."),
            Parameter::OfferedSkill => {
                let mut schema = text("The skill's name.");
                let names: Vec<_> = view.snapshot.offered().map(Skill::name).collect();
                if (api.takes_enum)(&names, strict) && !view.defers() {
                    schema["enum"] = names.into();
                }
                schema
            }
            Parameter::Text { description, .. } => text(description),
            Parameter::Offset { description } => optional("integer", description),
            Parameter::SkillArguments if !view.options.takes_arguments() => continue,
            Parameter::SkillArguments => {
                optional("string", "Arguments for the skill, if it takes any. Quotes group words.")
            }
            Parameter::ScriptArguments => json!({
                "type": "array", "items": {"type": "string"}, "description": "Its arguments. No shell expands them.",
            }),
        };
        let name = parameter.fixed_name().unwrap_or(&view.options.names.parameter);
        if requires_all
            || !matches!(parameter, Parameter::Offset { .. } | Parameter::SkillArguments)
        {
            required.push(name);
        }
        properties.insert(name.into(), schema);
    }
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
