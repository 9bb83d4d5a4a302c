//! The zero-crossing rate of overlapping frames, from the samples that enter and leave.

use multiversion::multiversion;

#[derive(Default)]
pub(super) struct Counter {
    /// The crossings that the next frame shares with the last. Whole numbers, so that nothing drifts.
    shared: Option<u32>,
}

impl Counter {
    /// Crossings per sample in `frame`, which begins `hop` samples after the one before.
    pub(super) fn rate(&mut self, frame: &[f32], hop: usize) -> f32 {
        let total = self.shared.map_or_else(|| count(frame), |shared| shared + count(&frame[frame.len() - hop - 2..]));
        self.shared = Some(total - count(&frame[..hop + 2]));
        total as f32 / frame.len() as f32
    }
}

/// Changes of sign at all samples but the first and last: into the sample, or through it if it is exactly zero.
#[multiversion(targets("x86_64+avx2+fma"))]
fn count(samples: &[f32]) -> u32 {
    let mut crossings = 0;
    for ((&before, &sample), &after) in samples.iter().zip(&samples[1..]).zip(&samples[2..]) {
        let next = if sample == 0.0 { after } else { sample };
        crossings += u32::from((before < 0.0) & (next > 0.0) | (before > 0.0) & (next < 0.0));
    }
    crossings
}
