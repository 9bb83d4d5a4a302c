//! Reduces one channel's audio to what the report holds: a waveform outline and, if asked, playable sound.

use std::sync::atomic::{AtomicUsize, Ordering};

use voxcue::dsp::resample::Resampler;

use crate::record::Finding;

/// The outline starts at 10 ms a point. While it is under this many points it is kept whole; then its step is
/// doubled, up to 80 ms, and from there it is passed on in parts. So clips are sharp, and ten hours take 450 KB.
const POINTS: usize = 4096;
const FINEST_POINTS_A_SECOND: u32 = 100;
const DOUBLINGS: u32 = 3;

/// `EMBEDDED_RATE_HZ` in call.js.
const SOUND_RATE_HZ: u32 = 8000;
const SOUND_PART_BYTES: usize = 3 << 14;

/// Browsers give up on much larger pages: two hours of one channel make 77 MB.
const MOST_SOUND_BYTES: usize = 2 * 3600 * SOUND_RATE_HZ as usize;

/// The audio that a report's recordings have embedded so far.
#[derive(Default)]
pub struct SoundBudget(AtomicUsize);

impl SoundBudget {
    pub const SPENT: &str = "the report embeds at most two hours of audio; for the rest it links to the recording";

    fn take(&self, bytes: usize) -> bool {
        self.0.fetch_add(bytes, Ordering::Relaxed) < MOST_SOUND_BYTES
    }
}

pub struct Sketch {
    rate_hz: u32,
    step_samples: usize,
    doublings: u32,
    peaks: Vec<u8>,
    /// The peak and the length of the unfinished point.
    open: (f32, usize),
    sound: Option<Sound>,
    sound_was_cut: bool,
}

struct Sound {
    resampler: Resampler,
    resampled: Vec<f32>,
}

impl Sketch {
    pub fn new(rate_hz: u32, with_sound: bool) -> Self {
        let sound =
            with_sound.then(|| Sound { resampler: Resampler::new(rate_hz, SOUND_RATE_HZ), resampled: Vec::new() });
        let step_samples = (rate_hz / FINEST_POINTS_A_SECOND) as usize;
        Self { rate_hz, step_samples, doublings: 0, peaks: Vec::new(), open: (0.0, 0), sound, sound_was_cut: false }
    }

    pub fn push(&mut self, samples: &[f32], budget: &SoundBudget, found: &mut Vec<Finding>) {
        let mut rest = samples;
        while !rest.is_empty() {
            let part;
            (part, rest) = rest.split_at(rest.len().min(self.step_samples - self.open.1));
            // Magnitudes order as their bits do, and an integer maximum vectorises where a float one does not.
            let peak = part.iter().fold(self.open.0.to_bits(), |peak, sample| peak.max(sample.abs().to_bits()));
            self.open = (f32::from_bits(peak), self.open.1 + part.len());
            if self.open.1 == self.step_samples {
                self.close_point(found);
            }
        }
        if let Some(sound) = &mut self.sound {
            let before = sound.resampled.len();
            sound.resampler.push(samples, &mut sound.resampled);
            if !budget.take(sound.resampled.len() - before) {
                (self.sound, self.sound_was_cut) = (None, true);
            } else if sound.resampled.len() >= SOUND_PART_BYTES {
                found.push(sound.take());
            }
        }
    }

    pub fn sound_was_cut(&self) -> bool {
        self.sound_was_cut
    }

    pub fn finish(&mut self, found: &mut Vec<Finding>) {
        if self.open.1 > 0 {
            self.close_point(found);
        }
        found.push(self.take_outline());
        if let Some(sound) = &mut self.sound {
            sound.resampler.finish(&mut sound.resampled);
            found.push(sound.take());
        }
    }

    fn close_point(&mut self, found: &mut Vec<Finding>) {
        self.peaks.push((255.0 * std::mem::take(&mut self.open).0.sqrt()) as u8);
        if self.peaks.len() < POINTS {
            return;
        }
        if self.doublings == DOUBLINGS {
            return found.push(self.take_outline());
        }
        self.peaks = self.peaks.chunks(2).map(|pair| pair[0].max(pair[1])).collect();
        self.step_samples *= 2;
        self.doublings += 1;
    }

    fn take_outline(&mut self) -> Finding {
        let step_s = self.step_samples as f64 / f64::from(self.rate_hz);
        Finding::Outline { step_s, peaks: std::mem::take(&mut self.peaks) }
    }
}

impl Sound {
    /// A byte a sample, on the continuous mu-law curve with silence at 128.
    fn take(&mut self) -> Finding {
        let compress =
            |sample: f32| 128.5 + (127.0 / 8.0 * (1.0 + 255.0 * sample.abs().min(1.0)).log2()).copysign(sample);
        Finding::Sound(self.resampled.drain(..).map(|sample| compress(sample) as u8).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_keeps_its_time_through_every_doubling() {
        for (length_s, click_s) in [(3, 1.5), (100, 7.3), (1000, 0.5), (1000, 987.6)] {
            let mut samples = vec![0.0; length_s * 11_025];
            samples[(click_s * 11_025.0) as usize] = -0.25;
            let (mut sketch, mut found) = (Sketch::new(11_025, false), Vec::new());
            samples.chunks(1001).for_each(|part| sketch.push(part, &SoundBudget::default(), &mut found));
            sketch.finish(&mut found);
            let (mut outline, mut steps) = (Vec::new(), Vec::new());
            for finding in found {
                let Finding::Outline { step_s, peaks } = finding else { panic!("no sound was asked for") };
                outline.extend(peaks);
                steps.push(step_s);
            }
            let step_s = steps[0];
            assert!(steps.iter().all(|step| *step == step_s) && step_s <= 0.08);
            assert_eq!(outline.len(), (length_s as f64 / step_s).ceil() as usize);
            let loud: Vec<_> = outline.iter().enumerate().filter(|(_, peak)| **peak > 0).collect();
            assert_eq!(loud, [((click_s / step_s) as usize, &127)]);
        }
    }
}
