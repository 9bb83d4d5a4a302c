//! Jitter, shimmer and the harmonics-to-noise ratio of vowels that were made with known ones.

use crate::signals::{noise, vowel};
use crate::{RATES_HZ, descriptor};

const PERIODS: usize = 400;

fn voices() -> impl Iterator<Item = (u32, f64)> {
    RATES_HZ.into_iter().flat_map(|rate_hz| [77.0, 123.0, 211.0].map(|f0_hz| (rate_hz, f0_hz)))
}

fn scattered(mean: f64, spread: f64) -> Vec<f64> {
    noise(7).take(PERIODS).map(|x| mean * (1.0 + spread * x)).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Praat's "local" measure: the mean change between neighbours, over the mean.
fn local(values: &[f64]) -> f64 {
    mean(values.windows(2).map(|pair| (pair[1] - pair[0]).abs())) / mean(values.iter().copied())
}

fn measured(name: &str, samples: &[f32], rate_hz: u32) -> f64 {
    let values = descriptor(name, samples, rate_hz);
    mean(values[2..values.len() - 10].iter().copied().map(f64::from))
}

#[track_caller]
fn assert_near(found: f64, known: f64, tolerance: f64, voice: (u32, f64)) {
    assert!((found - known).abs() <= tolerance, "{found} is not {known} for {voice:?}");
}

#[test]
fn a_perfect_voice_has_almost_no_jitter_shimmer_or_noise() {
    for voice @ (rate_hz, f0_hz) in voices() {
        let samples = vowel(rate_hz, &[1.0 / f0_hz; PERIODS], &[1.0; PERIODS]);
        assert_near(measured("jitterLocal_sma", &samples, rate_hz), 0.0, 0.0005, voice);
        assert_near(measured("shimmerLocal_sma", &samples, rate_hz), 0.0, 0.004, voice);
        assert_near(measured("logHNR_sma", &samples, rate_hz), 40.0, 7.0, voice);
    }
}

#[test]
fn jitter_is_recovered_within_a_tenth() {
    for voice @ (rate_hz, f0_hz) in voices() {
        for spread in [0.008, 0.03] {
            let periods = scattered(1.0 / f0_hz, spread);
            let samples = vowel(rate_hz, &periods, &[1.0; PERIODS]);
            let ddp = mean(periods.windows(3).map(|p| (p[2] - 2.0 * p[1] + p[0]).abs())) * f0_hz;
            for (name, known) in [("jitterLocal_sma", local(&periods)), ("jitterDDP_sma", ddp)] {
                assert_near(measured(name, &samples, rate_hz), known, 0.1 * known, voice);
            }
        }
    }
}

#[test]
fn shimmer_is_recovered_within_a_tenth() {
    for voice @ (rate_hz, f0_hz) in voices() {
        for spread in [0.03, 0.2] {
            let amplitudes = scattered(1.0, spread);
            let samples = vowel(rate_hz, &[1.0 / f0_hz; PERIODS], &amplitudes);
            let known = local(&amplitudes);
            assert_near(measured("shimmerLocal_sma", &samples, rate_hz), known, 0.1 * known, voice);
        }
    }
}

#[test]
fn the_ratio_of_harmonics_to_noise_is_recovered_within_a_decibel() {
    for voice @ (rate_hz, f0_hz) in voices() {
        let clean = vowel(rate_hz, &[1.0 / f0_hz; PERIODS], &[1.0; PERIODS]);
        let power = mean(clean.iter().map(|&x| f64::from(x * x)));
        for known_db in [5.0, 15.0, 25.0] {
            let scale = (3.0 * power / 10_f64.powf(known_db / 10.0)).sqrt();
            let samples: Vec<f32> = clean.iter().zip(noise(3)).map(|(x, noise)| x + (scale * noise) as f32).collect();
            assert_near(measured("logHNR_sma", &samples, rate_hz), known_db, 1.0, voice);
        }
    }
}
