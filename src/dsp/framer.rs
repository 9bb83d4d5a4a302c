//! Cuts a stream of samples into overlapping frames. Frame t starts at sample t * hop.

/// A stream of n samples gives ceil(n / hop) frames; the last ones are padded with zeros.
#[derive(Debug, Clone)]
pub struct Framer {
    frame_samples: usize,
    hop_samples: usize,
    waiting: Vec<f32>,
}

impl Framer {
    /// `hop_samples` must be from 1 to `frame_samples`.
    pub fn new(frame_samples: usize, hop_samples: usize) -> Self {
        assert!((1..=frame_samples).contains(&hop_samples));
        Self { frame_samples, hop_samples, waiting: Vec::new() }
    }

    /// Calls `each` for every frame that `samples` completes.
    pub fn push(&mut self, samples: &[f32], mut each: impl FnMut(&[f32])) {
        // In parts, so that one long push does not leave a long buffer behind.
        for part in samples.chunks(4 * self.frame_samples) {
            self.waiting.extend_from_slice(part);
            let mut used = 0;
            for frame in self.waiting.windows(self.frame_samples).step_by(self.hop_samples) {
                each(frame);
                used += self.hop_samples;
            }
            self.waiting.drain(..used);
        }
    }

    /// Calls `each` for the remaining frames, and starts a new stream.
    pub fn finish(&mut self, each: impl FnMut(&[f32])) {
        let frames = self.waiting.len().div_ceil(self.hop_samples);
        self.waiting.resize(self.waiting.len() + self.frame_samples, 0.0);
        self.waiting.windows(self.frame_samples).step_by(self.hop_samples).take(frames).for_each(each);
        self.waiting.clear();
    }
}
