//! One chat's view of a registry: its prompt section, its tools, and what it has loaded.

mod chat;
mod definitions;
mod disclosure;
mod host;
mod layout;
mod names;
mod options;
mod prompt;
mod provider;
mod reply;
mod state;
mod tools;
mod view;

pub use chat::Conversation;
pub use definitions::ToolDefinition;
pub use disclosure::{Disclosure, InvalidDisclosure};
pub use layout::Layout;
pub use names::{InvalidToolName, ToolNames};
pub use provider::Provider;
pub use reply::{ErrorKind, Output, ToolError};
pub use state::StateError;
pub use tools::Tool;
