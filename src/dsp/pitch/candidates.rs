//! One frame's pitch candidates. Subharmonic summation proposes them; the autocorrelation at each one's period
//! refines its frequency and says how periodic the frame is.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use multiversion::multiversion;
use rustfft::num_complex::Complex32;

use super::{FRAME_SAMPLES, HIGHEST_HZ, LOWEST_HZ, RATE_HZ, WINDOW_SIGMA};
use crate::dsp::mel::FilterBank;
use crate::dsp::spectrum::{SpectrumPlan, gaussian};
use crate::dsp::vector::{self, LANES};

/// Candidates kept for each frame.
pub(super) const CANDIDATES: usize = 4;

const FFT_SIZE: usize = FRAME_SAMPLES.next_power_of_two();
const BIN_HZ: f64 = RATE_HZ as f64 / FFT_SIZE as f64;
/// The bins under 1.5 kHz.
const BINS: usize = 96;
/// Points of the logarithmic frequency axis in an octave, as in Hermes's paper. Point 1 is the lowest pitch.
const PER_OCTAVE: f64 = 48.0;
/// Points that are tried as the pitch: the range searched, and a little on each side.
const GRID: usize = 176;
/// Points up to the last bin.
const AXIS: usize = 240;
const HARMONICS: usize = 12;
/// The point of the last harmonic lies this far above its fundamental's, at most.
const MAX_SHIFT: usize = 176;
/// Each harmonic counts this much less than the one before.
const COMPRESSION: f32 = 0.9;
/// The share of a harmonic's weight that is taken off for the spectrum halfway to the harmonic below. Without
/// this, twice the pitch wins where the fundamental is missing.
const VALLEY_WEIGHT: f32 = 0.9;
/// Bins under these fade out of the autocorrelation and of the sums, against rumble and hum.
const POWER_FADE_HZ: f32 = 140.0;
const AMPLITUDE_FADE_HZ: f32 = 200.0;
/// This share of the power above [`BINS`] counts as aperiodic, or a fricative's faint low end would pass for a voice.
const HIGH_WEIGHT: f32 = 0.35;
/// A peak under this share of the highest is no candidate.
const WEAKEST: f32 = 0.3;

/// A frame whose centre is this far under the recent peak level is silent, and is not analysed.
const SILENCE_RATIO: f32 = 0.02;
/// So is one under this RMS, which is one step of 16-bit audio.
const SILENCE_RMS: f32 = 3e-5;
/// The peak level falls by 3 dB a second.
const PEAK_DECAY: f32 = 0.9966;

/// What the path needs to know of a frame. An unused place has a salience of 0.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Candidates {
    /// Octaves above [`LOWEST_HZ`].
    pub octaves: [f32; CANDIDATES],
    /// The subharmonic sum, as a share of the frame's highest.
    pub salience: [f32; CANDIDATES],
    /// The normalised autocorrelation.
    pub periodicity: [f32; CANDIDATES],
    /// The frame's RMS as a share of the recent peak.
    pub level: f32,
    /// The highest subharmonic sum over the highest amplitude: about 1 for a lone tone, more for a row of harmonics.
    pub contrast: f32,
}

struct Tables {
    spectrum: SpectrumPlan,
    power_fade: [f32; BINS],
    amplitude_fade: [f32; BINS],
    to_axis: FilterBank,
    /// How far above a pitch the axis is read, and with what weight.
    comb: [(usize, f32); 2 * HARMONICS],
    /// For each point of the grid, the cosines that turn power into the autocorrelation at its period.
    cosines: Vec<[f32; BINS]>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let point_hz = |point: usize| f64::from(LOWEST_HZ) * ((point as f64 - 1.0) / PER_OCTAVE).exp2();
    let axis_bins: Vec<f64> = (0..AXIS).map(|point| point_hz(point) / BIN_HZ).collect();
    let window = gaussian(FRAME_SAMPLES, WINDOW_SIGMA);
    // Dividing by the window's own autocorrelation undoes its taper (Boersma 1993, eq. 9).
    let taper = |lag: f64| {
        let at = |lag: usize| f64::from(vector::dot(&window[lag..], &window[..FRAME_SAMPLES - lag]));
        (at(lag as usize) * (1.0 - lag.fract()) + at(lag as usize + 1) * lag.fract()) / at(0)
    };
    let cosines = (0..GRID).map(|point| {
        let lag = RATE_HZ as f64 / point_hz(point);
        let taper = taper(lag);
        std::array::from_fn(|bin| ((TAU * bin as f64 * lag / FFT_SIZE as f64).cos() / taper) as f32)
    });
    Tables {
        cosines: cosines.collect(),
        power_fade: std::array::from_fn(|bin| (bin as f32 * BIN_HZ as f32 / POWER_FADE_HZ).min(1.0).powi(4)),
        amplitude_fade: std::array::from_fn(|bin| (bin as f32 * BIN_HZ as f32 / AMPLITUDE_FADE_HZ).min(1.0).sqrt()),
        to_axis: FilterBank::new(AXIS, BINS, |point, bin| {
            (1.0 - (axis_bins[point] - bin as f64).abs()).max(0.0) as f32
        }),
        comb: std::array::from_fn(|i| {
            let weight = COMPRESSION.powi(i as i32 / 2) * if i % 2 == 0 { -VALLEY_WEIGHT } else { 1.0 };
            // The axis starts an octave early, to make room for the valley under the fundamental.
            ((PER_OCTAVE * ((i + 1) as f64).log2()).round() as usize, weight)
        }),
        spectrum: SpectrumPlan::new(window),
    }
});

/// Working space, on the stack so that a stream does not carry it.
pub(super) struct Scratch {
    fft: [Complex32; FFT_SIZE],
    power: [f32; FFT_SIZE / 2 + 1],
    axis: [f32; PER_OCTAVE as usize + GRID + MAX_SHIFT],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { fft: [Complex32::ZERO; _], power: [0.0; _], axis: [0.0; _] }
    }
}

/// Finds the candidates of one stream's frames, in order.
#[derive(Default)]
pub(super) struct Finder {
    peak_rms: f32,
}

impl Finder {
    pub(super) fn find(&mut self, frame: &[f32], scratch: &mut Scratch) -> Candidates {
        find(&mut self.peak_rms, frame.try_into().expect("the framer cuts whole frames"), &TABLES, scratch)
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn find(peak_rms: &mut f32, frame: &[f32; FRAME_SAMPLES], tables: &Tables, scratch: &mut Scratch) -> Candidates {
    let mean = vector::sum(frame) / FRAME_SAMPLES as f32;
    let centre = &frame[FRAME_SAMPLES / 3..2 * FRAME_SAMPLES / 3];
    let rms = (vector::sum_pairs(centre, centre, |x, _| (x - mean) * (x - mean)) / centre.len() as f32).sqrt();
    *peak_rms = (*peak_rms * PEAK_DECAY).max(rms).max(SILENCE_RMS);
    let mut found = Candidates { level: rms / *peak_rms, ..Candidates::default() };
    if found.level < SILENCE_RATIO || rms < SILENCE_RMS {
        return found;
    }

    tables.spectrum.power(frame, mean, &mut scratch.fft, &mut scratch.power);
    let (mut power, mut amplitude) = ([0.0; BINS], [0.0; BINS]);
    for bin in 0..BINS {
        power[bin] = scratch.power[bin] * tables.power_fade[bin];
        // Power to the 3/8, so that one harmonic on a formant does not outweigh the others.
        let fourth_root = scratch.power[bin].sqrt().sqrt();
        amplitude[bin] = fourth_root * fourth_root.sqrt() * tables.amplitude_fade[bin];
    }
    let total = vector::sum(&power) + HIGH_WEIGHT * vector::sum(&scratch.power[BINS..FFT_SIZE / 2]) + f32::MIN_POSITIVE;
    tables.to_axis.apply(&amplitude, &mut scratch.axis[PER_OCTAVE as usize..][..AXIS]);

    let peaks = highest_peaks(&subharmonic_sums(&scratch.axis, &tables.comb));
    found.contrast = peaks[0].1 / vector::highest(&amplitude).max(f32::MIN_POSITIVE);
    for (i, &(point, sum)) in peaks.iter().enumerate().take_while(|(_, peak)| peak.1 > WEAKEST * peaks[0].1) {
        let rows = &tables.cosines[point - 1..][..3];
        let correlations =
            [vector::dot(&rows[0], &power), vector::dot(&rows[1], &power), vector::dot(&rows[2], &power)];
        let (offset, correlation) = vector::parabola_peak(correlations);
        found.octaves[i] = (point as f32 - 1.0 + offset) / PER_OCTAVE as f32;
        found.salience[i] = sum / peaks[0].1;
        found.periodicity[i] = (correlation / total).clamp(0.0, 1.0);
    }
    found
}

#[inline(always)]
fn subharmonic_sums(axis: &[f32], comb: &[(usize, f32)]) -> [f32; GRID] {
    // Half the grid fits in the registers.
    const BLOCK: usize = GRID / 2;
    let mut sums = [0.0; GRID];
    for (block, out) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let mut sums = [0.0; BLOCK];
        for &(shift, weight) in comb.iter().take_while(|tooth| block * BLOCK + tooth.0 < PER_OCTAVE as usize + AXIS) {
            let shifted = &axis[block * BLOCK + shift..][..BLOCK];
            for point in 0..BLOCK {
                sums[point] += weight * shifted[point];
            }
        }
        *out = sums;
    }
    sums
}

/// The points and heights of the highest positive local maxima, in falling order; then heights of 0.
#[inline(always)]
fn highest_peaks(sums: &[f32; GRID]) -> [(usize, f32); CANDIDATES] {
    const POINT_BITS: i32 = 0xff;
    const { assert!(GRID <= POINT_BITS as usize && GRID.is_multiple_of(LANES)) };
    let last = (PER_OCTAVE as f32 * (HIGHEST_HZ / LOWEST_HZ).log2()) as usize + 2;
    // Positive floats order as their bits do, so one integer holds a peak's height and its place.
    let mut keys = [0; GRID];
    for point in 1..GRID - 1 {
        let is_peak = (sums[point] > sums[point - 1]) & (sums[point] >= sums[point + 1]) & (point <= last);
        keys[point] = if is_peak { sums[point].to_bits() as i32 & !POINT_BITS | point as i32 } else { 0 };
    }
    let (mut peaks, mut ceiling) = ([(0, 0.0); CANDIDATES], i32::MAX);
    for peak in &mut peaks {
        let mut highest = 0;
        for &key in &keys {
            highest = highest.max(if key < ceiling { key } else { 0 });
        }
        *peak = ((highest & POINT_BITS) as usize, f32::from_bits((highest & !POINT_BITS) as u32));
        ceiling = highest;
    }
    peaks
}
