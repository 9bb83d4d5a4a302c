//! What the prosody set takes from the mel bands: MFCCs and loudness.

use std::f32::consts::{LOG2_E, PI};
use std::sync::LazyLock;

use multiversion::multiversion;

use crate::dsp::mel::corners_hz;
use crate::dsp::vector;
use crate::features::deltas::append_with_deltas;
use crate::features::logmel::{BANDS, LOWEST_HZ, MelFrame};

/// Cepstral coefficients 1 to 12. Coefficient 0 is left out, so the level does not change them.
pub const MFCCS: usize = 12;
/// Every telephone line carries this band, and vowels stand out from consonants in it.
const LOUDNESS_HZ: std::ops::Range<f64> = 300.0..3400.0;

/// The orthonormal DCT-II, band by band, padded to two whole registers.
static DCT: LazyLock<[[f32; 16]; BANDS]> = LazyLock::new(|| {
    let weight = |band: usize, n: usize| (PI * n as f32 * (band as f32 + 0.5) / BANDS as f32).cos();
    std::array::from_fn(|band| std::array::from_fn(|i| (2.0 / BANDS as f32).sqrt() * weight(band, i + 1)))
});

/// `count` values a frame: 12 MFCCs, or 36 with their deltas and accelerations.
pub fn mfccs(mel: &[MelFrame], count: usize) -> Vec<f32> {
    let plain = cepstra(mel, &DCT);
    if count == MFCCS {
        return plain;
    }
    let (mut once, mut twice) = (Vec::new(), Vec::new());
    append_with_deltas(&plain, MFCCS, 0..mel.len(), &mut once);
    append_with_deltas(&once, 2 * MFCCS, 0..mel.len(), &mut twice);
    // A row of `twice` holds the deltas in both its second and its third quarter.
    twice.chunks_exact(4 * MFCCS).flat_map(|row| row[..2 * MFCCS].iter().chain(&row[3 * MFCCS..])).copied().collect()
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn cepstra(mel: &[MelFrame], dct: &[[f32; 16]; BANDS]) -> Vec<f32> {
    let mut out = Vec::with_capacity(mel.len() * MFCCS);
    for frame in mel {
        let mut sums = [0.0; 16];
        for (weights, band) in dct.iter().zip(frame) {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum += weight * band;
            }
        }
        out.extend_from_slice(&sums[..MFCCS]);
    }
    out
}

/// ln of the squared sum of the telephone band's magnitudes: it moves with the level as log energy does, but
/// weighs the upper formants more, which vocal effort raises (Sluijter and van Heuven 1996).
pub fn loudness(mel: &[MelFrame], rate_hz: u32) -> Vec<f32> {
    let corners = corners_hz(BANDS, LOWEST_HZ, f64::from(rate_hz) / 2.0);
    weighted_loudness(mel, &std::array::from_fn(|band| f32::from(LOUDNESS_HZ.contains(&corners[band + 1]))))
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn weighted_loudness(mel: &[MelFrame], weights: &[f32; BANDS]) -> Vec<f32> {
    let mut out = Vec::with_capacity(mel.len());
    for frame in mel {
        out.push(2.0 * vector::ln(vector::sum_pairs(&frame[..BANDS], weights, |band, w| w * exp(0.5 * band))));
    }
    out
}

/// e to the `x`, within 0.01%, for `x` from -80 to 80. Unlike `f32::exp`, it vectorises.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding 1.5 * 2^23 rounds to a whole number and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) / LOG2_E;
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0))));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}
