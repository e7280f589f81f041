//! Follows the paths and the names that lead from one skill to others.

pub(super) mod attach;
pub(super) mod correction;
pub(super) mod linker;
pub(super) mod outline;
pub(super) mod skill_names;
