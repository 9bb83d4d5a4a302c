//! Seeded test signals.

use std::f64::consts::TAU;

/// Even noise from -1 to 1, with a mean square of a third.
pub fn noise(seed: u64) -> impl Iterator<Item = f64> {
    // Knuth's linear congruential generator.
    let step =
        |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    std::iter::successors(Some(seed), step).skip(2).map(|state| (state >> 11) as f64 / (1_u64 << 52) as f64 - 1.0)
}

/// The harmonics of `f0_hz(time_s)` from `lowest_hz` to 3400 Hz, falling by 6 dB an octave.
pub fn harmonics(rate_hz: u32, length_s: f64, lowest_hz: f64, f0_hz: impl Fn(f64) -> f64) -> Vec<f32> {
    let (step_s, mut phase) = (1.0 / f64::from(rate_hz), 0.0);
    let sample = |n: u32| {
        let f0_hz = f0_hz(f64::from(n) * step_s);
        phase += TAU * f0_hz * step_s;
        let orders = (1..=(3400.0 / f0_hz) as u32).map(f64::from).filter(|order| order * f0_hz >= lowest_hz);
        orders.map(|order| 0.2 * (order * phase).sin() / order).sum::<f64>() as f32
    };
    (0..(length_s / step_s).round() as u32).map(sample).collect()
}

/// A vowel with one glottal pulse for each period and amplitude. Pulses fall between samples, where they are due.
pub fn vowel(rate_hz: u32, periods_s: &[f64], amplitudes: &[f64]) -> Vec<f32> {
    const FORMANTS: [(f64, f64); 3] = [(650.0, 0.5), (1150.0, 0.25), (2500.0, 0.08)];
    const DECAY_S: f64 = 0.0008;
    let rate_hz = f64::from(rate_hz);
    let mut samples = vec![0.0; (periods_s.iter().sum::<f64>() * rate_hz) as usize];
    let mut pulse_s = 0.0_f64;
    for (period_s, amplitude) in periods_s.iter().zip(amplitudes) {
        let ringing = samples.iter_mut().enumerate().skip((pulse_s * rate_hz).ceil() as usize);
        for (n, sample) in ringing.take((20.0 * DECAY_S * rate_hz) as usize) {
            let age_s = n as f64 / rate_hz - pulse_s;
            let formants: f64 = FORMANTS.iter().map(|(hz, level)| level * (TAU * hz * age_s).sin()).sum();
            *sample += (amplitude * formants * age_s / DECAY_S * (-age_s / DECAY_S).exp()) as f32;
        }
        pulse_s += period_s;
    }
    samples
}

/// Voiced glides, hiss and digital silence by turns.
pub fn babble(rate_hz: u32, length: usize, seed: u64) -> Vec<f32> {
    let (mut random, mut samples) = (noise(seed), Vec::new());
    while samples.len() < length {
        let [kind, length_s, start, glide] = [(); 4].map(|()| random.next().unwrap());
        let length_s = 0.16 + 0.14 * length_s;
        let count = (length_s * f64::from(rate_hz)) as usize;
        match kind {
            ..0.2 => samples.extend(harmonics(rate_hz, length_s, 0.0, |t| 190.0 * (1.5 * start + glide * t).exp2())),
            ..0.7 => samples.extend(random.by_ref().take(count).map(|x| (0.1 * start * x) as f32)),
            _ => samples.resize(samples.len() + count, 0.0),
        }
    }
    samples.truncate(length);
    samples
}
