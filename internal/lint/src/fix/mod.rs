//! Works out what the fixes would make of each file. It writes nothing.

mod apply;
mod plan;
mod splice;
mod verify;

pub use apply::FileChange;
pub use plan::{FixPlan, withdraw_unworkable};
