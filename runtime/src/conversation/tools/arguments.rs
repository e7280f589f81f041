//! Reads what a model sent as a tool's arguments.

use serde_json::Value;

use crate::conversation::reply::{ErrorKind, ToolError};

pub(crate) struct Arguments<'a>(&'a Value);

impl<'a> Arguments<'a> {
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

    /// Models also write a number as `"4096"` or `4096.0`.
    pub fn offset(&self) -> Result<usize, ToolError> {
        let offset = match &self.0["offset"] {
            Value::Null => Some(0),
            Value::String(text) => text.trim().parse().ok(),
            value => value
                .as_f64()
                .filter(|number| *number >= 0.0 && number.fract() == 0.0)
                .map(|number| number as usize),
        };
        offset.ok_or_else(|| {
            invalid("The `offset` argument must be a whole number, 0 or more.".into())
        })
    }
}

pub(crate) fn invalid(message: String) -> ToolError {
    ToolError::new(ErrorKind::InvalidArguments, message)
}
