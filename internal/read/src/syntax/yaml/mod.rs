//! YAML, with each scalar's type, text and place, and recovery from the usual mistakes.

mod escapes;
mod node;
mod outline;
mod parser;
mod recover;

pub(crate) use escapes::has_surrogates;
pub use node::YamlNode;
pub(crate) use outline::{Leaf, leaves};
pub(crate) use parser::{YamlError, parse, parse_record};
pub(crate) use recover::{Repair, original_span, recover};
pub use recover::{requote, scalar};
