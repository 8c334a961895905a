//! Work that would hold up the window, done on another thread.

use std::thread::{self, JoinHandle};

use crate::Result;

/// At most one piece of work, whose result is asked for each frame.
pub struct Job<T>(Option<JoinHandle<Result<T>>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`, and abandons any that is under way.
    pub fn start(&mut self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result {
        let thread = thread::Builder::new().spawn(work).map_err(|error| {
            format!("cannot start a thread: {error}; raise the limit on processes")
        })?;
        self.0 = Some(thread);
        Ok(())
    }

    /// Whether there is a result still to be taken.
    pub fn is_pending(&self) -> bool {
        self.0.is_some()
    }

    /// Lets the work run to its end unheard.
    pub fn abandon(&mut self) {
        self.0 = None;
    }

    /// The result, once, when it is ready.
    pub fn take(&mut self) -> Result<Option<T>> {
        let Some(thread) = self.0.take_if(|thread| thread.is_finished()) else {
            return Ok(None);
        };
        let crashed = |_| "a thread crashed; its message is on stderr, and is a bug to report";
        thread.join().map_err(crashed)?.map(Some)
    }
}
