//! A stream's results, until the host polls them.

use std::collections::VecDeque;

use crate::detect::{Event, Tally, Utterance};
use crate::error::Error;

#[derive(Default)]
pub struct Outbox {
    events: VecDeque<Event>,
    /// The most events that came at once since the queue was empty. The host has had no chance to poll between those,
    /// so they do not count against the limit.
    burst: usize,
    pub events_dropped: u64,
    pub tally: Tally,
    /// Why the stream has stopped.
    pub failure: Option<Error>,
    /// The inbox's sequence number up to which all results are here.
    pub done: u64,
}

impl Outbox {
    /// Takes `events`. Past `limit`, early scores go first, and then the oldest. Returns how many went.
    pub fn put(&mut self, events: &mut Vec<Event>, limit: usize) -> u64 {
        self.burst = self.burst.max(events.len());
        self.events.extend(events.drain(..));
        let excess = self.events.len().saturating_sub(limit + self.burst.saturating_sub(1));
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
