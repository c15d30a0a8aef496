//! Progress and cancellation.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// How far a long task has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, such as `"sampling"`.
    pub task: &'static str,
    /// Steps finished.
    pub done: usize,
    /// The most steps that the task will take. It may converge sooner.
    pub total: usize,
}

/// Watches long work, and can cancel it. Clones share one cancellation flag.
///
/// Threads are no part of it: work runs on the caller's rayon pool.
///
/// ```
/// let context = patlas::Context::on_progress(|p| eprintln!("{} {}/{}", p.task, p.done, p.total));
/// context.clone().cancel();
/// assert!(context.step("sampling", 1, 200).is_err());
/// ```
#[derive(Clone, Default)]
pub struct Context {
    observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    cancelled: Arc<AtomicBool>,
}

impl Context {
    /// A context that calls `observer` after each step, from any thread.
    pub fn on_progress(observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..Self::default() }
    }

    /// Makes the work return [`Error::Cancelled`] at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Reports a finished step, and fails if the work was cancelled. For use by custom stages too.
    pub fn step(&self, task: &'static str, done: usize, total: usize) -> Result<()> {
        if let Some(observer) = &self.observer {
            observer(Progress { task, done, total });
        }
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// For the inner fits of a larger task: cancels with it, but reports nothing.
    pub(crate) fn silent(&self) -> Self {
        Self { observer: None, cancelled: Arc::clone(&self.cancelled) }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}
