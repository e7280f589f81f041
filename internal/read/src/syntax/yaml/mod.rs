//! YAML, with each scalar's type, text and place, and recovery from the usual mistakes.

pub(crate) mod escapes;
mod first_pass;
mod intent;
mod node;
pub(crate) mod outline;
mod parser;
mod quote;
pub(crate) mod recover;
mod scalars;
mod second_pass;

pub(crate) use node::YamlNode;
pub(crate) use parser::{YamlError, parse, parse_record};
pub(crate) use quote::requote;
pub use quote::scalar;
