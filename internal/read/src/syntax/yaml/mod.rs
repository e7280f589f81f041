//! YAML, with each scalar's type, text and place, and recovery from the usual mistakes.

pub mod escapes;
mod first_pass;
mod intent;
mod node;
pub mod outline;
mod parser;
mod quote;
pub mod recover;
mod scalars;
mod second_pass;

pub use node::YamlNode;
pub use parser::YamlError;
pub(crate) use parser::{parse, parse_record};
pub use quote::requote;
pub use quote::scalar;
