//! Reads what a model sent as a tool's arguments.

use serde_json::Value;

use crate::conversation::options::ConversationOptions;
use crate::conversation::reply::{ErrorKind, ToolError};

/// The parameter for a skill's own arguments.
pub(super) const ARGUMENTS: &str = "arguments";

pub(crate) struct ToolArguments<'a>(&'a Value);

impl<'a> ToolArguments<'a> {
    /// Gemini leaves out the arguments of a call that has none.
    pub fn new(value: &'a Value) -> Result<Self, ToolError> {
        match value {
            Value::Object(_) | Value::Null => Ok(Self(value)),
            _ => Err(invalid("The arguments must be a JSON object.".into())),
        }
    }

    pub fn text(&self, key: &str) -> Result<&'a str, ToolError> {
        match &self.0[key] {
            Value::String(text) if !text.trim().is_empty() => Ok(text),
            Value::String(_) | Value::Null => {
                Err(invalid(format!("The `{key}` argument is required.")))
            }
            _ => Err(invalid(format!("The `{key}` argument must be a string."))),
        }
    }

    /// The arguments for the skill itself, if any were given. Models also send a number for `"42"`.
    pub fn for_skill(&self, options: &ConversationOptions) -> Result<Option<String>, ToolError> {
        if !options.substitutes {
            return Ok(None);
        }
        match &self.0[ARGUMENTS] {
            Value::Null => Ok(None),
            Value::Number(number) => Ok(Some(number.to_string())),
            Value::String(text) => Ok(Some(text.trim().into())),
            _ => Err(invalid(format!("The `{ARGUMENTS}` argument must be a string."))),
        }
    }

    #[cfg(feature = "scripts")]
    pub fn texts(&self, key: &str) -> Result<Vec<&'a str>, ToolError> {
        let texts = match &self.0[key] {
            Value::Null => Some(Vec::new()),
            value => value.as_array().and_then(|list| list.iter().map(Value::as_str).collect()),
        };
        texts.ok_or_else(|| invalid(format!("The `{key}` argument must be a list of strings.")))
    }

    /// Models also write a number as `"4096"` or `4096.0`.
    pub fn offset(&self) -> Result<usize, ToolError> {
        let offset = match &self.0["offset"] {
            Value::Null => Some(0),
            Value::String(text) => text.trim().parse().ok(),
            value => value.as_f64().and_then(whole_number),
        };
        offset.ok_or_else(|| {
            invalid("The `offset` argument must be a whole number, 0 or more.".into())
        })
    }
}

fn whole_number(number: f64) -> Option<usize> {
    if number >= 0.0 && number.fract() == 0.0 { Some(number as usize) } else { None }
}

pub(crate) fn invalid(message: String) -> ToolError {
    ToolError::new(ErrorKind::InvalidArguments, message)
}
