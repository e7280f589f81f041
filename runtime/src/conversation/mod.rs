//! One chat's view of a registry: its prompt section, its tools, and what it has loaded.

mod chat;
mod host;
mod next_step;
mod options;
mod permissions;
mod prompt;
mod provider;
mod reply;
mod state;
mod substitution;
mod tool;
mod tools;
mod view;

pub use chat::Conversation;
pub use options::{Disclosure, Layout};
pub use permissions::MissingTool;
pub use provider::Provider;
pub use reply::{ErrorKind, Image, Output, ToolError};
pub use state::StateError;
pub use tool::{InvalidSetting, Tool, ToolDefinition, ToolNames};
