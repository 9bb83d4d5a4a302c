//! The library's one pitch tracker: subharmonic summation (Hermes 1988) with a fixed-lag Viterbi path.

mod candidates;
mod decimate;
mod path;

use self::candidates::Finder;
use self::decimate::Halver;
use self::path::Path;
use super::framer::Framer;

/// The lowest pitch that is searched.
pub const LOWEST_HZ: f32 = 52.0;
/// The highest pitch that is searched.
pub const HIGHEST_HZ: f32 = 620.0;
/// The time between frames.
pub const HOP_MS: usize = 10;
/// The length of a frame. Frame t starts at t times the hop.
pub const FRAME_MS: usize = 60;
/// The width of the frame's Gaussian window, in units of half its length.
pub const WINDOW_SIGMA: f64 = 0.4;
/// The most audio that must follow the start of a frame before the frame comes.
pub const LOOKAHEAD_MS: usize = FRAME_MS + path::LAG_FRAMES * HOP_MS + decimate::LOOKAHEAD_MS;

/// Only the harmonics under 1.5 kHz are summed, so this rate is enough.
const RATE_HZ: usize = 4000;
const FRAME_SAMPLES: usize = RATE_HZ * FRAME_MS / 1000;

/// The pitch of one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PitchFrame {
    /// The fundamental frequency, or 0 where the frame is unvoiced.
    pub f0_hz: f32,
    /// The normalised autocorrelation at the period, from 0 to 1. An unvoiced frame has that of its best
    /// candidate, and a silent one 0.
    pub voicing: f32,
}

/// Tracks one stream. n samples give ceil(n / hop) frames, however they are chunked.
pub struct PitchTracker {
    /// Only for 16 kHz input.
    to_8k: Option<Halver>,
    to_4k: Halver,
    framer: Framer,
    finder: Finder,
    path: Path,
}

impl PitchTracker {
    /// `rate_hz` must be 8000 or 16000.
    pub fn new(rate_hz: u32) -> Self {
        assert!([8000, 16000].contains(&rate_hz), "pitch is tracked at 8000 or 16000 Hz");
        Self {
            to_8k: (rate_hz == 16000).then(Halver::default),
            to_4k: Halver::default(),
            framer: Framer::new(FRAME_SAMPLES, RATE_HZ * HOP_MS / 1000),
            finder: Finder::default(),
            path: Path::default(),
        }
    }

    /// Appends the frames that `samples` settles.
    pub fn push(&mut self, samples: &[f32], out: &mut Vec<PitchFrame>) {
        self.run(samples, false, out);
    }

    /// Appends the remaining frames, and starts a new stream.
    pub fn finish(&mut self, out: &mut Vec<PitchFrame>) {
        self.run(&[], true, out);
        self.finder = Finder::default();
        self.path.finish(out);
    }

    fn run(&mut self, samples: &[f32], last: bool, out: &mut Vec<PitchFrame>) {
        let mut scratch = candidates::Scratch::default();
        let mut track = |frame: &[f32]| self.path.push(self.finder.find(frame, &mut scratch), out);
        let mut frame = |at_4k: &[f32]| self.framer.push(at_4k, &mut track);
        match &mut self.to_8k {
            Some(to_8k) => {
                to_8k.push(samples, |at_8k| self.to_4k.push(at_8k, &mut frame));
                if last {
                    to_8k.finish(|at_8k| self.to_4k.push(at_8k, &mut frame));
                }
            }
            None => self.to_4k.push(samples, &mut frame),
        }
        if last {
            self.to_4k.finish(frame);
            self.framer.finish(track);
        }
    }
}
