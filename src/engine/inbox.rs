//! What a host has given a stream and no detector has seen yet.

use std::ops::Range;
use std::time::Instant;

use crate::Samples;
use crate::detect::{Detector, append_levels};

/// Bounds a queue that is filled with something other than audio.
const MAX_COMMANDS: usize = 4096;

pub enum Command {
    /// So many of the batch's floats are samples.
    Audio(usize),
    /// So many of them are the far end's levels.
    Reference(usize),
    Gap(u64),
    Dropped(u64),
    Rate(u32),
    Words(Vec<Range<f64>>),
    EndUtterance,
    Finish,
    #[cfg(test)]
    Panic,
}

#[derive(Default)]
pub struct Batch {
    commands: Vec<Command>,
    floats: Vec<f32>,
}

impl Batch {
    /// Gives it all to `detector`, and keeps the memory for reuse.
    pub fn play(&mut self, detector: &mut Detector) {
        let mut floats = &self.floats[..];
        let mut next = |count| floats.split_off(..count).unwrap_or_default();
        for command in self.commands.drain(..) {
            match command {
                Command::Audio(count) => detector.audio(next(count)),
                Command::Reference(count) => detector.reference(next(count)),
                Command::Gap(samples) => detector.gap(samples),
                Command::Dropped(samples) => detector.dropped(samples),
                Command::Rate(rate_hz) => detector.set_rate(rate_hz),
                Command::Words(words_s) => detector.add_words(&words_s),
                Command::EndUtterance => detector.end_utterance(),
                Command::Finish => detector.finish(),
                #[cfg(test)]
                Command::Panic => panic!("forced by a test"),
            }
        }
        self.floats.clear();
    }
}

pub struct Inbox {
    batch: Batch,
    pub rate_hz: u32,
    pub queued_s: f64,
    /// Counts what has been put in, so that a host can wait until it is all done.
    pub sequence: u64,
    /// Counts the host's calls, of which a long push is one.
    pub calls: u64,
    pub words: u64,
    pub finished: bool,
    /// Since when the stream has been in the workers' queue or hands.
    pub scheduled: Option<Instant>,
    /// When audio or a gap last came, while the workers watch for it to stop.
    pub last_input: Option<Instant>,
    /// Its length, for which a host that pushes in blocks will be silent before the next.
    pub last_input_s: f64,
    /// Something waits that should not wait for more audio.
    pub urgent: bool,
}

impl Inbox {
    pub fn new(rate_hz: u32) -> Self {
        Self {
            batch: Batch::default(),
            rate_hz,
            queued_s: 0.0,
            sequence: 0,
            calls: 0,
            words: 0,
            finished: false,
            scheduled: None,
            last_input: None,
            last_input_s: 0.0,
            urgent: false,
        }
    }

    pub fn is_crowded(&self) -> bool {
        self.batch.commands.len() >= MAX_COMMANDS
    }

    pub fn put(&mut self, command: Command) {
        self.sequence += 1;
        self.calls += u64::from(!matches!(command, Command::Audio(_)));
        self.urgent |= !matches!(command, Command::Audio(_) | Command::Reference(_) | Command::Gap(_));
        if let Command::Gap(samples) = command {
            self.queued_s += (samples as f64 / f64::from(self.rate_hz)).min(super::schedule::WORTH_A_TURN_S);
        }
        match (self.batch.commands.last_mut(), command) {
            (Some(Command::Audio(total)), Command::Audio(count)) => *total += count,
            (Some(Command::Gap(total)), Command::Gap(count))
            | (Some(Command::Dropped(total)), Command::Dropped(count)) => *total = total.saturating_add(count),
            (_, command) => self.batch.commands.push(command),
        }
    }

    pub fn put_audio(&mut self, samples: Samples<'_>) {
        samples.append_to(&mut self.batch.floats);
        self.queued_s += samples.len() as f64 / f64::from(self.rate_hz);
        self.put(Command::Audio(samples.len()));
    }

    /// Only the levels are kept.
    pub fn put_reference(&mut self, samples: Samples<'_>, rate_hz: u32) {
        let (start, floats) = (self.batch.floats.len(), &mut self.batch.floats);
        let mut levels_db = Vec::new();
        for second in samples.chunks(rate_hz as usize) {
            second.append_to(floats);
            append_levels(&floats[start..], rate_hz, &mut levels_db);
            floats.truncate(start);
        }
        floats.extend_from_slice(&levels_db);
        self.put(Command::Reference(levels_db.len()));
        // The far end may talk for minutes while this side sends nothing.
        self.urgent |= self.batch.commands.len() >= MAX_COMMANDS / 16;
    }

    /// Takes everything, and leaves the empty `spare` in its place.
    pub fn take(&mut self, spare: &mut Batch) {
        std::mem::swap(&mut self.batch, spare);
        (self.queued_s, self.urgent) = (0.0, false);
    }
}
