//! The pitch track as gapless contours on the mel frames' grid.

use crate::dsp::pitch::{self, PitchFrame};
use crate::features::logmel::FRAME_MS;

/// Stands in where an utterance has no voiced frame: between men's and women's usual pitch.
const NEUTRAL_HZ: f32 = 150.0;

pub struct Contours {
    /// ln Hz, interpolated across unvoiced frames and held before the first and after the last voiced one.
    pub log_f0: Vec<f32>,
    /// Of the voiced frames.
    pub median_log_f0: f32,
    /// The tracker's voicing strength, or 0 where it found no pitch.
    pub voicing: Vec<f32>,
}

impl Contours {
    /// At the centres of `frames` mel frames, `hop_ms` apart.
    pub fn new(pitch: &[PitchFrame], frames: usize, hop_ms: u32) -> Self {
        let voiced = pitch.iter().enumerate().filter(|(_, frame)| frame.f0_hz > 0.0);
        let mut voiced: Vec<(usize, f32)> = voiced.map(|(t, frame)| (t, frame.f0_hz.ln())).collect();
        let Some(&(_, first)) = voiced.first() else {
            let neutral = NEUTRAL_HZ.ln();
            return Self { log_f0: vec![neutral; frames], median_log_f0: neutral, voicing: vec![0.0; frames] };
        };

        let mut track = vec![first; voiced[0].0 + 1];
        for pair in voiced.windows(2) {
            let (gap, from, to) = (pair[1].0 - pair[0].0, pair[0].1, pair[1].1);
            track.extend((1..=gap).map(|step| from + (to - from) * step as f32 / gap as f32));
        }
        let held = |t: usize| track[t.min(track.len() - 1)];

        // A pitch frame is longer than a mel frame that starts with it, so its centre comes later.
        let lag_ms = (pitch::FRAME_MS - FRAME_MS as usize) as f32 / 2.0;
        let places = (0..frames).map(|t| ((t as f32 * hop_ms as f32 - lag_ms) / pitch::HOP_MS as f32).max(0.0));
        let log_f0 = places.clone().map(|place| {
            let t = place as usize;
            held(t) + (held(t + 1) - held(t)) * (place - t as f32)
        });
        let voicing = places.map(|place| match pitch.get((place + 0.5) as usize) {
            Some(frame) if frame.f0_hz > 0.0 => frame.voicing.max(f32::MIN_POSITIVE),
            _ => 0.0,
        });
        let middle = voiced.len() / 2;
        let median_log_f0 = voiced.select_nth_unstable_by(middle, |a, b| a.1.total_cmp(&b.1)).1.1;
        Self { log_f0: log_f0.collect(), median_log_f0, voicing: voicing.collect() }
    }
}
