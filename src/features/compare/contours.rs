//! Smooths the descriptors over three frames, and appends their deltas. At the ends of the stream the first and last
//! frames repeat. The voicing columns are smoothed and differenced only within runs where they are present.

use multiversion::multiversion;

use super::{DESCRIPTORS, Frame, VOICING};
use crate::features::deltas;

/// Frames that must follow one before its row comes.
pub(super) const REACH: usize = 1 + deltas::REACH;

#[derive(Default)]
pub(super) struct Contours {
    raw: Neighbours<3>,
    smoothed: Neighbours<{ 2 * deltas::REACH + 1 }>,
}

impl Contours {
    /// Takes the next frame, and appends the row that it completes.
    pub(super) fn push(&mut self, frame: &Frame, rows: &mut Vec<f32>) {
        if let Some(around) = self.raw.push(frame).and_then(|around| self.smoothed.push(&smooth(around))) {
            append_row(around, rows);
        }
    }

    /// Appends the remaining rows, and starts a new stream.
    pub(super) fn finish(&mut self, rows: &mut Vec<f32>) {
        if self.raw.seen > 0 {
            self.push(&self.raw.newest(), rows);
            for _ in 0..deltas::REACH {
                if let Some(around) = self.smoothed.push(&self.smoothed.newest()) {
                    append_row(around, rows);
                }
            }
        }
        *self = Self::default();
    }
}

/// A ring of the latest `N` frames.
struct Neighbours<const N: usize> {
    frames: [Frame; N],
    oldest: usize,
    /// Frames so far, counted up to `N`.
    seen: usize,
}

impl<const N: usize> Default for Neighbours<N> {
    fn default() -> Self {
        Self { frames: [[0.0; DESCRIPTORS]; N], oldest: 0, seen: 0 }
    }
}

impl<const N: usize> Neighbours<N> {
    /// The frames in order, once the middle one is a frame of the stream.
    fn push(&mut self, frame: &Frame) -> Option<[&Frame; N]> {
        if self.seen == 0 {
            self.frames.fill(*frame);
        }
        self.frames[self.oldest] = *frame;
        self.oldest = (self.oldest + 1) % N;
        self.seen = N.min(self.seen + 1);
        (self.seen > N / 2).then(|| std::array::from_fn(|i| &self.frames[(self.oldest + i) % N]))
    }

    fn newest(&self) -> Frame {
        self.frames[(self.oldest + N - 1) % N]
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn smooth(around: [&Frame; 3]) -> Frame {
    let [before, now, after] = around;
    let mut means = [0.0; DESCRIPTORS];
    for i in 0..DESCRIPTORS {
        let present = |value: f32| if i >= VOICING || value != 0.0 { 1.0 } else { 0.0 };
        means[i] = present(now[i]) * (before[i] + now[i] + after[i]) / (present(before[i]) + 1.0 + present(after[i]));
    }
    means
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn append_row(around: [&Frame; 5], rows: &mut Vec<f32>) {
    let [back2, back1, now, ahead1, ahead2] = around;
    let mut slopes = [0.0; DESCRIPTORS];
    for i in 0..DESCRIPTORS {
        // Past the end of a run its last value repeats, as at the end of the stream.
        let present = |value: f32| (i >= VOICING) | (value != 0.0);
        let side = |near: f32, far: f32| {
            let within = if present(far) { far } else { near };
            if present(near) { (near, within) } else { (now[i], now[i]) }
        };
        let ((back1, back2), (ahead1, ahead2)) = (side(back1[i], back2[i]), side(ahead1[i], ahead2[i]));
        slopes[i] = if present(now[i]) { deltas::slope(back2, back1, ahead1, ahead2) } else { 0.0 };
    }
    rows.extend_from_slice(now);
    rows.extend_from_slice(&slopes);
}
