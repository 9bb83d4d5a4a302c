//! What an engine's handle, streams and workers have in common.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::fork::Owner;
use super::lock;
use super::models::Models;
use super::options::{EngineOptions, LogLevel, Logger};
use super::ready::Ready;
use super::schedule::Schedule;
use crate::error::{Error, Result};
use crate::model::Provider;

/// An engine's counters since it was made.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct EngineStats {
    /// Streams that have not been freed.
    pub streams_open: u64,
    /// Streams made.
    pub streams_total: u64,
    /// Streams that a model's failure or an internal fault has stopped.
    pub streams_failed: u64,
    /// The time analysed, gaps included.
    pub duration_s: f64,
    /// The audio dropped under overload.
    pub dropped_s: f64,
    /// Events that were dropped because nobody polled them.
    pub events_dropped: u64,
    /// Inputs that the models have scored.
    pub inferences: u64,
    /// The runs that scored them.
    pub batches: u64,
}

/// The host's logger, for as long as the engine's handle lives.
pub struct Log(RwLock<Option<Logger>>);

impl Log {
    pub fn say(&self, level: LogLevel, message: &str) {
        if let Some(logger) = &*self.0.read().unwrap_or_else(PoisonError::into_inner) {
            logger(level, message);
        }
    }
}

pub struct Shared {
    pub models: Models,
    pub provider: Provider,
    pub workers: usize,
    pub owner: Owner,
    pub log: Arc<Log>,
    pub schedule: Schedule,
    pub ready: Ready,
    stats: Mutex<EngineStats>,
    closed: AtomicBool,
}

impl Shared {
    pub fn new(options: &EngineOptions) -> Result<Self> {
        options.check()?;
        let log = Arc::new(Log(RwLock::new(options.log.clone())));
        let runtime_log = log.clone();
        Ok(Self {
            models: Models::load(options, Arc::new(move |message| runtime_log.say(LogLevel::Warning, message)))?,
            provider: options.provider,
            workers: options.workers,
            owner: Owner::this_process(),
            log,
            schedule: Schedule::default(),
            ready: Ready::default(),
            stats: Mutex::default(),
            closed: AtomicBool::new(false),
        })
    }

    pub fn count<T>(&self, change: impl FnOnce(&mut EngineStats) -> T) -> T {
        change(&mut lock(&self.stats))
    }

    pub fn check_open(&self) -> Result<()> {
        if self.closed.load(Ordering::Acquire) { Err(Error::State("the engine is closed".into())) } else { Ok(()) }
    }

    /// Stops the workers at their next turn. The logger is not called after this returns.
    pub fn close(&self) {
        self.closed.store(true, Ordering::Release);
        self.schedule.close();
        *self.log.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
