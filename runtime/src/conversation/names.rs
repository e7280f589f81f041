//! What the tools are called.

use std::fmt;

use super::reply::quoted;
use super::{ErrorKind, ToolError};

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
}

impl Tool {
    pub(super) const ALL: [Self; 4] = [Self::Load, Self::ReadResource, Self::List, Self::Search];
}

/// The names of the tools, and of the parameter that takes a skill's name.
///
/// ```
/// use skills_runtime::{Tool, ToolNames};
///
/// // As Strands has them.
/// let names = ToolNames::default().with_tool(Tool::Load, "skills")?.with_name_parameter("skill_name")?;
/// assert_eq!(names.tool(Tool::Load), "skills");
/// # Ok::<(), skills_runtime::InvalidToolName>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolNames {
    tools: [String; 4],
    parameter: String,
}

impl Default for ToolNames {
    fn default() -> Self {
        let tools = ["load_skill", "read_skill_resource", "list_skills", "search_skills"];
        Self { tools: tools.map(String::from), parameter: "name".into() }
    }
}

impl ToolNames {
    /// Renames a tool.
    ///
    /// # Errors
    ///
    /// If some provider would refuse the name, or another tool has it.
    pub fn with_tool(mut self, tool: Tool, name: &str) -> Result<Self, InvalidToolName> {
        self.tools[tool as usize] =
            checked(name, self.find(name).is_some_and(|other| other != tool))?;
        Ok(self)
    }

    /// Renames the `name` parameter.
    ///
    /// # Errors
    ///
    /// If some provider would refuse the name, or another parameter has it.
    pub fn with_name_parameter(self, name: &str) -> Result<Self, InvalidToolName> {
        Ok(Self { parameter: checked(name, matches!(name, "path" | "offset"))?, ..self })
    }

    /// What `tool` is called.
    #[must_use]
    pub fn tool(&self, tool: Tool) -> &str {
        &self.tools[tool as usize]
    }

    pub(super) fn parameter(&self) -> &str {
        &self.parameter
    }

    pub(super) fn find(&self, name: &str) -> Option<Tool> {
        Tool::ALL.into_iter().find(|&tool| self.tool(tool) == name)
    }

    pub(super) fn unknown(&self, name: &str) -> ToolError {
        let message = format!(
            "There is no tool {}. The skill tools are {}.",
            quoted(name),
            self.tools.join(", ")
        );
        ToolError::new(ErrorKind::UnknownTool, message)
    }
}

/// Holds a name to what Anthropic, OpenAI and Gemini all accept.
fn checked(name: &str, is_taken: bool) -> Result<String, InvalidToolName> {
    let is_portable = name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    match (is_portable, is_taken) {
        (true, false) => Ok(name.into()),
        (true, true) => Err(InvalidToolName(format!("the name {name:?} is already in use"))),
        (false, _) => Err(InvalidToolName(format!(
            "the name {name:?} must be 1 to 64 ASCII letters, digits, `_` or `-`, \
             and start with a letter or `_`"
        ))),
    }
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
