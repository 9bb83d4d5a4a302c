//! The Viterbi path through the frames' candidates, settled a fixed number of frames behind the newest.

use super::candidates::{CANDIDATES, Candidates};
use super::{HIGHEST_HZ, LOWEST_HZ, PitchFrame};

/// Frames that follow one before it is settled.
pub(super) const LAG_FRAMES: usize = 7;

/// The state after the candidates.
const UNVOICED: usize = CANDIDATES;
const STATES: usize = CANDIDATES + 1;
const KEPT: usize = LAG_FRAMES + 1;

// The scores follow Boersma (1993). Their weights were fitted to Praat's tracks of training speakers.
/// The periodicity at which the most salient candidate ties with the unvoiced state, at a contrast of 1.
const VOICING_THRESHOLD: f32 = 0.48;
/// What a candidate of no salience loses.
const SALIENCE_WEIGHT: f32 = 1.0;
/// What every candidate gains for each unit of the frame's contrast.
const CONTRAST_GAIN: f32 = 0.18;
/// Pitch under 85 Hz is rare, and costs this much an octave. The limit is in octaves above the lowest pitch.
const LOW_OCTAVES: f32 = 0.7;
const LOW_COST: f32 = 0.7;
/// Noise in a narrow formant looks like a high pitch, so the threshold rises where the most salient candidate is over
/// 208 Hz. A cost on that candidate alone would halve the pitch of a shout.
const HIGH_OCTAVES: f32 = 2.0;
const HIGH_COST: f32 = 0.14;
/// Under this level the unvoiced state gains, by up to the next constant.
const QUIET_LEVEL: f32 = 0.08;
const QUIET_GAIN: f32 = 0.6;
/// The cost of a jump of one octave between frames.
const JUMP_COST: f32 = 0.7;
/// The cost of a change between voiced and unvoiced.
const SWITCH_COST: f32 = 0.25;

#[derive(Default)]
pub(super) struct Path {
    /// The latest frames, as a ring whose newest is at `newest`.
    frames: [Candidates; KEPT],
    newest: usize,
    unsettled: usize,
    /// For each state of the newest frame, the score of the best path to it, less that of the best of all.
    scores: [f32; STATES],
    /// And that path's states, a byte each, with the newest lowest.
    trails: [u64; STATES],
    best: usize,
}

impl Path {
    /// Takes the next frame, and appends the one that it settles.
    pub(super) fn push(&mut self, frame: Candidates, out: &mut Vec<PitchFrame>) {
        const { assert!(KEPT <= size_of::<u64>()) };
        let before = &self.frames[self.newest];
        let (mut scores, mut from) = ([self.scores[UNVOICED] - SWITCH_COST; STATES], [UNVOICED as u32; STATES]);
        scores[UNVOICED] = self.scores[UNVOICED];
        for old in 0..CANDIDATES {
            for new in 0..STATES {
                let jump = frame.octaves.get(new).map(|octaves| (octaves - before.octaves[old]).abs());
                let score = self.scores[old] - jump.map_or(SWITCH_COST, |jump| JUMP_COST * jump);
                from[new] = std::hint::select_unpredictable(score > scores[new], old as u32, from[new]);
                scores[new] = if score > scores[new] { score } else { scores[new] };
            }
        }
        for (new, score) in scores[..CANDIDATES].iter_mut().enumerate() {
            let evidence = frame.periodicity[new] + CONTRAST_GAIN * (frame.contrast - 1.0)
                - SALIENCE_WEIGHT * (1.0 - frame.salience[new]);
            let rarity = LOW_COST * (LOW_OCTAVES - frame.octaves[new]).max(0.0);
            *score += if frame.salience[new] > 0.0 { evidence - rarity } else { f32::NEG_INFINITY };
        }
        scores[UNVOICED] += VOICING_THRESHOLD
            + HIGH_COST * (frame.octaves[0] - HIGH_OCTAVES).max(0.0)
            + QUIET_GAIN * (1.0 - frame.level / QUIET_LEVEL).max(0.0);

        self.best = (0..CANDIDATES).fold(UNVOICED, |best, new| if scores[new] > scores[best] { new } else { best });
        self.scores = scores.map(|score| score - scores[self.best]);
        self.trails = std::array::from_fn(|new| self.trails[from[new] as usize] << 8 | new as u64);
        self.newest = (self.newest + 1) % KEPT;
        self.frames[self.newest] = frame;
        if self.unsettled == LAG_FRAMES {
            out.push(self.frame_at(LAG_FRAMES));
        } else {
            self.unsettled += 1;
        }
    }

    /// Appends the frames that are not yet settled, and starts a new stream.
    pub(super) fn finish(&mut self, out: &mut Vec<PitchFrame>) {
        out.extend((0..self.unsettled).rev().map(|age| self.frame_at(age)));
        *self = Self::default();
    }

    /// The best path's choice `age` frames before the newest.
    fn frame_at(&self, age: usize) -> PitchFrame {
        let frame = &self.frames[(self.newest + KEPT - age) % KEPT];
        match usize::from((self.trails[self.best] >> (8 * age)) as u8) {
            UNVOICED => PitchFrame { f0_hz: 0.0, voicing: frame.periodicity.into_iter().fold(0.0, f32::max) },
            state => PitchFrame {
                f0_hz: (LOWEST_HZ * frame.octaves[state].exp2()).clamp(LOWEST_HZ, HIGHEST_HZ),
                voicing: frame.periodicity[state],
            },
        }
    }
}
