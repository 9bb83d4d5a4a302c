//! Halves the sample rate with a short half-band filter. The top of the new band is left aliased, since pitch
//! does not read it; that makes this several times cheaper than the general resampler.

use multiversion::multiversion;

/// The taps 1, 3, 5 and 7 samples from the centre, whose own is 0.5: a sinc under a Kaiser window of beta 3.
const TAPS: [f32; 4] = [0.309_63, -0.082_79, 0.031_03, -0.007_87];
/// Inputs on each side that an output reads.
const REACH: usize = 2 * TAPS.len() - 1;
/// The reach at 16 kHz and at 8 kHz together, rounded up.
pub(super) const LOOKAHEAD_MS: usize = 2;
const PART_SAMPLES: usize = 320;

/// Output n lies at input 2n. n inputs give ceil(n / 2) outputs.
pub(super) struct Halver {
    /// Begins at the first tap of the next output.
    waiting: [f32; 2 * REACH],
    waiting_len: usize,
}

impl Default for Halver {
    fn default() -> Self {
        Self { waiting: [0.0; 2 * REACH], waiting_len: REACH }
    }
}

impl Halver {
    /// Calls `each` with the outputs that `samples` completes.
    pub(super) fn push(&mut self, samples: &[f32], mut each: impl FnMut(&[f32])) {
        let (mut input, mut output) = ([0.0; PART_SAMPLES + 2 * REACH + 2], [0.0; PART_SAMPLES / 2]);
        for part in samples.chunks(PART_SAMPLES) {
            let length = self.waiting_len + part.len();
            input[..2 * REACH].copy_from_slice(&self.waiting);
            input[self.waiting_len..length].copy_from_slice(part);
            let count = length.saturating_sub(2 * REACH).div_ceil(2);
            filter(&input, &mut output[..count]);
            each(&output[..count]);
            self.waiting_len = length - 2 * count;
            self.waiting.copy_from_slice(&input[2 * count..][..2 * REACH]);
        }
    }

    /// Calls `each` with the remaining outputs, and starts a new stream.
    pub(super) fn finish(&mut self, each: impl FnMut(&[f32])) {
        self.push(&[0.0; REACH], each);
        *self = Self::default();
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn filter(input: &[f32; PART_SAMPLES + 2 * REACH + 2], out: &mut [f32]) {
    const PAIRS: usize = PART_SAMPLES / 2 + REACH + 1;
    let (mut even, mut odd) = ([0.0; PAIRS], [0.0; PAIRS]);
    for (i, pair) in input.as_chunks::<2>().0.iter().enumerate() {
        (even[i], odd[i]) = (pair[0], pair[1]);
    }
    for (n, out) in (0..PART_SAMPLES / 2).zip(out) {
        *out = 0.5 * odd[n + REACH / 2];
        for (k, tap) in TAPS.iter().enumerate() {
            *out += tap * (even[n + REACH / 2 - k] + even[n + REACH / 2 + 1 + k]);
        }
    }
}
