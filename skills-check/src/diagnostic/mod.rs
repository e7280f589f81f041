//! What a rule is, and what it says.

mod edit;
mod finding;
mod rule;

pub use edit::{Change, Edit, Fix, Safety};
pub use finding::{Diagnostic, Location, Severity};
pub use rule::{Level, Profile, Rule, find_rule};
