//! A stream's state, which its handle and the workers share. The three parts have a lock each, so that neither a push
//! nor a poll waits for analysis.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};

use super::inbox::{Batch, Inbox};
use super::lock;
use super::options::{LogLevel, StreamOptions};
use super::outbox::Outbox;
use super::ready::Ticket;
use super::shared::Shared;
use crate::detect::{Detector, Event, Setup, Tally};
use crate::error::{Error, Result};

pub struct Work {
    pub detector: Detector,
    pub spare: Batch,
}

pub struct Core {
    pub options: StreamOptions,
    pub inbox: Mutex<Inbox>,
    pub work: Mutex<Work>,
    pub outbox: Mutex<(Outbox, Ticket)>,
    /// Signalled with the outbox locked, after each turn of a worker, if a host waits for that.
    pub progress: Condvar,
    pub awaited: AtomicBool,
    /// Failed or freed: no more work is done.
    stopped: AtomicBool,
}

impl Core {
    pub fn new(shared: &Shared, options: StreamOptions) -> Self {
        let models = &shared.models;
        let detector = Detector::new(Setup {
            rate_hz: options.rate_hz,
            anger: models.anger.clone().filter(|_| options.anger),
            second_opinion: models.second_opinion.clone().filter(|_| options.anger),
            emphasis: models.emphasis.clone().filter(|_| options.emphasis),
            word_history_s: options.words.then_some(options.word_history_s),
            endpointing: options.endpointing,
            early_scores: options.early_scores,
            sensitivity: options.sensitivity,
        });
        Self {
            inbox: Mutex::new(Inbox::new(options.rate_hz)),
            work: Mutex::new(Work { detector, spare: Batch::default() }),
            outbox: Mutex::default(),
            progress: Condvar::new(),
            awaited: AtomicBool::new(false),
            stopped: AtomicBool::new(false),
            options,
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Acquire)
    }

    pub fn check_running(&self) -> Result<()> {
        if self.is_stopped() { lock(&self.outbox).0.failure.clone().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Hands results to the host. `done` is the inbox's sequence number, once all up to it is answered.
    pub fn publish(&self, shared: &Shared, tally: Tally, events: &mut Vec<Event>, call: u64, done: Option<u64>) {
        let mut guard = lock(&self.outbox);
        let (outbox, ticket) = &mut *guard;
        if !events.is_empty() && !self.is_stopped() {
            shared.ready.add(ticket, self.options.tag);
        }
        let events_dropped = outbox.put(events, call, self.options.max_events);
        let before = std::mem::replace(&mut outbox.tally, tally);
        outbox.done = done.unwrap_or(outbox.done);
        shared.count(|stats| {
            stats.duration_s += tally.duration_s - before.duration_s;
            stats.dropped_s += tally.dropped_s - before.dropped_s;
            stats.events_dropped += events_dropped;
        });
        if self.awaited.swap(false, Ordering::Relaxed) {
            self.progress.notify_all();
        }
        drop(guard);
        if before.dropped_s == 0.0 && tally.dropped_s > 0.0 {
            let tag = self.options.tag;
            shared.log.say(LogLevel::Warning, &format!("stream {tag} has lost audio because the workers are behind"));
        }
    }

    /// Stops this stream alone.
    pub fn fail(&self, shared: &Shared, cause: Error) {
        shared.log.say(LogLevel::Error, &format!("stream {} has stopped: {cause}", self.options.tag));
        shared.count(|stats| stats.streams_failed += 1);
        let (outbox, ticket) = &mut *lock(&self.outbox);
        outbox.failure = Some(cause);
        if !self.stopped.swap(true, Ordering::AcqRel) {
            shared.ready.add(ticket, self.options.tag);
        }
        self.progress.notify_all();
    }

    /// The handle is gone.
    pub fn abandon(&self, shared: &Shared) {
        let (_, ticket) = &mut *lock(&self.outbox);
        self.stopped.store(true, Ordering::Release);
        shared.ready.remove(ticket);
    }
}
