//! The model's tools: their names, descriptions and parameters. What each does is in `tools`.

use std::collections::HashMap;
use std::fmt;

use serde_json::Value;

use crate::table::table;

/// The parameter for a skill's own arguments.
pub(super) const ARGUMENTS: &str = "arguments";
/// The parameter for a script's arguments.
pub(super) const ARGS: &str = "args";

table! {
    /// One of the model's tools.
    pub enum Tool: ToolRow {
        /// `load_skill {name}`
        Load => ToolRow {
            name: "load_skill",
            description: "Load a skill's instructions. Call it before starting a task that the skill describes.",
            parameters: &[Parameter::OfferedSkill, Parameter::SkillArguments],
        },
        /// `read_skill_resource {name, path, offset?}`
        ReadResource => ToolRow {
            name: "read_skill_resource",
            description: "Read a file that belongs to a skill.",
            parameters: &[
                Parameter::Skill,
                Parameter::Text { name: "path", description: "The file's path as the skill gives it." },
                Parameter::Offset { description: "The byte to go on from, as an earlier result gave it." },
                // A server that keeps no state needs them again for the rest of a long body.
                Parameter::SkillArguments,
            ],
        },
        /// `list_skills {offset?}`
        List => ToolRow {
            name: "list_skills",
            description: "List every skill's name and description.",
            parameters: &[Parameter::Offset { description: "The entry to go on from, as an earlier result gave it." }],
        },
        /// `search_skills {query}`
        Search => ToolRow {
            name: "search_skills",
            description: "Find the skills that suit a task.",
            parameters: &[Parameter::Text {
                name: "query",
                description: "Keywords for the task, in the language that the skills are written in.",
            }],
        },
        /// `run_skill_script {name, path, args}`, in a conversation that has a script runner.
        RunScript => ToolRow {
            name: "run_skill_script",
            description: "Run a script that belongs to a skill, if the user agrees, and get its output. \
                          It gets no input. Give the user's files as absolute paths.",
            parameters: &[
                Parameter::Skill,
                Parameter::Text { name: "path", description: "The script's path as the skill gives it." },
                Parameter::ScriptArguments,
            ],
        },
    }
}

/// One row of the table of tools.
pub(crate) struct ToolRow {
    /// Its name, unless the host renames it.
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
}

pub(crate) enum Parameter {
    /// A skill's name.
    Skill,
    /// The same, given as an enum where that is possible.
    OfferedSkill,
    Text {
        name: &'static str,
        description: &'static str,
    },
    /// What the user would type after the skill's name. It is there only with substitution.
    SkillArguments,
    /// The arguments of a script.
    ScriptArguments,
    /// An optional place to go on from.
    Offset {
        description: &'static str,
    },
}

impl Parameter {
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Offset { .. } | Self::SkillArguments)
    }

    /// Its name, unless it is the one that the host can rename.
    pub fn fixed_name(&self) -> Option<&'static str> {
        match self {
            Self::Skill | Self::OfferedSkill => None,
            Self::Text { name, .. } => Some(name),
            Self::Offset { .. } => Some("offset"),
            Self::SkillArguments => Some(ARGUMENTS),
            Self::ScriptArguments => Some(ARGS),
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
        self.tool.row().description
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
/// assert!(conversation.handles("skills"));
/// # Ok::<(), skills_runtime::InvalidToolName>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolNames {
    /// The host's name for each tool that it renamed.
    tools: HashMap<Tool, String>,
    pub(super) parameter: String,
}

impl Default for ToolNames {
    fn default() -> Self {
        Self { tools: HashMap::new(), parameter: "name".into() }
    }
}

impl ToolNames {
    /// Renames a tool.
    ///
    /// # Errors
    ///
    /// If some provider would refuse the name, or another tool has it.
    pub fn with_tool(mut self, tool: Tool, name: &str) -> Result<Self, InvalidToolName> {
        check_portable(name)?;
        if Tool::ALL.iter().any(|&other| other != tool && self.tool(other) == name) {
            return Err(already_in_use(name));
        }
        if name == tool.row().name {
            self.tools.remove(&tool);
        } else {
            self.tools.insert(tool, name.into());
        }
        Ok(self)
    }

    /// Renames the `name` parameter.
    ///
    /// # Errors
    ///
    /// If some provider would refuse the name, or another parameter has it.
    pub fn with_name_parameter(mut self, name: &str) -> Result<Self, InvalidToolName> {
        check_portable(name)?;
        for tool in Tool::ALL {
            let names: Vec<_> = tool.row().parameters.iter().map(Parameter::fixed_name).collect();
            let takes_skill_name = names.contains(&None);
            if takes_skill_name && names.contains(&Some(name)) {
                return Err(already_in_use(name));
            }
        }
        self.parameter = name.into();
        Ok(self)
    }

    /// What `tool` is called.
    pub(super) fn tool(&self, tool: Tool) -> &str {
        self.tools.get(&tool).map_or(tool.row().name, String::as_str)
    }
}

/// Refuses a name unless Anthropic, OpenAI and Gemini all accept it.
fn check_portable(name: &str) -> Result<(), InvalidToolName> {
    let is_portable = name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if !is_portable {
        return Err(InvalidToolName(format!(
            "the name {name:?} must be 1 to 64 ASCII letters, digits, `_` or `-`, \
             and start with a letter or `_`"
        )));
    }
    Ok(())
}

fn already_in_use(name: &str) -> InvalidToolName {
    InvalidToolName(format!("the name {name:?} is already in use"))
}

/// A name that a tool or a parameter cannot have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidToolName(String);

impl fmt::Display for InvalidToolName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InvalidToolName {}
