//! The handle of one speaker's stream.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use super::batch::take_turn;
use super::core::Core;
use super::inbox::{Command, Inbox};
use super::lock;
use super::options::{Overload, StreamOptions};
use super::shared::Shared;
use crate::Samples;
use crate::detect::{Event, Tally};
use crate::dsp::samples::check_rate;
use crate::error::{Error, Result};

/// A push that may take its time is queued in parts of this many samples, so its memory does not grow with it.
const PART_SAMPLES: usize = 1 << 15;
/// The longest push that is queued whole, and the longest reference.
const MAX_QUEUED_PUSH_S: usize = 600;
/// Over two months at the highest rate. A longer gap is a negative number.
const MAX_GAP_SAMPLES: u64 = 1 << 40;
/// Days of speech.
const MAX_WAITING_WORDS: u64 = 1_000_000;
/// How soon a waiting host notices that the engine has closed.
const CLOSE_CHECK: Duration = Duration::from_millis(100);

/// A stream's results and losses so far.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct StreamStats {
    /// The results.
    pub tally: Tally,
    /// Events that were dropped because nobody polled them.
    pub events_dropped: u64,
    /// The audio that waits for a worker.
    pub queued_s: f64,
}

/// One speaker. Push audio, poll events. It may be used from several threads at once.
pub struct Stream {
    shared: Arc<Shared>,
    core: Arc<Core>,
}

impl Stream {
    pub(super) fn new(shared: &Arc<Shared>, options: StreamOptions) -> Result<Self> {
        shared.owner.check()?;
        options.check()?;
        let core = Arc::new(Core::new(shared, options));
        shared.count(|stats| {
            (stats.streams_open, stats.streams_total) = (stats.streams_open + 1, stats.streams_total + 1)
        });
        Ok(Self { shared: shared.clone(), core })
    }

    /// Gives the next audio. After [`Error::Audio`] none of it was taken. After [`Error::Overloaded`] it was dropped,
    /// but its time has passed.
    pub fn push(&self, samples: Samples<'_>) -> Result<()> {
        samples.check()?;
        if samples.is_empty() {
            return self.give(|_, _| Ok(()));
        }
        let size = if self.never_waits() { samples.len() } else { PART_SAMPLES };
        samples.chunks(size).enumerate().try_for_each(|(number, part)| {
            self.give_time(part.len() as u64, |inbox, full| {
                check_length(part, inbox.rate_hz)?;
                if full {
                    inbox.put(Command::Dropped(part.len() as u64));
                    return Err(Error::Overloaded);
                }
                inbox.calls += u64::from(number == 0);
                inbox.put_audio(part);
                Ok(())
            })
        })
    }

    /// Says that the time of so many `samples` has passed with no audio.
    pub fn push_gap(&self, samples: u64) -> Result<()> {
        if samples > MAX_GAP_SAMPLES {
            return Err(Error::Argument(format!("a gap of {samples} samples is too long; is it negative?")));
        }
        self.give_time(samples, |inbox, _| {
            inbox.put(Command::Gap(samples));
            Ok(())
        })
    }

    /// Gives what the far end says from this moment on, so that its echo is not taken for the speaker. Only its level
    /// is used. Push it before the speaker's audio of the same time.
    pub fn push_reference(&self, samples: Samples<'_>, rate_hz: u32) -> Result<()> {
        check_rate(rate_hz)?;
        check_length(samples, rate_hz)?;
        samples.check()?;
        self.give(|inbox, full| {
            // A full queue drops the audio that this would be compared with.
            if !full {
                inbox.put_reference(samples, rate_hz);
            }
            Ok(())
        })
    }

    /// Changes the rate of the audio that follows.
    pub fn set_rate(&self, rate_hz: u32) -> Result<()> {
        check_rate(rate_hz)?;
        self.give(|inbox, _| {
            if inbox.rate_hz != rate_hz {
                put_rare(inbox, Command::Rate(rate_hz))?;
                inbox.rate_hz = rate_hz;
            }
            Ok(())
        })
    }

    /// Gives the times of the next words, before or after their audio. Each gets one emphasis event, in order. One
    /// that has no time (NaN), overlaps, is out of order or lies outside the history gets no score.
    pub fn add_words(&self, words_s: &[Range<f64>]) -> Result<()> {
        self.shared.owner.check()?;
        let options = &self.core.options;
        if !options.words || !options.emphasis || self.shared.models.emphasis.is_none() {
            return Err(Error::State("words need a stream with the words option and the emphasis detector on".into()));
        }
        let answered = lock(&self.core.outbox).0.tally.words;
        self.give(|inbox, _| {
            let total = inbox.words + words_s.len() as u64;
            if total - answered > MAX_WAITING_WORDS {
                return Err(Error::Limit(format!("at most {MAX_WAITING_WORDS} words may wait for their audio")));
            }
            put_rare(inbox, Command::Words(words_s.to_vec())).map(|()| inbox.words = total)
        })
    }

    /// Ends the open utterance here.
    pub fn end_utterance(&self) -> Result<()> {
        self.give(|inbox, _| put_rare(inbox, Command::EndUtterance))
    }

    /// Ends the stream. Its last event is [`Event::End`]; with workers that comes later, see [`Self::drain`].
    pub fn finish(&self) -> Result<()> {
        self.give(|inbox, _| {
            inbox.put(Command::Finish);
            inbox.finished = true;
            Ok(())
        })
    }

    /// Waits until the workers have done all that was given so far. Returns false if `timeout` passes first.
    pub fn drain(&self, timeout: Option<Duration>) -> Result<bool> {
        self.shared.owner.check()?;
        let (began, mut inbox) = (Instant::now(), lock(&self.core.inbox));
        let sequence = inbox.sequence;
        if self.shared.workers > 0 {
            inbox.urgent = true;
            self.shared.schedule.offer(&self.core, &mut inbox, true);
        }
        drop(inbox);
        let mut outbox = lock(&self.core.outbox);
        loop {
            outbox.0.failure.clone().map_or(Ok(()), Err)?;
            let left = timeout.map_or(Duration::MAX, |timeout| timeout.saturating_sub(began.elapsed()));
            if outbox.0.done >= sequence || left.is_zero() {
                return Ok(outbox.0.done >= sequence);
            }
            self.shared.check_open()?;
            self.core.awaited.store(true, Ordering::Relaxed);
            let woken = self.core.progress.wait_timeout(outbox, left.min(CLOSE_CHECK));
            outbox = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Takes the next event, and never waits. A stream that has failed gives its events, and then the cause.
    pub fn poll(&self) -> Result<Option<Event>> {
        self.shared.owner.check()?;
        let (outbox, ticket) = &mut *lock(&self.core.outbox);
        let event = outbox.take();
        if outbox.is_empty() && (outbox.failure.is_none() || event.is_none()) {
            self.shared.ready.remove(ticket);
        }
        event.map_or_else(|| outbox.failure.clone().map_or(Ok(None), Err), |event| Ok(Some(event)))
    }

    /// The results so far. They include events that have not been polled.
    pub fn stats(&self) -> Result<StreamStats> {
        self.shared.owner.check()?;
        let queued_s = lock(&self.core.inbox).queued_s;
        let (outbox, _) = &*lock(&self.core.outbox);
        Ok(StreamStats { tally: outbox.tally, events_dropped: outbox.events_dropped, queued_s })
    }

    fn never_waits(&self) -> bool {
        self.shared.workers > 0 && self.core.options.overload == Overload::Drop
    }

    fn give_time(&self, samples: u64, put: impl FnOnce(&mut Inbox, bool) -> Result<()>) -> Result<()> {
        self.give(|inbox, full| {
            if self.shared.workers > 0 {
                self.shared.schedule.watch(&self.core, inbox, samples);
            }
            put(inbox, full)
        })
    }

    /// Lets `put` add to the inbox, telling it whether the queue is full, and sees to it that the work gets done.
    fn give(&self, put: impl FnOnce(&mut Inbox, bool) -> Result<()>) -> Result<()> {
        let (shared, core) = (&self.shared, &self.core);
        shared.owner.check()?;
        shared.check_open()?;
        core.check_running()?;
        let is_full = |inbox: &Inbox| inbox.is_crowded() || inbox.queued_s * 1000.0 >= f64::from(core.options.queue_ms);
        let mut inbox = lock(&core.inbox);
        while is_full(&inbox) && !self.never_waits() {
            drop(inbox);
            self.drain(None)?;
            inbox = lock(&core.inbox);
        }
        if inbox.finished {
            return Err(Error::State("the stream is finished".into()));
        }
        let full = is_full(&inbox);
        let result = put(&mut inbox, full);
        if shared.workers > 0 {
            shared.schedule.offer(core, &mut inbox, false);
            return result;
        }
        drop(inbox);
        take_turn(shared, std::slice::from_ref(core));
        result.and_then(|()| core.check_running())
    }
}

fn check_length(samples: Samples<'_>, rate_hz: u32) -> Result<()> {
    if samples.len() <= MAX_QUEUED_PUSH_S * rate_hz as usize {
        return Ok(());
    }
    Err(Error::Limit(format!("one push may queue at most {MAX_QUEUED_PUSH_S} seconds; push it in parts")))
}

/// These take no queue time, so only their number is bounded.
fn put_rare(inbox: &mut Inbox, command: Command) -> Result<()> {
    if inbox.is_crowded() {
        return Err(Error::Overloaded);
    }
    inbox.put(command);
    Ok(())
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.shared.owner.check().is_err() {
            // Its locks may be held by threads that this process does not have.
            return std::mem::forget((self.shared.clone(), self.core.clone()));
        }
        self.core.abandon(&self.shared);
        self.shared.count(|stats| stats.streams_open -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, EngineOptions, ModelSource};

    #[test]
    fn a_panic_inside_a_worker_fails_only_its_stream() {
        let options =
            EngineOptions { workers: 1, anger: ModelSource::Off, emphasis: ModelSource::Off, ..<_>::default() };
        let engine = Engine::new(options).unwrap();
        let [doomed, other] = [1, 2].map(|tag| engine.stream(StreamOptions { tag, ..<_>::default() }).unwrap());
        other.push(Samples::I16(&[0; 8000])).unwrap();
        doomed.give(|inbox, _| put_rare(inbox, Command::Panic)).unwrap();
        other.finish().unwrap();

        let cause = Err(Error::Internal("forced by a test".into()));
        assert_eq!(doomed.drain(None), cause.clone().map(|()| true));
        assert_eq!(doomed.push(Samples::I16(&[0])), cause);
        assert_eq!((other.drain(None), other.poll()), (Ok(true), Ok(Some(Event::End { time_s: 1.0 }))));
        assert_eq!(engine.stats().unwrap().streams_failed, 1);
    }
}
