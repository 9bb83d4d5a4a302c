//! The descriptors of the 26 mel bands: the auditory spectrum with and without RASTA (Hermansky 1990, 1994), and MFCCs.

use std::array::from_fn;
use std::f64::consts::PI;

use multiversion::multiversion;

use super::{Frame, LOUDNESS, MFCC, RASTA};
use crate::dsp::mel::{FilterBank, corners_hz, hz_to_mel};
use crate::dsp::vector::{self, LANES};

pub(super) const BANDS: usize = 26;
pub(super) const MFCCS: usize = 14;

/// The bands, padded to whole registers.
const WIDE: usize = BANDS.next_multiple_of(LANES);
const LOWEST_HZ: f64 = 20.0;
/// The least power in a band: HTK's floor of 1, on the scale of 16-bit samples.
const FLOOR: f32 = 1.0 / (32768.0 * 32768.0);
/// The power law from intensity to loudness.
const COMPRESSION: f32 = 0.33;
const LIFTER: f64 = 22.0;
/// exp(-2 pi * 1 Hz * 10 ms), which puts the lower edge of the pass band at 1 Hz.
const RASTA_POLE: f32 = 0.939_1;
/// Keeps the filter's tail out of the subnormal range, where some processors are a hundred times slower.
const RASTA_BIAS: f32 = 1e-20;

pub(super) struct Tables {
    bank: FilterBank,
    /// The equal-loudness weight of each band after compression, and 0 for the padding.
    loudness: [f32; WIDE],
    /// The DCT and the lifter, from log bands to MFCCs.
    cepstrum: FilterBank,
}

impl Tables {
    pub(super) fn new(rate_hz: u32, fft_size: usize) -> Self {
        let corners = corners_hz(BANDS, LOWEST_HZ, f64::from(rate_hz) / 2.0);
        // Hermansky 1990, eq. 7, in hertz.
        let equal_loudness = |f2: f64| (f2 / (f2 + 1.6e5)).powi(2) * (f2 + 1.44e6) / (f2 + 9.61e6);
        let loudness = |band: usize| equal_loudness(corners[band + 1].powi(2)).powf(f64::from(COMPRESSION)) as f32;
        // HTK book, eqs. 5.12 and 5.14.
        let cepstrum = FilterBank::new(MFCCS, BANDS, |i, band| {
            let (order, bands) = ((i + 1) as f64, BANDS as f64);
            let lifter = 1.0 + LIFTER / 2.0 * (PI * order / LIFTER).sin();
            (lifter * (2.0 / bands).sqrt() * (PI * order * (band as f64 + 0.5) / bands).cos()) as f32
        });
        Self {
            bank: FilterBank::triangles(&corners, rate_hz, fft_size, hz_to_mel),
            loudness: from_fn(|band| if band < BANDS { loudness(band) } else { 0.0 }),
            cepstrum,
        }
    }
}

/// The RASTA filter's state. It starts as if the first frame had always sounded.
#[derive(Default)]
pub(super) struct Rasta {
    /// The last four frames' log bands, newest first.
    inputs: Option<[[f32; WIDE]; 4]>,
    output: [f32; WIDE],
}

/// Fills in the columns of `frame` that come from the mel bands of `power`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn describe(tables: &Tables, power: &[f32], rasta: &mut Rasta, frame: &mut Frame) {
    let mut logs = [0.0; WIDE];
    tables.bank.apply(power, &mut logs);
    for value in &mut logs {
        *value = vector::ln(value.max(FLOOR));
    }

    let past = rasta.inputs.get_or_insert([logs; 4]);
    let (mut plain, mut filtered) = ([0.0; WIDE], [0.0; WIDE]);
    for band in 0..WIDE {
        // Hermansky and Morgan 1994, eq. 1. The zero of this numerator at 29 Hz ends the pass band.
        let slope = 0.2 * (logs[band] - past[3][band]) + 0.1 * (past[0][band] - past[2][band]);
        rasta.output[band] = RASTA_POLE * rasta.output[band] + slope + RASTA_BIAS;
        plain[band] = tables.loudness[band] * vector::exp(COMPRESSION * logs[band]);
        filtered[band] = tables.loudness[band] * vector::exp(COMPRESSION * rasta.output[band]);
    }
    *past = [logs, past[0], past[1], past[2]];

    frame[LOUDNESS] = vector::sum(&plain) / BANDS as f32;
    frame[LOUDNESS + 1] = vector::sum(&filtered) / BANDS as f32;
    frame[RASTA..][..BANDS].copy_from_slice(&filtered[..BANDS]);
    let mut mfccs = [0.0; MFCCS.next_multiple_of(LANES)];
    tables.cepstrum.apply(&logs, &mut mfccs);
    frame[MFCC..].copy_from_slice(&mfccs[..MFCCS]);
}
