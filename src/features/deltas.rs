//! Regression deltas over +-2 frames (HTK book, eq. 5.16). The first and last frames repeat at the edges.

use multiversion::multiversion;

/// Frames on each side that a delta reads.
pub const REACH: usize = 2;

/// The least-squares slope through five frames, which does not depend on the middle one.
#[inline(always)]
pub fn slope(back2: f32, back1: f32, ahead1: f32, ahead2: f32) -> f32 {
    0.1 * (ahead1 - back1) + 0.2 * (ahead2 - back2)
}

/// Appends each of `frames[wanted]`, followed by its deltas, to `out`. Frames hold `width` values.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn append_with_deltas(frames: &[f32], width: usize, wanted: std::ops::Range<usize>, out: &mut Vec<f32>) {
    let last = (frames.len() / width).saturating_sub(1);
    let frame = |t: usize| &frames[t.min(last) * width..][..width];
    let start = out.len();
    out.resize(start + wanted.len() * 2 * width, 0.0);
    for (t, row) in wanted.zip(out[start..].chunks_exact_mut(2 * width)) {
        let (values, deltas) = row.split_at_mut(width);
        values.copy_from_slice(frame(t));
        let (back2, back1) = (frame(t.saturating_sub(2)), frame(t.saturating_sub(1)));
        let (ahead1, ahead2) = (frame(t + 1), frame(t + 2));
        for i in 0..width {
            deltas[i] = slope(back2[i], back1[i], ahead1[i], ahead2[i]);
        }
    }
}

/// [`append_with_deltas`] for a stream of frames.
#[derive(Debug, Clone)]
pub struct Deltas {
    width: usize,
    frames: Vec<f32>,
    /// Frames at the front that are already out, and are kept as context.
    done: usize,
}

impl Deltas {
    /// For frames of `width` values.
    pub fn new(width: usize) -> Self {
        Self { width, frames: Vec::new(), done: 0 }
    }

    /// Takes whole frames, and appends the rows that they complete.
    pub fn push(&mut self, frames: &[f32], out: &mut Vec<f32>) {
        self.frames.extend_from_slice(frames);
        let ready = (self.frames.len() / self.width).saturating_sub(REACH).max(self.done);
        append_with_deltas(&self.frames, self.width, self.done..ready, out);
        self.done = ready.min(REACH);
        self.frames.drain(..(ready - self.done) * self.width);
    }

    /// Appends the remaining rows, and starts a new stream.
    pub fn finish(&mut self, out: &mut Vec<f32>) {
        append_with_deltas(&self.frames, self.width, self.done..self.frames.len() / self.width, out);
        self.frames.clear();
        self.done = 0;
    }
}
