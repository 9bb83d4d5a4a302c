//! The 65 ComParE descriptors and their deltas, written from their textbook definitions.

mod auditory;
mod contours;
mod crossings;
mod cycles;
mod shape;

use rustfft::num_complex::Complex32;

use self::auditory::{BANDS, MFCCS};
use self::contours::Contours;
use super::per_rate::PerRate;
use super::set::{FeatureConfig, RowSource};
use crate::dsp::pitch::{self, PitchFrame, PitchTracker};
use crate::dsp::spectrum::{SpectrumPlan, hamming};
use crate::error::Result;

/// Descriptors in a row. Their deltas follow them.
pub const DESCRIPTORS: usize = 65;
/// The first descriptors are those of voicing. In them, zero means absent.
pub const VOICING: usize = 6;
/// The time between rows.
pub const HOP_S: f64 = pitch::HOP_MS as f64 / 1000.0;

/// The frame of the energy and spectral descriptors. The others use the pitch tracker's.
const SHORT_FRAME_MS: usize = 20;

// Where each group of columns begins.
const CYCLES: usize = 2;
const LOUDNESS: usize = VOICING;
const RMS: usize = 8;
const CROSSINGS: usize = 9;
const RASTA: usize = 10;
const SHAPE: usize = RASTA + BANDS;
const MFCC: usize = SHAPE + shape::NAMES.len();
const _: () = assert!(MFCC + MFCCS == DESCRIPTORS);

/// One frame's descriptors, without deltas.
type Frame = [f32; DESCRIPTORS];

/// The names of the 130 columns.
pub fn columns() -> Vec<String> {
    const FIRST: [&str; RASTA] = [
        "F0final",
        "voicingFinalUnclipped",
        "jitterLocal",
        "jitterDDP",
        "shimmerLocal",
        "logHNR",
        "audspec_lengthL1norm",
        "audspecRasta_lengthL1norm",
        "pcm_RMSenergy",
        "pcm_zcr",
    ];
    let names = |suffix| {
        (FIRST.into_iter().map(move |name| format!("{name}_{suffix}")))
            .chain((0..BANDS).map(move |band| format!("audSpec_Rfilt_{suffix}[{band}]")))
            .chain(shape::NAMES.map(|name| format!("pcm_fftMag_{name}_{suffix}")))
            .chain((1..=MFCCS).map(move |i| format!("mfcc_{suffix}[{i}]")))
    };
    names("sma").chain(names("sma_de")).collect()
}

pub(super) fn source(config: &FeatureConfig) -> Result<Box<dyn RowSource>> {
    Ok(Box::new(Compare::new(config.rate_hz)))
}

/// What all streams of one rate share.
struct Tables {
    spectrum: SpectrumPlan,
    auditory: auditory::Tables,
    shape: shape::Tables,
    cycles: cycles::Tables,
}

impl Tables {
    fn shared(rate_hz: u32) -> &'static Self {
        static TABLES: PerRate<Tables> = PerRate::new();
        TABLES.get(rate_hz, || {
            let spectrum = SpectrumPlan::new(hamming(rate_hz as usize * SHORT_FRAME_MS / 1000));
            Self {
                auditory: auditory::Tables::new(rate_hz, spectrum.fft_size()),
                shape: shape::Tables::new(rate_hz, spectrum.fft_size()),
                cycles: cycles::Tables::new(rate_hz),
                spectrum,
            }
        })
    }
}

/// What one frame's descriptors need of the frames before.
#[derive(Default)]
struct Memory {
    rasta: auditory::Rasta,
    flux: shape::Flux,
    crossings: crossings::Counter,
    cycles: cycles::Chain,
}

/// The 130 columns, streaming. A frame is described once its pitch is settled.
pub(super) struct Compare {
    tables: &'static Tables,
    samples_per_ms: usize,
    tracker: PitchTracker,
    settled: Vec<PitchFrame>,
    /// Begins at the first sample of the next frame to describe.
    audio: Vec<f32>,
    scratch: Vec<Complex32>,
    power: Vec<f32>,
    memory: Memory,
    contours: Contours,
}

impl Compare {
    /// `rate_hz` must be 8000 or 16000.
    pub(super) fn new(rate_hz: u32) -> Self {
        let tables = Tables::shared(rate_hz);
        Self {
            tables,
            samples_per_ms: rate_hz as usize / 1000,
            tracker: PitchTracker::new(rate_hz),
            settled: Vec::new(),
            audio: Vec::new(),
            scratch: vec![Complex32::ZERO; tables.spectrum.fft_size()],
            power: vec![0.0; tables.spectrum.fft_size() / 2 + 1],
            memory: Memory::default(),
            contours: Contours::default(),
        }
    }

    fn describe_settled(&mut self, rows: &mut Vec<f32>) {
        // The tracker has seen all the audio that the cycles read, by the time that it settles a frame.
        const { assert!(cycles::SPAN_MS + pitch::HOP_MS <= pitch::LOOKAHEAD_MS) };
        let [hop, short, long, span] =
            [pitch::HOP_MS, SHORT_FRAME_MS, pitch::FRAME_MS, cycles::SPAN_MS].map(|ms| ms * self.samples_per_ms);
        let (tables, memory) = (self.tables, &mut self.memory);
        for (t, pitch) in self.settled.iter().enumerate() {
            let audio = &self.audio[t * hop..][..span];
            let mut frame = [0.0; DESCRIPTORS];
            frame[..CYCLES].copy_from_slice(&[pitch.f0_hz, pitch.voicing]);
            frame[CYCLES..VOICING].copy_from_slice(&memory.cycles.describe(&tables.cycles, audio, pitch.f0_hz));
            frame[RMS] = shape::rms(&audio[..short]);
            frame[CROSSINGS] = memory.crossings.rate(&audio[..long], hop);
            tables.spectrum.power(&audio[..short], 0.0, &mut self.scratch, &mut self.power);
            auditory::describe(&tables.auditory, &self.power, &mut memory.rasta, &mut frame);
            frame[SHAPE..MFCC].copy_from_slice(&shape::describe(&tables.shape, &self.power, &mut memory.flux));
            self.contours.push(&frame, rows);
        }
        self.audio.drain(..self.settled.len() * hop);
        self.settled.clear();
    }
}

impl RowSource for Compare {
    fn columns(&self) -> Vec<String> {
        columns()
    }

    fn hop_s(&self) -> f64 {
        HOP_S
    }

    fn frame_s(&self) -> f64 {
        pitch::FRAME_MS as f64 / 1000.0
    }

    fn lookahead_s(&self) -> f64 {
        (pitch::LOOKAHEAD_MS + contours::REACH * pitch::HOP_MS) as f64 / 1000.0
    }

    fn push(&mut self, samples: &[f32], rows: &mut Vec<f32>) {
        // In parts, so that one long push does not leave a long buffer behind.
        for part in samples.chunks(256 * self.samples_per_ms) {
            self.audio.extend_from_slice(part);
            self.tracker.push(part, &mut self.settled);
            self.describe_settled(rows);
        }
    }

    fn finish(&mut self, rows: &mut Vec<f32>) {
        self.audio.resize(self.audio.len() + cycles::SPAN_MS * self.samples_per_ms, 0.0);
        self.tracker.finish(&mut self.settled);
        self.describe_settled(rows);
        self.contours.finish(rows);
        self.audio.clear();
        self.memory = Memory::default();
    }
}
