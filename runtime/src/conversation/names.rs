//! What the tools are called.

use std::fmt;

use super::options::{ConversationOptions, Renames};
use super::tool::Tool;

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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolNames(pub(super) Renames);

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
        if name == tool.usual_name() {
            self.0.tools.remove(&tool);
        } else {
            self.0.tools.insert(tool, name.into());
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
        if Tool::ALL.iter().any(|tool| tool.spec().has_beside_skill_name(name)) {
            return Err(already_in_use(name));
        }
        self.0.parameter = name.into();
        Ok(self)
    }

    /// What `tool` is called.
    #[must_use]
    pub fn tool(&self, tool: Tool) -> &str {
        self.0.of(tool)
    }
}

/// The tool of this conversation that is called `name`.
pub(super) fn find(options: &ConversationOptions, name: &str) -> Option<Tool> {
    Tool::ALL.iter().copied().find(|&tool| options.tool(tool) == Some(name))
}

/// Holds a name to what Anthropic, OpenAI and Gemini all accept.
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
