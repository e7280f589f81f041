//! The skills in the binary.

/// The macro adds a variant for each skill, so code that names a deleted skill does not compile.
#[skills_runtime::skills("skills")]
pub enum Builtin {}
