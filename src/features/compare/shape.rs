//! The descriptors of a short frame's energy, and of the shape of its power spectrum. DC is left out of the shape.

use std::f32::consts::LOG2_E;
use std::ops::RangeInclusive;

use multiversion::multiversion;

use crate::dsp::vector::{self, LANES};

/// The columns that [`describe`] gives.
pub(super) const NAMES: [&str; 15] = [
    "fband250-650",
    "fband1000-4000",
    "spectralRollOff25.0",
    "spectralRollOff50.0",
    "spectralRollOff75.0",
    "spectralRollOff90.0",
    "spectralFlux",
    "spectralCentroid",
    "spectralEntropy",
    "spectralVariance",
    "spectralSkewness",
    "spectralKurtosis",
    "spectralSlope",
    "psySharpness",
    "spectralHarmonicity",
];

const BANDS_HZ: [RangeInclusive<f64>; 2] = [250.0..=650.0, 1000.0..=4000.0];
const ROLL_OFF_SHARES: [f32; 4] = [0.25, 0.5, 0.75, 0.9];
/// A spectrum with less power than this has no shape, and the descriptors that divide by its power are 0.
const NO_POWER: f32 = 1e-20;
/// The least variance that skewness and kurtosis divide by, in bins squared.
const LEAST_VARIANCE: f32 = 1e-6;
/// Bins above DC at 16 kHz.
const MOST_BINS: usize = 256;

/// Each table has one value for each bin above DC.
pub(super) struct Tables {
    bin_hz: f32,
    /// 1, 2, 3 and so on.
    indices: Vec<f32>,
    /// The share of each bin's width that lies in each band.
    bands: [Vec<f32>; 2],
    /// The weights that give the least-squares slope.
    slope: Vec<f32>,
    sharpness: Vec<f32>,
}

impl Tables {
    pub(super) fn new(rate_hz: u32, fft_size: usize) -> Self {
        let (bins, bin_hz) = (fft_size / 2, f64::from(rate_hz) / fft_size as f64);
        let table = |of_hz: &dyn Fn(f64) -> f64| (1..=bins).map(|bin| of_hz(bin as f64 * bin_hz) as f32).collect();
        let middle_hz = (bins + 1) as f64 / 2.0 * bin_hz;
        let spread: f64 = (1..=bins).map(|bin| (bin as f64 * bin_hz - middle_hz).powi(2)).sum();
        Self {
            bin_hz: bin_hz as f32,
            indices: table(&|hz| hz / bin_hz),
            bands: BANDS_HZ
                .map(|band| table(&|hz| ((hz - band.start()).min(band.end() - hz) / bin_hz + 0.5).clamp(0.0, 1.0))),
            slope: table(&|hz| (hz - middle_hz) / spread),
            // Zwicker and Fastl, Psychoacoustics: the Bark scale, and the weight of sharpness in acum.
            sharpness: table(&|hz| {
                let bark = 13.0 * (0.00076 * hz).atan() + 3.5 * (hz / 7500.0).powi(2).atan();
                0.11 * bark * (0.066 * (0.171 * bark).exp()).max(1.0)
            }),
        }
    }
}

/// The magnitudes of the frame before. The first frame has none, and no flux.
#[derive(Default)]
pub(super) struct Flux {
    magnitudes: Vec<f32>,
}

#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn rms(samples: &[f32]) -> f32 {
    (vector::dot(samples, samples) / samples.len() as f32).sqrt()
}

/// The columns in [`NAMES`], of the power in the bins from DC to Nyquist.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn describe(tables: &Tables, power: &[f32], flux: &mut Flux) -> [f32; NAMES.len()] {
    let power = &power[1..];
    let total = vector::sum(power);
    let scale = if total > NO_POWER { 1.0 / total } else { 0.0 };
    let [roll25, roll50, roll75, roll90] = if total > NO_POWER { roll_offs(power, total) } else { [0.0; 4] };

    let centroid = vector::dot(power, &tables.indices) * scale;
    let square = |bin: f32| (bin - centroid) * (bin - centroid);
    let variance = vector::sum_pairs(power, &tables.indices, |p, bin| p * square(bin)) * scale;
    let third = vector::sum_pairs(power, &tables.indices, |p, bin| p * square(bin) * (bin - centroid)) * scale;
    let fourth = vector::sum_pairs(power, &tables.indices, |p, bin| p * square(bin) * square(bin)) * scale;
    let spread = variance.max(LEAST_VARIANCE);

    let mut terms = [0.0; MOST_BINS];
    let terms = &mut terms[..power.len()];
    for (term, p) in terms.iter_mut().zip(power) {
        *term = -vector::ln(p * scale + f32::MIN_POSITIVE);
    }
    let entropy = vector::dot(power, terms) * scale * LOG2_E;

    if flux.magnitudes.is_empty() {
        flux.magnitudes.extend(power.iter().map(|p| p.sqrt()));
    }
    for ((change, before), p) in terms.iter_mut().zip(&mut flux.magnitudes).zip(power) {
        (*change, *before) = (p.sqrt() - *before, p.sqrt());
    }

    [
        vector::dot(power, &tables.bands[0]),
        vector::dot(power, &tables.bands[1]),
        roll25 * tables.bin_hz,
        roll50 * tables.bin_hz,
        roll75 * tables.bin_hz,
        roll90 * tables.bin_hz,
        (vector::dot(terms, terms) / terms.len() as f32).sqrt(),
        centroid * tables.bin_hz,
        entropy,
        variance * tables.bin_hz * tables.bin_hz,
        third / (spread * spread.sqrt()),
        fourth / (spread * spread),
        vector::dot(power, &tables.slope),
        vector::dot(power, &tables.sharpness) * scale,
        peaks_to_valleys(power),
    ]
}

/// For each share, the first bin at which the power so far reaches it. The search goes by blocks, then by bins.
#[inline(always)]
fn roll_offs(power: &[f32], total: f32) -> [f32; 4] {
    let blocks = power.as_chunks::<LANES>().0;
    let (mut below, mut so_far) = ([f32::INFINITY; MOST_BINS / LANES], 0.0);
    for (below, p) in below.iter_mut().zip(blocks) {
        *below = so_far;
        so_far += ((p[0] + p[4]) + (p[2] + p[6])) + ((p[1] + p[5]) + (p[3] + p[7]));
    }
    let mut bins = [0.0; 4];
    for (bin, share) in bins.iter_mut().zip(ROLL_OFF_SHARES) {
        let target = share * total;
        let block = below.iter().map(|&sum| u32::from(sum < target)).sum::<u32>() - 1;
        let (mut so_far, mut short) = (below[block as usize], 0);
        for p in &blocks[block as usize][..LANES - 1] {
            so_far += p;
            short += u32::from(so_far < target);
        }
        *bin = (block * LANES as u32 + short + 1) as f32;
    }
    bins
}

/// The summed differences between successive peaks and valleys: the variation from the first turn to the last.
#[inline(always)]
fn peaks_to_valleys(power: &[f32]) -> f32 {
    let turns = |three: &[f32]| (three[1] > three[0]) != (three[2] > three[1]);
    let (Some(first), Some(last)) = (power.windows(3).position(turns), power.windows(3).rposition(turns)) else {
        return 0.0;
    };
    vector::sum_pairs(&power[first + 1..last + 1], &power[first + 2..last + 2], |a, b| (a - b).abs())
}
