//! Engines and streams: queues, workers and batching. These are the library's only threads.

mod batch;
mod core;
mod fork;
mod handle;
mod inbox;
mod models;
mod options;
mod outbox;
mod ready;
mod rows;
mod schedule;
mod shared;
mod stream;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use handle::{Engine, EngineInfo};
pub use options::{EngineOptions, LogLevel, Logger, ModelSource, Overload, StreamOptions};
pub use shared::EngineStats;
pub use stream::{Stream, StreamStats};

/// Panics are caught and recorded where they happen, so a poisoned lock holds nothing worse than a failed stream.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
