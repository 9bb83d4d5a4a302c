//! Finds utterances from the level of each hop. Its thresholds follow the noise floor and the recent peak, so gain
//! does not move them, and steady noise or tones never open it. Telling speech from other sound is the model's job.

use std::collections::VecDeque;

use multiversion::multiversion;

use super::{HOPS_PER_S, MAX_UTTERANCE_HOPS, PAD_HOPS};
use crate::dsp::vector;

/// Half a period of 667 Hz.
const COMB_DELAY_S: f32 = 0.000_75;
/// Sound opens the gate this far over the floor, and holds it open at the second margin.
const OPEN_OVER_FLOOR_DB: f32 = 10.0;
const HOLD_OVER_FLOOR_DB: f32 = 6.0;
/// Breaths and room tails lie further under the voice than this.
const OPEN_UNDER_PEAK_DB: f32 = 28.0;
const HOLD_UNDER_PEAK_DB: f32 = 38.0;
const PEAK_FALL_DB_PER_HOP: f32 = 0.04;
/// A few steps of 16-bit audio: nothing quieter opens the gate.
const QUIETEST_DB: f32 = -78.0;
/// Under the quantisation noise of 16-bit audio. It marks lost packets and muting, and says nothing of the floor.
const DIGITAL_SILENCE_DB: f32 = -110.0;
/// The floor is the lowest level in this many blocks of this many hops.
const FLOOR_BLOCKS: usize = 8;
const FLOOR_BLOCK_HOPS: u32 = 50;
/// A sound must last this long, and be over the opening margin for the second count, so that clicks do not open it.
const MIN_SOUND_HOPS: usize = 8;
const MIN_LOUD_HOPS: usize = 3;
/// How far back speech is found after all, when the first pause shows how low the floor is.
pub const RECALL_HOPS: u64 = 2 * HOPS_PER_S;
/// The pause that ends an utterance, and the shorter one that does once it is long.
const PAUSE_HOPS: u64 = 50;
const LONG_TURN_PAUSE_HOPS: u64 = 15;
const LONG_TURN_HOPS: u64 = 7 * HOPS_PER_S;

/// The level of `samples` in dB of full scale, through a comb that is strongest at the first formant. It takes out DC,
/// and turns mains hum and rumble down by 16 dB or more against a voice.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn level_db(samples: &[f32], rate_hz: u32) -> f32 {
    let (_, later) = samples.split_at(samples.len().min((COMB_DELAY_S * rate_hz as f32).round() as usize));
    let squares = vector::sum_pairs(later, &samples[..later.len()], |now, before| (now - before) * (now - before));
    vector::ln(squares / (2 * later.len()).max(1) as f32 + 1e-12) * (10.0 / std::f32::consts::LN_10)
}

/// A boundary, with the hop at which it lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Open(u64),
    /// One piece of a long turn ends here, and the next begins.
    Cut(u64),
    Close(u64),
}

#[derive(Debug, Clone, Copy)]
struct Open {
    start: u64,
    /// The hop after the last one with sound.
    sound_end: u64,
}

#[derive(Debug)]
pub struct Gate {
    /// Without it, the host says where utterances end, and everything between is one.
    endpointing: bool,
    open: Option<Open>,
    /// The levels since the last utterance, with echo as silence.
    waiting_db: VecDeque<f32>,
    /// No utterance begins before this.
    earliest: u64,
    /// The latest block of minima is last.
    minima_db: [f32; FLOOR_BLOCKS],
    floor_db: f32,
    block_hops: u32,
    latest_db: [f32; 3],
    peak_db: f32,
}

impl Gate {
    pub fn new(endpointing: bool) -> Self {
        Self {
            endpointing,
            open: None,
            waiting_db: VecDeque::new(),
            earliest: 0,
            minima_db: [f32::INFINITY; FLOOR_BLOCKS],
            floor_db: f32::INFINITY,
            block_hops: 0,
            latest_db: [f32::INFINITY; 3],
            peak_db: f32::NEG_INFINITY,
        }
    }

    /// Takes the level of `hop`, and the level up to which it may be echo.
    pub fn step(&mut self, hop: u64, level_db: f32, echo_db: f32) -> Option<Edge> {
        let floor_fell = self.follow_floor(level_db);
        let level_db = if level_db < echo_db { f32::NEG_INFINITY } else { level_db };
        self.peak_db = level_db.max(self.peak_db - PEAK_FALL_DB_PER_HOP);
        let hold_db =
            (self.floor_db + HOLD_OVER_FLOOR_DB).max(self.peak_db - HOLD_UNDER_PEAK_DB).max(QUIETEST_DB - 4.0);
        let sound = !self.endpointing || level_db > hold_db;
        let Some(open) = &mut self.open else {
            if self.waiting_db.len() as u64 == RECALL_HOPS {
                self.waiting_db.pop_front();
            }
            self.waiting_db.push_back(level_db);
            self.open = match self.endpointing {
                true => (sound || floor_fell).then(|| self.find_onset(hop, hold_db)).flatten(),
                false => Some(Open { start: hop, sound_end: hop + 1 }),
            };
            return self.open.map(|open| Edge::Open(open.start));
        };
        if sound {
            open.sound_end = hop + 1;
            let pad = if self.endpointing { PAD_HOPS } else { 0 };
            let limit = open.start + MAX_UTTERANCE_HOPS;
            return (open.sound_end + pad > limit).then(|| {
                open.start = hop.min(limit);
                Edge::Cut(open.start)
            });
        }
        let pause = if open.sound_end - open.start < LONG_TURN_HOPS { PAUSE_HOPS } else { LONG_TURN_PAUSE_HOPS };
        if hop + 1 - open.sound_end >= pause { self.close(hop + 1) } else { None }
    }

    /// How far the open utterance is sure to reach, when the hops before `now` have been seen.
    pub fn reach(&self, now: u64) -> Option<u64> {
        self.open.map(|open| now.min(open.sound_end + PAD_HOPS))
    }

    /// Ends the open utterance, if there is one.
    pub fn close(&mut self, now: u64) -> Option<Edge> {
        self.earliest = self.reach(now)?;
        self.open = None;
        self.waiting_db.clear();
        Some(Edge::Close(self.earliest))
    }

    /// The audio goes on at `hop`, after `skipped_hops` with none. The gate must be closed.
    pub fn resume(&mut self, hop: u64, skipped_hops: u64) {
        self.waiting_db.clear();
        self.earliest = hop;
        self.peak_db -= PEAK_FALL_DB_PER_HOP * skipped_hops as f32;
    }

    /// Returns whether the floor fell.
    fn follow_floor(&mut self, level_db: f32) -> bool {
        if level_db < DIGITAL_SILENCE_DB {
            return false;
        }
        // The highest of three hops, so that neither a dip in noise nor a half-lost hop passes for the floor.
        self.latest_db = [self.latest_db[1], self.latest_db[2], level_db];
        let steady_db = self.latest_db.into_iter().fold(f32::NEG_INFINITY, f32::max);
        self.block_hops += 1;
        if self.block_hops == FLOOR_BLOCK_HOPS {
            self.block_hops = 0;
            self.minima_db.rotate_left(1);
            self.minima_db[FLOOR_BLOCKS - 1] = f32::INFINITY;
            self.floor_db = self.minima_db.into_iter().fold(f32::INFINITY, f32::min);
        }
        self.minima_db[FLOOR_BLOCKS - 1] = self.minima_db[FLOOR_BLOCKS - 1].min(steady_db);
        let fell = steady_db < self.floor_db;
        self.floor_db = self.floor_db.min(steady_db);
        fell
    }

    /// The utterance that the waiting hops, which end with `hop`, begin.
    fn find_onset(&mut self, hop: u64, hold_db: f32) -> Option<Open> {
        let open_db = (self.floor_db + OPEN_OVER_FLOOR_DB).max(self.peak_db - OPEN_UNDER_PEAK_DB).max(QUIETEST_DB);
        let first = hop + 1 - self.waiting_db.len() as u64;
        let (mut sound, mut loud) = (0, 0);
        let found = self.waiting_db.iter().position(|&level_db| {
            (sound, loud) =
                if level_db > hold_db { (sound + 1, loud + usize::from(level_db > open_db)) } else { (0, 0) };
            sound >= MIN_SOUND_HOPS && loud >= MIN_LOUD_HOPS
        })?;
        let onset = first + (found + 1 - sound) as u64;
        let last_sound = self.waiting_db.iter().rposition(|&level_db| level_db > hold_db)?;
        Some(Open {
            start: onset.saturating_sub(PAD_HOPS).max(self.earliest),
            sound_end: first + last_sound as u64 + 1,
        })
    }
}
