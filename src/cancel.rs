//! Stopping long work from outside it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A request to stop, shared by its clones. Any thread, or a progress callback, may make it.
///
/// ```
/// use xval::Cancel;
/// use xval::stats::simulate::{Error, Options};
///
/// let cancel = Cancel::default();
/// let endless = Options { subjects: 1_000_000_000_000, ..Options::default() };
/// let outcome = endless.run_cancellable(&cancel, |_subjects| cancel.cancel());
/// assert!(matches!(outcome, Err(Error::Cancelled(_))));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

/// The work was stopped before it had a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Cancel {
    /// Asks the work to stop soon.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Fails once [`cancel`](Self::cancel) has been called.
    pub fn check(&self) -> Result<(), Cancelled> {
        match self.0.load(Ordering::Relaxed) {
            true => Err(Cancelled),
            false => Ok(()),
        }
    }
}
