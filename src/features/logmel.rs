//! The anger paper's log-mel set: 40 bands and energy from 25 ms frames, and their deltas.

use multiversion::multiversion;
use rustfft::num_complex::Complex32;

use super::deltas::{Deltas, REACH};
use super::per_rate::PerRate;
use super::set::{FeatureConfig, RowSource};
use crate::dsp::framer::Framer;
use crate::dsp::mel::{FilterBank, corners_hz};
use crate::dsp::spectrum::{SpectrumPlan, hamming};
use crate::dsp::vector;

/// Mel bands in a frame.
pub const BANDS: usize = 40;
/// Values in a frame before deltas: the bands, then energy.
pub const STATIC: usize = BANDS + 1;
/// The length of a frame, as in both papers.
pub const FRAME_MS: u32 = 25;
/// The lower corner of the first band.
pub const LOWEST_HZ: f64 = 20.0;
/// Added before the logarithm. It lies under the quantisation noise of 16-bit audio.
const FLOOR: f32 = 1e-10;

/// One frame's natural logarithms of band power and, last, of mean square. The frame's mean is removed first.
pub type MelFrame = [f32; STATIC];

/// What all analysers of one rate share.
struct Tables {
    frame_samples: usize,
    spectrum: SpectrumPlan,
    bank: FilterBank,
}

/// The frame of digital silence: the logarithm of the floor.
pub const SILENCE: MelFrame = [-23.025_85; STATIC];

/// Analyses single frames.
pub struct MelAnalyser {
    tables: &'static Tables,
    scratch: Vec<Complex32>,
    power: Vec<f32>,
}

impl MelAnalyser {
    /// `rate_hz` must be 8000 or 16000.
    pub fn new(rate_hz: u32) -> Self {
        static TABLES: PerRate<Tables> = PerRate::new();
        let tables = TABLES.get(rate_hz, || {
            let frame_samples = (rate_hz * FRAME_MS / 1000) as usize;
            let spectrum = SpectrumPlan::new(hamming(frame_samples));
            let corners = corners_hz(BANDS, LOWEST_HZ, f64::from(rate_hz) / 2.0);
            let bank = FilterBank::triangles(&corners, rate_hz, spectrum.fft_size(), |hz| hz);
            Tables { frame_samples, spectrum, bank }
        });
        let fft_size = tables.spectrum.fft_size();
        Self { tables, scratch: vec![Complex32::ZERO; fft_size], power: vec![0.0; fft_size / 2 + 1] }
    }

    /// The samples in a frame.
    pub fn frame_samples(&self) -> usize {
        self.tables.frame_samples
    }

    /// `frame` holds [`Self::frame_samples`] samples.
    pub fn analyse(&mut self, frame: &[f32]) -> MelFrame {
        analyse(self, frame)
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn analyse(analyser: &mut MelAnalyser, frame: &[f32]) -> MelFrame {
    let mut values = [0.0; STATIC];
    // Two halves at a time, which halves the chain of additions that wait for each other.
    let (early, late) = frame.split_at(frame.len() / 2);
    let mean = vector::sum_pairs(early, late, |a, b| a + b) / frame.len() as f32;
    let squares = |a: f32, b: f32| (a - mean) * (a - mean) + (b - mean) * (b - mean);
    values[BANDS] = vector::sum_pairs(early, late, squares) / frame.len() as f32;
    analyser.tables.spectrum.power(frame, mean, &mut analyser.scratch, &mut analyser.power);
    analyser.tables.bank.apply(&analyser.power, &mut values[..BANDS]);
    for value in &mut values {
        *value = vector::ln(*value + FLOOR);
    }
    values
}

/// Whether most of the 82-column `rows` hold more power than an analysis at `rate_hz` can give. By Parseval's theorem
/// the bands sum to at most the mean square times the frame's length and half the FFT's. Twice the rate gives about
/// 1.6 times that.
pub fn made_above(rows: &[f32], rate_hz: u32) -> bool {
    let frame_samples = (rate_hz * FRAME_MS / 1000) as usize;
    let most = (frame_samples * frame_samples.next_power_of_two() / 2) as f32;
    let rows = rows.chunks_exact(2 * STATIC);
    // A sample of the rows tells as much as all of them.
    let heard = rows.clone().step_by(rows.len() / 64 + 1).filter(|row| row[BANDS] > SILENCE[BANDS] + 1.0);
    let over = |row: &[f32]| row[..BANDS].iter().map(|band| (band - row[BANDS]).exp()).sum::<f32>() > most;
    heard.map(|row| if over(row) { 1 } else { -1 }).sum::<i32>() > 0
}

/// The 82 columns, streaming.
pub struct LogMel {
    hop_s: f64,
    framer: Framer,
    analyser: MelAnalyser,
    deltas: Deltas,
}

impl LogMel {
    /// At the rate and hop of `config`.
    pub fn new(config: &FeatureConfig) -> Self {
        let analyser = MelAnalyser::new(config.rate_hz);
        let framer = Framer::new(analyser.frame_samples(), config.hop_samples());
        Self { hop_s: f64::from(config.hop_ms) / 1000.0, framer, analyser, deltas: Deltas::new(STATIC) }
    }
}

impl RowSource for LogMel {
    fn columns(&self) -> Vec<String> {
        let names = |suffix| {
            (0..BANDS).map(move |band| format!("logmel{suffix}[{band}]")).chain([format!("log_energy{suffix}")])
        };
        names("").chain(names("_de")).collect()
    }

    fn hop_s(&self) -> f64 {
        self.hop_s
    }

    fn frame_s(&self) -> f64 {
        f64::from(FRAME_MS) / 1000.0
    }

    fn lookahead_s(&self) -> f64 {
        self.frame_s() + REACH as f64 * self.hop_s
    }

    fn push(&mut self, samples: &[f32], rows: &mut Vec<f32>) {
        self.framer.push(samples, |frame| self.deltas.push(&self.analyser.analyse(frame), rows));
    }

    fn finish(&mut self, rows: &mut Vec<f32>) {
        self.framer.finish(|frame| self.deltas.push(&self.analyser.analyse(frame), rows));
        self.deltas.finish(rows);
    }
}
