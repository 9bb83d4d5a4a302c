//! Test audio, at 8 kHz unless it says otherwise.

use std::f64::consts::TAU;

use voxcue::dsp::resample::Resampler;

#[path = "../features/signals.rs"]
#[allow(dead_code)]
mod signals;
pub use signals::noise;

/// The sample call: three utterances with pauses of 0.8 s around them.
pub fn call() -> Vec<f32> {
    call_i16().iter().map(|&sample| f32::from(sample) / 32768.0).collect()
}

pub fn call_i16() -> Vec<i16> {
    include_bytes!("../../samples/call.wav")[44..].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}

pub fn hiss(seconds: f64, level_db: f64) -> Vec<f32> {
    let gain = 3_f64.sqrt() * 10_f64.powf(level_db / 20.0);
    noise(7).take((seconds * 8000.0) as usize).map(|sample| (gain * sample) as f32).collect()
}

/// A sum of sines, each at `amplitude`.
pub fn tones(rate_hz: u32, seconds: f64, amplitude: f64, frequencies_hz: &[f64]) -> Vec<f32> {
    let sample =
        |time_s: f64| frequencies_hz.iter().map(|hz| amplitude * (TAU * hz * time_s).sin()).sum::<f64>() as f32;
    (0..(seconds * f64::from(rate_hz)).round() as u32).map(|n| sample(f64::from(n) / f64::from(rate_hz))).collect()
}

/// A tone that swells and fades five times a second, as syllables do, and never pauses.
pub fn chatter(seconds: f64, amplitude: f64) -> Vec<f32> {
    let swell = |n: usize| if n % 1600 < 1200 { 1.0 } else { 0.02 };
    tones(8000, seconds, amplitude, &[500.0]).iter().enumerate().map(|(n, sample)| sample * swell(n)).collect()
}

pub fn resampled(samples: &[f32], rate_hz: u32) -> Vec<f32> {
    let (mut resampler, mut out) = (Resampler::new(8000, rate_hz), Vec::new());
    resampler.push(samples, &mut out);
    resampler.finish(&mut out);
    out
}

pub fn added(samples: &[f32], other: &[f32], gain: f32) -> Vec<f32> {
    samples.iter().zip(other.iter().cycle()).map(|(sample, other)| sample + gain * other).collect()
}
