//! The sets of traits that released types have.

use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// What every type of the runtime has.
pub trait Common: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Common for T {}

/// What an enum without data has.
pub trait Choice: Common + Copy + Eq + Hash {}
impl<T: Common + Copy + Eq + Hash> Choice for T {}
