//! One chat's view of a registry: its prompt section, its tools, and what it has loaded.

mod answer;
mod chat;
mod definitions;
mod disclosure;
mod host;
mod host_tools;
mod image;
mod layout;
mod names;
mod next_step;
mod options;
mod permissions;
mod prompt;
mod provider;
mod reply;
mod settings;
mod stable;
mod state;
mod substitution;
mod tool;
mod tools;
mod view;
mod words;

pub use chat::Conversation;
pub use definitions::ToolDefinition;
pub use disclosure::{Disclosure, InvalidDisclosure};
pub use image::Image;
pub use layout::Layout;
pub use names::{InvalidToolName, ToolNames};
pub use permissions::MissingTool;
pub use provider::Provider;
pub use reply::{ErrorKind, Output, ToolError};
pub use state::StateError;
pub use tool::Tool;
