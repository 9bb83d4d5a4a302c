//! Triangular filter banks on the HTK mel scale.

use super::vector::LANES;

/// The HTK mel value of a frequency.
pub fn hz_to_mel(hz: f64) -> f64 {
    1127.0 * (hz / 700.0).ln_1p()
}

/// The inverse of [`hz_to_mel`].
pub fn mel_to_hz(mel: f64) -> f64 {
    700.0 * (mel / 1127.0).exp_m1()
}

/// The `bands + 2` corner frequencies, evenly spaced in mel. Band b peaks at corner b + 1.
pub fn corners_hz(bands: usize, low_hz: f64, high_hz: f64) -> Vec<f64> {
    let (low, high) = (hz_to_mel(low_hz), hz_to_mel(high_hz));
    (0..bands + 2).map(|i| mel_to_hz(low + (high - low) * i as f64 / (bands + 1) as f64)).collect()
}

/// Weighted sums of neighbouring bins, computed for [`LANES`] bands at a time.
#[derive(Debug, Clone)]
pub struct FilterBank {
    /// For each group of bands: its first bin, and the weights of that bin and the following ones.
    groups: Vec<(usize, Vec<[f32; LANES]>)>,
}

impl FilterBank {
    /// A bank whose weight for a band and a bin is `weight(band, bin)`.
    pub fn new(bands: usize, bins: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let groups = (0..bands).step_by(LANES).map(|first_band| {
            let of_bin =
                |bin| std::array::from_fn(|i| if first_band + i < bands { weight(first_band + i, bin) } else { 0.0 });
            let all: Vec<[f32; LANES]> = (0..bins).map(of_bin).collect();
            let used = |weights: &[f32; LANES]| weights.iter().any(|&weight| weight != 0.0);
            let first_bin = all.iter().position(used).unwrap_or(0);
            (first_bin, all[first_bin..=all.iter().rposition(used).unwrap_or(0)].to_vec())
        });
        Self { groups: groups.collect() }
    }

    /// Triangles of height 1 whose sides are straight on the axis `warp(hz)`.
    pub fn triangles(corners_hz: &[f64], rate_hz: u32, fft_size: usize, warp: impl Fn(f64) -> f64) -> Self {
        let corners: Vec<f64> = corners_hz.iter().map(|&hz| warp(hz)).collect();
        let bins: Vec<f64> =
            (0..=fft_size / 2).map(|bin| warp(bin as f64 * f64::from(rate_hz) / fft_size as f64)).collect();
        Self::new(corners.len() - 2, bins.len(), |band, bin| {
            let (low, peak, high) = (corners[band], corners[band + 1], corners[band + 2]);
            ((bins[bin] - low) / (peak - low)).min((high - bins[bin]) / (high - peak)).max(0.0) as f32
        })
    }

    /// Writes one value per band to `bands`.
    #[inline(always)]
    pub fn apply(&self, bins: &[f32], bands: &mut [f32]) {
        for ((first_bin, weights), out) in self.groups.iter().zip(bands.chunks_mut(LANES)) {
            let (weights, last_weights) = weights.as_chunks::<2>();
            let bins = &bins[*first_bin..];
            let mut sums =
                last_weights.first().map_or([0.0; LANES], |last| last.map(|weight| weight * bins[2 * weights.len()]));
            // Two bins a step, which halves the chain of additions that wait for each other.
            for (weights, bins) in weights.iter().zip(bins.as_chunks::<2>().0) {
                for lane in 0..LANES {
                    sums[lane] += weights[0][lane] * bins[0] + weights[1][lane] * bins[1];
                }
            }
            match <&mut [f32; LANES]>::try_from(&mut *out) {
                Ok(whole_group) => *whole_group = sums,
                Err(_) => out.copy_from_slice(&sums[..out.len()]),
            }
        }
    }
}
