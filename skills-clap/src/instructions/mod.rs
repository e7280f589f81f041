//! The block that `--agents-md` keeps in an agent's file of instructions. Without it, agents often
//! leave an installed skill unread.

mod block;
mod files;
mod sync;

pub(crate) use sync::{FileResults, InstructionFiles};
