//! How the work on many skills is shared out.

/// Does one job for each skill. The command brings threads and a progress bar this way.
pub trait Workers {
    /// The results of `work`, in the order of `items`.
    fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T>;
}

/// Works on the calling thread.
pub struct InOrder;

impl Workers for InOrder {
    fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
        items.iter().map(work).collect()
    }
}
