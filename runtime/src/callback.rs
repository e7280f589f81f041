//! Holds a host's closure in a type that is `Clone` and `Debug`.

use std::fmt;
use std::ops::Deref;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// No state is half changed while the closure runs, so its panic leaves the holder usable.
pub(crate) struct Callback<F: ?Sized>(AssertUnwindSafe<Arc<F>>);

impl<F: ?Sized> Callback<F> {
    pub fn new(closure: Arc<F>) -> Self {
        Self(AssertUnwindSafe(closure))
    }
}

impl<F: ?Sized> Deref for Callback<F> {
    type Target = F;

    fn deref(&self) -> &F {
        &self.0.0
    }
}

impl<F: ?Sized> Clone for Callback<F> {
    fn clone(&self) -> Self {
        Self::new(self.0.0.clone())
    }
}

impl<F: ?Sized> fmt::Debug for Callback<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Callback")
    }
}
