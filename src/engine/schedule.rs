//! The workers' queue of streams, and their loop. While audio flows one idle worker looks in every few milliseconds,
//! so a push needs no system call to wake it. When none flows, all sleep.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::batch::take_turn;
use super::core::Core;
use super::inbox::{Command, Inbox};
use super::lock;
use super::options::Overload;
use super::shared::Shared;

/// A stream queues for a worker once it has this much audio: three usual packets, less a rounding error.
pub const WORTH_A_TURN_S: f64 = 0.0599;
const NAP: Duration = Duration::from_millis(4);
/// How often the streams are searched for those whose audio has stopped.
const SWEEP: Duration = Duration::from_millis(40);
/// After this long with no input, a stream's last bit of audio is analysed without waiting for more.
const LULL: Duration = Duration::from_millis(60);

/// A longer push is no sign of how often a live host pushes.
const LONGEST_BLOCK_S: f64 = 5.0;

#[derive(Default)]
struct State {
    queue: VecDeque<Arc<Core>>,
    /// The streams that have had input lately.
    watched: Vec<Weak<Core>>,
    swept: Option<Instant>,
    /// A worker is napping, and will look in by itself.
    attended: bool,
    asleep: usize,
    closed: bool,
}

#[derive(Default)]
pub struct Schedule {
    state: Mutex<State>,
    wake: Condvar,
}

impl Schedule {
    /// Queues `core` if its inbox calls for a turn. When a host waits for that turn, it is worth a wake-up.
    pub fn offer(&self, core: &Arc<Core>, inbox: &mut Inbox, awaited: bool) {
        if inbox.scheduled.is_none() && (inbox.urgent || inbox.queued_s >= WORTH_A_TURN_S) {
            inbox.scheduled = Some(Instant::now());
            self.change(awaited, |state| state.queue.push_back(core.clone()));
        } else if awaited {
            self.wake.notify_one();
        }
    }

    /// Notes that `core` has just had so many `samples` of audio or gap.
    pub fn watch(&self, core: &Arc<Core>, inbox: &mut Inbox, samples: u64) {
        inbox.last_input_s = (samples as f64 / f64::from(inbox.rate_hz)).min(LONGEST_BLOCK_S);
        if inbox.last_input.replace(Instant::now()).is_none() {
            self.change(false, |state| state.watched.push(Arc::downgrade(core)));
        }
    }

    fn change(&self, awaited: bool, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        if state.closed {
            return;
        }
        change(&mut state);
        let wake = awaited || (state.asleep > 0 && !state.attended);
        drop(state);
        if wake {
            self.wake.notify_one();
        }
    }

    pub fn close(&self) {
        let mut state = lock(&self.state);
        state.closed = true;
        state.queue.clear();
        self.wake.notify_all();
    }

    /// A worker's life.
    pub fn work(&self, shared: &Shared) {
        // Enough streams to fill a batch, few enough that the first does not wait long for the last.
        let most = 8 * shared.provider.max_batch();
        let mut cores = Vec::new();
        while self.next(shared.workers, most, &mut cores) {
            take_turn(shared, &cores);
            for core in cores.drain(..).filter(|core| !core.is_stopped()) {
                let mut inbox = lock(&core.inbox);
                inbox.scheduled = None;
                self.offer(&core, &mut inbox, false);
            }
        }
    }

    /// Waits for this worker's share of the queue. Returns false when the engine closes.
    fn next(&self, workers: usize, most: usize, cores: &mut Vec<Arc<Core>>) -> bool {
        let mut state = lock(&self.state);
        while !state.closed {
            if !state.watched.is_empty() && state.swept.is_none_or(|swept| swept.elapsed() >= SWEEP) {
                state.swept = Some(Instant::now());
                let mut watched = std::mem::take(&mut state.watched);
                drop(state);
                watched.retain(|core| core.upgrade().is_some_and(|core| self.keep_watching(&core)));
                state = lock(&self.state);
                state.watched.append(&mut watched);
            } else if !state.queue.is_empty() {
                let share = state.queue.len().div_ceil(workers).min(most);
                cores.extend(state.queue.drain(..share));
                if state.asleep > 0 && !state.attended {
                    self.wake.notify_one();
                }
                return true;
            } else if !state.watched.is_empty() && !state.attended {
                state.attended = true;
                state = self.wake.wait_timeout(state, NAP).unwrap_or_else(PoisonError::into_inner).0;
                state.attended = false;
            } else {
                state.asleep += 1;
                state = self.wake.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.asleep -= 1;
            }
        }
        false
    }

    /// Deals with a stream whose input has stopped. A recording that is pushed slowly has not fallen silent.
    fn keep_watching(&self, core: &Arc<Core>) -> bool {
        let (options, mut inbox) = (&core.options, lock(&core.inbox));
        let idle = inbox.last_input.map_or(Duration::MAX, |last| last.elapsed());
        let live = options.endpointing && options.overload == Overload::Drop && options.idle_timeout_ms > 0;
        let timeout = Duration::from_secs_f64(f64::from(options.idle_timeout_ms) / 1000.0 + inbox.last_input_s);
        let timed_out = idle >= if live { timeout } else { LULL };
        if timed_out && live && !inbox.finished {
            inbox.put(Command::EndUtterance);
        }
        inbox.urgent |= idle >= LULL && inbox.queued_s > 0.0;
        inbox.last_input = inbox.last_input.filter(|_| !timed_out);
        self.offer(core, &mut inbox, false);
        !timed_out
    }
}
