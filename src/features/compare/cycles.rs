//! Jitter, shimmer and the harmonics-to-noise ratio, period by period. Each period is found by matching its waveform
//! to the next (Boersma 1993), once, and then counts in every frame that holds it, by that frame's window.

use std::collections::VecDeque;
use std::f64::consts::PI;

use multiversion::multiversion;

use crate::dsp::pitch::{FRAME_MS, HOP_MS, WINDOW_SIGMA};
use crate::dsp::spectrum::gaussian;
use crate::dsp::vector::{self, LANES};

/// The audio that a frame reads: itself, and the longest period that can begin at its end.
pub(super) const SPAN_MS: usize = FRAME_MS + 30;

/// A period is sought within this share of the frame's, on either side.
const SEARCH: f32 = 0.15;
/// Lags that are correlated at once.
const BLOCK: usize = 2 * LANES;
/// Enough for the lowest pitch at 16 kHz.
const MOST_LAGS: usize = 96;
const LONGEST_PERIOD: usize = 312;
/// A period that matches the next less well than this has no length or amplitude to speak of.
const LEAST_MATCH: f32 = 0.5;
/// Praat's defaults: neighbours that differ by more than these factors are not compared.
const MOST_PERIOD_FACTOR: f32 = 1.3;
const MOST_AMPLITUDE_FACTOR: f32 = 1.6;
/// Keeps the ratio of harmonics to noise from -20 to 40 dB.
const CORRELATIONS: (f32, f32) = (0.01, 0.9999);
/// The size of the windowed sinc that shifts a period by a fraction of a sample.
const TAPS: usize = 12;
const PHASES: usize = 64;

pub(super) struct Tables {
    rate_hz: f32,
    hop_samples: usize,
    window: Vec<f32>,
    /// Phase p reads the signal p / PHASES after the sample under tap TAPS / 2 - 1.
    shifts: Vec<[f32; TAPS]>,
}

impl Tables {
    pub(super) fn new(rate_hz: u32) -> Self {
        let shift = |phase: usize| {
            let taps: [f64; TAPS] = std::array::from_fn(|tap| {
                let angle = PI * (tap as f64 - (TAPS / 2 - 1) as f64 - phase as f64 / PHASES as f64);
                if angle == 0.0 { 1.0 } else { angle.sin() / angle * (angle / TAPS as f64).cos().powi(2) }
            });
            taps.map(|tap| (tap / taps.iter().sum::<f64>()) as f32)
        };
        Self {
            rate_hz: rate_hz as f32,
            hop_samples: rate_hz as usize * HOP_MS / 1000,
            window: gaussian(rate_hz as usize * FRAME_MS / 1000, WINDOW_SIGMA),
            shifts: (0..=PHASES).map(shift).collect(),
        }
    }
}

/// One period, compared with the next.
#[derive(Clone, Copy)]
struct Cycle {
    /// The sample of the current frame at which the two meet.
    place: usize,
    length_samples: f32,
    /// Of this period and the next: the root of the summed squares.
    amplitudes: [f32; 2],
    /// The two periods' summed products.
    product: f32,
    /// Whether they match well enough to count for jitter and shimmer.
    clear: bool,
}

/// The periods of the current run of voiced frames.
#[derive(Default)]
pub(super) struct Chain {
    cycles: VecDeque<Cycle>,
    /// Where in the current frame the next period begins. None outside a run.
    next_start: Option<f32>,
}

impl Chain {
    /// Local jitter, DDP jitter and local shimmer as shares, and HNR in dB; each 0 where it is absent.
    /// `audio` is [`SPAN_MS`] long, and begins one hop after that of the call before.
    pub(super) fn describe(&mut self, tables: &Tables, audio: &[f32], f0_hz: f32) -> [f32; 4] {
        if f0_hz == 0.0 {
            self.cycles.clear();
            self.next_start = None;
            return [0.0; 4];
        }
        let period = tables.rate_hz / f0_hz;
        let mut start = self.next_start.unwrap_or_else(|| before_pulse(audio, 0.0, period));
        while start + period < tables.window.len() as f32 {
            let cycle = compare_periods(tables, audio, start as usize, period);
            start = if cycle.clear {
                start + cycle.length_samples
            } else {
                before_pulse(audio, start + period / 2.0, period)
            };
            self.cycles.push_back(cycle);
        }
        let values = self.summarise(&tables.window);

        self.next_start = Some(start - tables.hop_samples as f32);
        while self.cycles.front().is_some_and(|cycle| cycle.place < tables.hop_samples) {
            self.cycles.pop_front();
        }
        self.cycles.iter_mut().for_each(|cycle| cycle.place -= tables.hop_samples);
        values
    }

    fn summarise(&self, window: &[f32]) -> [f32; 4] {
        let [mut jitter, mut ddp, mut shimmer, mut correlation] = [Ratio::default(); 4];
        let near = |a: f32, b: f32, factor: f32| a < factor * b && b < factor * a;
        let (mut last_length, mut last_change) = (None, None::<f32>);
        for cycle in &self.cycles {
            let (weight, length, [first, second]) = (window[cycle.place], cycle.length_samples, cycle.amplitudes);
            correlation.add(weight, cycle.product, first * second);
            if cycle.clear && near(first, second, MOST_AMPLITUDE_FACTOR) {
                shimmer.add(weight, (second - first).abs(), (first + second) / 2.0);
            }
            let last = last_length.filter(|&last| cycle.clear && near(last, length, MOST_PERIOD_FACTOR));
            let change = last.map(|last| length - last);
            if let Some(change) = change {
                jitter.add(weight, change.abs(), length);
                if let Some(last_change) = last_change {
                    ddp.add(weight, (change - last_change).abs(), length);
                }
            }
            (last_length, last_change) = (cycle.clear.then_some(length), change);
        }
        let r = correlation.value().clamp(CORRELATIONS.0, CORRELATIONS.1);
        let hnr_db = if correlation.value() == 0.0 { 0.0 } else { 10.0 * (r / (1.0 - r)).log10() };
        [jitter.value(), ddp.value(), shimmer.value(), hnr_db]
    }
}

/// The ratio of two weighted sums.
#[derive(Default, Clone, Copy)]
struct Ratio {
    above: f32,
    below: f32,
}

impl Ratio {
    fn add(&mut self, weight: f32, above: f32, below: f32) {
        self.above += weight * above;
        self.below += weight * below;
    }

    fn value(self) -> f32 {
        if self.below > f32::MIN_POSITIVE { self.above / self.below } else { 0.0 }
    }
}

/// A start within one period of `from` that lies a quarter period before a glottal pulse, so that a period holds one
/// pulse and its decay.
fn before_pulse(audio: &[f32], from: f32, period: f32) -> f32 {
    let samples = &audio[(from + period / 4.0) as usize..][..period as usize];
    let loudest = (0_u64..).zip(samples).map(|(i, sample)| u64::from(sample.abs().to_bits()) << 32 | i).max();
    from + loudest.map_or(0, |key| key as u32) as f32
}

/// Matches the `period` samples from `start` to those about one period later.
#[multiversion(targets("x86_64+avx2+fma"))]
fn compare_periods(tables: &Tables, audio: &[f32], start: usize, period: f32) -> Cycle {
    let first = &audio[start..][..period as usize];
    let shortest = ((1.0 - SEARCH) * period) as usize - 1;
    let lags = ((1.0 + SEARCH) * period) as usize + 3 - shortest;
    let mut matches = [0.0; MOST_LAGS + BLOCK];
    for (block, out) in matches[..lags.next_multiple_of(BLOCK)].as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let (mut products, mut energies) = ([0.0; BLOCK], [f32::MIN_POSITIVE; BLOCK]);
        for (sample, later) in first.iter().zip(audio[start + shortest + block * BLOCK..].windows(BLOCK)) {
            for lag in 0..BLOCK {
                products[lag] += sample * later[lag];
                energies[lag] += later[lag] * later[lag];
            }
        }
        for lag in 0..BLOCK {
            out[lag] = products[lag] / energies[lag].sqrt();
        }
    }
    let height = vector::highest(&matches[1..lags - 1]);
    let best = (1..lags - 1).find(|&lag| matches[lag] == height).unwrap_or(lags / 2);
    let (offset, _) = vector::parabola_peak([matches[best - 1], matches[best], matches[best + 1]]);
    let length_samples = (shortest + best) as f32 + offset;

    // The parabola finds the place of the match well, but not its height: that needs the period itself, shifted.
    let whole = length_samples as usize;
    let taps = &tables.shifts[((length_samples - whole as f32) * PHASES as f32 + 0.5) as usize];
    let mut second = [0.0; LONGEST_PERIOD];
    let source = audio[start + whole + 1 - TAPS / 2..].windows(LANES + TAPS).step_by(LANES);
    for (out, source) in second[..first.len().next_multiple_of(LANES)].as_chunks_mut::<LANES>().0.iter_mut().zip(source)
    {
        let mut sums = [0.0; LANES];
        for (tap, weight) in taps.iter().enumerate() {
            for lane in 0..LANES {
                sums[lane] += weight * source[tap + lane];
            }
        }
        *out = sums;
    }
    let second = &second[..first.len()];
    let amplitudes = [vector::dot(first, first).sqrt(), vector::dot(second, second).sqrt()];
    let product = vector::dot(first, second);
    let clear = product > LEAST_MATCH * amplitudes[0] * amplitudes[1] && offset.abs() < 1.0;
    Cycle { place: start + first.len(), length_samples, amplitudes, product, clear }
}
