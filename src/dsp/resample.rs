//! Polyphase windowed-sinc resampling. Output sample n lies exactly at time n / rate, with no delay and
//! no drift, and chunking never changes a sample. Block-FFT resamplers give neither guarantee for every rate.

use std::array::from_fn;
use std::collections::HashMap;
use std::f64::consts::PI;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use multiversion::multiversion;

use super::samples::Samples;
use super::vector::{LANES, across_each};

/// Half the filter's length, in periods of the lower rate. With the next two: flat to 0.85 of Nyquist,
/// and 65 dB down from 1.07 of it.
const HALF_WIDTH: f64 = 20.0;
const CUTOFF: f64 = 0.96;
const KAISER_BETA: f64 = 6.5;
/// Rates with no small common ratio use the nearest earlier of this many phases for each period of the lower rate.
const MAX_PHASES: f64 = 2048.0;
/// Outputs are made in groups. Their kernels are shifted onto one window of the input, so they share its loads.
const GROUP: usize = 8;

/// The weights of [`LANES`] inputs in each output of a group.
#[repr(align(32))]
struct Block([[f32; LANES]; GROUP]);

struct Filter {
    /// The rates' ratio in lowest terms: `up` outputs for every `down` inputs.
    up: u64,
    down: u64,
    /// The places between two inputs at which a group can begin.
    phases: u64,
    /// The inputs in a group's window, and those of them before its first output.
    window: usize,
    lead: usize,
    blocks: Vec<Block>,
}

impl Filter {
    fn design(from_hz: u32, to_hz: u32) -> Self {
        let divisor = gcd(from_hz, to_hz);
        let (up, down) = (to_hz / divisor, from_hz / divisor);
        let step = f64::from(down) / f64::from(up);
        let scale = step.recip().min(1.0);
        let half = (HALF_WIDTH / scale).ceil();
        let window = ((2.0 * half + (GROUP - 1) as f64 * step).ceil() as usize).next_multiple_of(LANES);
        let phases = (up / gcd(up, GROUP as u32)).min((MAX_PHASES * scale) as u32);
        let weight = |distance: f64| {
            let angle = PI * CUTOFF * scale * distance;
            let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
            let inside = 1.0 - (distance / half).powi(2);
            if inside > 0.0 { sinc * bessel_i0(KAISER_BETA * inside.sqrt()) } else { 0.0 }
        };
        let blocks = (0..phases).flat_map(|phase| {
            let kernels: [Vec<f32>; GROUP] = from_fn(|output| {
                let centre = half - 1.0 + f64::from(phase) / f64::from(phases) + output as f64 * step;
                let kernel: Vec<f64> = (0..window).map(|input| weight(input as f64 - centre)).collect();
                let gain: f64 = kernel.iter().sum();
                kernel.iter().map(|weight| (weight / gain) as f32).collect()
            });
            (0..window / LANES).map(move |block| Block(from_fn(|output| kernels[output].as_chunks().0[block])))
        });
        let (up, down, lead) = (up.into(), down.into(), half as usize - 1);
        Self { up, down, phases: phases.into(), window, lead, blocks: blocks.collect() }
    }

    /// Streams of the same rates share one table, for as long as any of them lives. The newest table stays, since a
    /// folder's recordings mostly have one rate, and designing it can cost as much as analysing a short one.
    fn shared(from_hz: u32, to_hz: u32) -> Arc<Self> {
        type Tables = HashMap<(u32, u32), Weak<Filter>>;
        static TABLES: LazyLock<Mutex<(Tables, Option<Arc<Filter>>)>> = LazyLock::new(Mutex::default);
        let (tables, newest) = &mut *TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        tables.get(&(from_hz, to_hz)).and_then(Weak::upgrade).unwrap_or_else(|| {
            let filter = Arc::new(Self::design(from_hz, to_hz));
            tables.retain(|_, table| table.strong_count() > 0);
            tables.insert((from_hz, to_hz), Arc::downgrade(&filter));
            newest.insert(filter).clone()
        })
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn bessel_i0(x: f64) -> f64 {
    (1..20).rev().fold(1.0, |sum, k| 1.0 + sum * (x / f64::from(2 * k)).powi(2))
}

/// Converts one stream between two rates. n inputs give ceil(n * to / from) outputs.
pub struct Resampler {
    /// None where the rates are equal.
    filter: Option<Arc<Filter>>,
    /// Begins with the next group's window.
    waiting: Vec<f32>,
    /// How far the next output lies past an input sample, in units of 1 / up.
    fraction: u64,
}

impl Resampler {
    /// Both rates must be positive.
    pub fn new(from_hz: u32, to_hz: u32) -> Self {
        let filter = (from_hz != to_hz).then(|| Filter::shared(from_hz, to_hz));
        let lead = filter.as_ref().map_or(0, |filter| filter.lead);
        Self { filter, waiting: vec![0.0; lead], fraction: 0 }
    }

    /// Input samples that must follow a moment before the output for that moment comes.
    pub fn lookahead_samples(&self) -> usize {
        self.filter.as_ref().map_or(0, |filter| filter.window - filter.lead - 1)
    }

    /// Appends the outputs that `samples` completes.
    pub fn push(&mut self, samples: &[f32], out: &mut Vec<f32>) {
        let Some(filter) = &self.filter else { return Samples::F32(samples).append_to(out) };
        for part in samples.chunks(4096) {
            Samples::F32(part).append_to(&mut self.waiting);
            let used = convolve(filter, &self.waiting, &mut self.fraction, out);
            self.waiting.drain(..used);
        }
    }

    /// Appends the remaining outputs, and starts a new stream.
    pub fn finish(&mut self, out: &mut Vec<f32>) {
        let Some(filter) = &self.filter else { return };
        let left = (self.waiting.len() - filter.lead) as u64 * filter.up;
        let end = out.len() + left.saturating_sub(self.fraction).div_ceil(filter.down) as usize;
        self.waiting.resize(self.waiting.len() + filter.window, 0.0);
        convolve(filter, &self.waiting, &mut self.fraction, out);
        out.truncate(end);
        self.waiting.clear();
        self.waiting.resize(filter.lead, 0.0);
        self.fraction = 0;
    }
}

/// Returns how many inputs no later output needs.
#[multiversion(targets("x86_64+avx2+fma"))]
fn convolve(filter: &Filter, input: &[f32], fraction: &mut u64, out: &mut Vec<f32>) -> usize {
    let (mut position, length) = (0, filter.window / LANES);
    while let Some(window) = input.get(position..position + filter.window) {
        let blocks = &filter.blocks[(*fraction * filter.phases / filter.up) as usize * length..][..length];
        let mut sums = [[0.0; LANES]; GROUP];
        for (samples, Block(weights)) in window.as_chunks::<LANES>().0.iter().zip(blocks) {
            for output in 0..GROUP {
                for lane in 0..LANES {
                    sums[output][lane] += samples[lane] * weights[output][lane];
                }
            }
        }
        out.extend_from_slice(&across_each(sums));
        *fraction += GROUP as u64 * filter.down;
        position += (*fraction / filter.up) as usize;
        *fraction %= filter.up;
    }
    position
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(hz: f64, rate_hz: u32) -> Vec<f32> {
        (0..rate_hz).map(|n| (2.0 * PI * hz * f64::from(n) / f64::from(rate_hz)).sin() as f32).collect()
    }

    fn resampled(samples: &[f32], from_hz: u32, to_hz: u32, chunk: usize) -> Vec<f32> {
        let (mut resampler, mut out) = (Resampler::new(from_hz, to_hz), Vec::new());
        samples.chunks(chunk).for_each(|part| resampler.push(part, &mut out));
        resampler.finish(&mut out);
        out
    }

    #[test]
    fn a_tone_keeps_its_phase_and_length_at_any_rate() {
        for (from_hz, to_hz) in [(16000, 8000), (44100, 8000), (44101, 8000), (192_000, 8000), (8000, 16000)] {
            let out = resampled(&tone(3000.0, from_hz), from_hz, to_hz, 333);
            assert_eq!(out, resampled(&tone(3000.0, from_hz), from_hz, to_hz, usize::MAX));
            assert_eq!(out.len(), to_hz as usize);
            let errors = out.iter().zip(tone(3000.0, to_hz)).skip(100).take(7000).map(|(a, b)| (a - b).abs());
            assert!(errors.fold(0.0, f32::max) < 2e-3, "from {from_hz} Hz");
        }
    }

    #[test]
    fn any_length_gives_its_share_of_outputs() {
        for (from_hz, to_hz) in [(48000, 8000), (44100, 16000), (11025, 8000), (8000, 16000)] {
            let mut resampler = Resampler::new(from_hz, to_hz);
            for length in 0..400 {
                let mut out = Vec::new();
                resampler.push(&vec![0.5; length as usize], &mut out);
                resampler.finish(&mut out);
                assert_eq!(out.len() as u32, (length * to_hz).div_ceil(from_hz), "{length} at {from_hz} Hz");
            }
        }
    }

    #[test]
    fn a_tone_above_nyquist_does_not_alias() {
        let out = resampled(&tone(4400.0, 48000), 48000, 8000, 960);
        assert!(out[100..7900].iter().all(|sample| sample.abs() < 1e-3));
    }
}
