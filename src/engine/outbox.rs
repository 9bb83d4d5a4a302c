//! A stream's results, until the host polls them.

use std::collections::VecDeque;

use crate::detect::{Event, Tally, Utterance};
use crate::error::Error;

#[derive(Default)]
pub struct Outbox {
    events: VecDeque<Event>,
    /// The most events that one call of the host has caused since the queue was empty. It had no chance to poll between
    /// those, so they do not count against the limit.
    burst: usize,
    /// The latest such call, and its events so far.
    latest: (u64, usize),
    pub events_dropped: u64,
    pub tally: Tally,
    /// Why the stream has stopped.
    pub failure: Option<Error>,
    /// The inbox's sequence number up to which all results are here.
    pub done: u64,
}

impl Outbox {
    /// Takes `events` of the host's `call`. Past `limit`, early scores go first, and then the oldest. Returns how many went.
    pub fn put(&mut self, events: &mut Vec<Event>, call: u64, limit: usize) -> u64 {
        self.latest = (call, events.len() + if self.latest.0 == call { self.latest.1 } else { 0 });
        self.burst = self.burst.max(self.latest.1);
        self.events.extend(events.drain(..));
        let excess = self.events.len().saturating_sub(limit + self.burst);
        if excess > 0 {
            let mut left = excess;
            self.events.retain(|event| {
                let goes = left > 0 && matches!(event, Event::Utterance(Utterance { is_final: false, .. }));
                left -= usize::from(goes);
                !goes
            });
            self.events.drain(..left);
            self.events_dropped += excess as u64;
        }
        excess as u64
    }

    pub fn take(&mut self) -> Option<Event> {
        let event = self.events.pop_front();
        if self.events.is_empty() {
            self.burst = 0;
        }
        event
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }
}
