//! What a rule is, and what it says.

mod edit;
mod finding;
mod rule;
mod shared_cause;

pub use edit::{Edit, Fix, FixAction, Safety};
pub use finding::{Diagnostic, Location, SharedCause};
pub use rule::{Level, Profile, Rule, find_rule};
pub use shared_cause::merge_shared_causes;
pub use skills_core::severity::Severity;
