//! The model's tools: their names and descriptions. `prompt` writes their schemas, and what each does
//! is in `tools`.

use std::collections::HashMap;
use std::fmt;

use serde_json::Value;

/// The parameter for a skill's own arguments.
pub(super) const ARGUMENTS: &str = "arguments";
/// The parameter for a script's arguments.
pub(super) const ARGS: &str = "args";

/// One of the model's tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tool {
    /// `load_skill {name}`
    Load,
    /// `read_skill_resource {name, path, offset?}`
    ReadResource,
    /// `list_skills {offset?}`
    List,
    /// `search_skills {query}`
    Search,
    /// `run_skill_script {name, path, args}`, in a conversation that has a script runner.
    RunScript,
}

impl Tool {
    pub(super) const ALL: [Self; 5] =
        [Self::Load, Self::ReadResource, Self::List, Self::Search, Self::RunScript];

    /// Its name, unless the host renames it.
    pub(super) fn default_name(self) -> &'static str {
        match self {
            Self::Load => "load_skill",
            Self::ReadResource => "read_skill_resource",
            Self::List => "list_skills",
            Self::Search => "search_skills",
            Self::RunScript => "run_skill_script",
        }
    }
}

/// A tool in no provider's shape, for a framework that has its own type.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolDefinition {
    pub(super) tool: Tool,
    pub(super) name: String,
    pub(super) input_schema: Value,
}

impl ToolDefinition {
    /// Which tool it is, whatever it has been renamed to.
    #[must_use]
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// The name to pass to [`Conversation::call`](crate::Conversation::call).
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the model is told about the tool.
    #[must_use]
    pub fn description(&self) -> &str {
        match self.tool {
            Tool::Load => {
                "Load a skill's instructions. Call it before starting a task that the skill describes."
            }
            Tool::ReadResource => "Read a file that belongs to a skill.",
            Tool::List => "List every skill's name and description.",
            Tool::Search => "Find the skills that suit a task.",
            Tool::RunScript => {
                "Run a script that belongs to a skill, if the user agrees, and get its output. \
                 It gets no input. Give the user's files as absolute paths."
            }
        }
    }

    /// The JSON Schema of its arguments.
    #[must_use]
    pub fn input_schema(&self) -> &Value {
        &self.input_schema
    }
}

/// The names of the tools, and of the parameter that takes a skill's name.
///
/// ```
/// use skills_runtime::{Registry, Tool, ToolNames};
///
/// // As Strands has them.
/// let names = ToolNames::default().with_tool(Tool::Load, "skills")?.with_name_parameter("skill_name")?;
/// let conversation = Registry::new().conversation().with_tool_names(names);
/// # Ok::<(), skills_runtime::InvalidSetting>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolNames {
    tools: HashMap<Tool, String>,
    pub(super) parameter: String,
}

impl Default for ToolNames {
    fn default() -> Self {
        let tools = Tool::ALL.map(|tool| (tool, tool.default_name().into()));
        Self { tools: tools.into(), parameter: "name".into() }
    }
}

impl ToolNames {
    /// Renames a tool.
    ///
    /// # Errors
    ///
    /// If some provider would refuse the name, or another tool has it.
    pub fn with_tool(mut self, tool: Tool, name: &str) -> Result<Self, InvalidSetting> {
        self.tools.remove(&tool);
        check_name(name, self.tools.values().any(|other| other == name))?;
        self.tools.insert(tool, name.into());
        Ok(self)
    }

    /// Renames the `name` parameter.
    ///
    /// # Errors
    ///
    /// If some provider would refuse the name, or another parameter has it.
    pub fn with_name_parameter(mut self, name: &str) -> Result<Self, InvalidSetting> {
        check_name(name, ["path", "offset", ARGUMENTS, ARGS].contains(&name))?;
        self.parameter = name.into();
        Ok(self)
    }

    /// What `tool` is called.
    pub(super) fn tool(&self, tool: Tool) -> &str {
        &self.tools[&tool]
    }
}

/// Refuses a name unless it is free, and Anthropic, OpenAI and Gemini all accept it.
fn check_name(name: &str, is_taken: bool) -> Result<(), InvalidSetting> {
    let is_portable = name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if !is_portable {
        return Err(InvalidSetting(format!(
            "the name {name:?} must be 1 to 64 ASCII letters, digits, `_` or `-`, \
             and start with a letter or `_`"
        )));
    }
    if is_taken {
        return Err(InvalidSetting(format!("the name {name:?} is already in use")));
    }
    Ok(())
}

/// A name that a tool or a parameter cannot have, or text that is no [`Disclosure`](crate::Disclosure).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidSetting(pub(super) String);

impl fmt::Display for InvalidSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InvalidSetting {}
