//! How loud the far end has just been. Sound far below that is its echo, not the speaker (Geigel's test).

use std::collections::VecDeque;

use super::HOPS_PER_S;
use super::gate::level_db;

/// Lines and handsets return the far end at least this much quieter; two speakers rarely differ by as much.
const ECHO_LOSS_DB: f32 = 18.0;
/// The longest round trip of an echo.
const HOLD_HOPS: u64 = 60;

/// Appends the level of each hop of `samples`.
pub fn append_levels(samples: &[f32], rate_hz: u32, levels_db: &mut Vec<f32>) {
    levels_db.extend(samples.chunks(rate_hz as usize / HOPS_PER_S as usize).map(|hop| level_db(hop, rate_hz)));
}

#[derive(Debug, Default)]
pub struct FarEnd {
    /// The level at each hop from `first` on.
    levels_db: VecDeque<f32>,
    first: u64,
    /// The last levels heard since the speaker's last audio, during which the stream's time stands still.
    unplaced_db: Vec<f32>,
}

impl FarEnd {
    /// Notes that the far end has these levels from `hop` on.
    pub fn hear(&mut self, hop: u64, levels_db: &[f32]) {
        self.unplaced_db.extend_from_slice(levels_db);
        self.unplaced_db.drain(..self.unplaced_db.len().saturating_sub(HOLD_HOPS as usize));
        self.place(hop, levels_db);
    }

    /// The speaker's audio goes on at `hop`. If that is `after_gap`, what was heard meanwhile has only just been said.
    pub fn resume(&mut self, hop: u64, after_gap: bool) {
        let mut levels_db = std::mem::take(&mut self.unplaced_db);
        if after_gap {
            self.place(hop.saturating_sub(levels_db.len() as u64), &levels_db);
        }
        levels_db.clear();
        self.unplaced_db = levels_db;
    }

    fn place(&mut self, hop: u64, levels_db: &[f32]) {
        self.forget_before(hop.saturating_sub(2 * HOLD_HOPS));
        let offset = hop.saturating_sub(self.first) as usize;
        self.levels_db.resize(self.levels_db.len().max(offset + levels_db.len()), f32::NEG_INFINITY);
        for (known, &level) in self.levels_db.range_mut(offset..).zip(levels_db) {
            *known = known.max(level);
        }
    }

    /// The level up to which sound at `hop` may be echo.
    pub fn echo_db(&mut self, hop: u64) -> f32 {
        self.forget_before(hop.saturating_sub(HOLD_HOPS));
        // Two hops ahead too, since a packet's echo may be pushed before the packet.
        let heard = self.levels_db.iter().take((hop + 3).saturating_sub(self.first) as usize);
        heard.fold(f32::NEG_INFINITY, |a, &b| a.max(b)) - ECHO_LOSS_DB
    }

    fn forget_before(&mut self, hop: u64) {
        self.levels_db.drain(..hop.saturating_sub(self.first).min(self.levels_db.len() as u64) as usize);
        self.first = self.first.max(hop);
    }
}
