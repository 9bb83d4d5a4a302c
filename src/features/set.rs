//! The names and settings of the feature sets, and what every set offers.

use std::ops::Range;

use super::{compare, functionals, logmel, prosody};
use crate::error::{Error, Result};

/// A family of feature columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FeatureSet {
    /// 40 log-mel bands and log energy, and their deltas.
    LogMel,
    /// The 65 ComParE descriptors and their deltas.
    Compare,
    /// The 6373 ComParE functionals: one row an utterance.
    CompareFunctionals,
    /// Pitch, energy, MFCCs, word statistics and positions, for emphasis.
    Prosody,
    /// The samples themselves, one a row, for models with their own front end.
    Waveform,
}

impl FeatureSet {
    /// Every set.
    pub const ALL: [Self; 5] = [Self::LogMel, Self::Compare, Self::CompareFunctionals, Self::Prosody, Self::Waveform];

    /// The version of the sets' definitions. A model names the one that it was trained on.
    pub const VERSION: u32 = 1;

    /// The name in models and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::LogMel => "logmel",
            Self::Compare => "compare",
            Self::CompareFunctionals => "compare-functionals",
            Self::Prosody => "prosody",
            Self::Waveform => "waveform",
        }
    }
}

impl std::str::FromStr for FeatureSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|set| set.name() == name).ok_or_else(|| {
            Error::Argument(format!("{name:?} is no feature set; choose {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

/// A feature set with its settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FeatureConfig {
    /// Which columns.
    pub set: FeatureSet,
    /// The rate that the audio is analysed at: 8000 or 16000.
    pub rate_hz: u32,
    /// The time between frames: 10, or for prosody 5 or 10.
    pub hop_ms: u32,
    /// Prosody's MFCC columns: 12, or 36 with deltas and accelerations.
    pub mfccs: u32,
}

impl FeatureConfig {
    /// The papers' settings. Audio at 8 kHz is analysed at that rate, and all other audio at 16 kHz.
    pub fn new(set: FeatureSet, input_rate_hz: u32) -> Self {
        let rate_hz = if input_rate_hz == 8000 { 8000 } else { 16000 };
        Self { set, rate_hz, hop_ms: if set == FeatureSet::Prosody { 5 } else { 10 }, mfccs: 12 }
    }

    /// Samples between frames.
    pub fn hop_samples(&self) -> usize {
        (self.rate_hz * self.hop_ms / 1000) as usize
    }

    /// Refuses settings that the set does not have.
    pub fn check(&self) -> Result<()> {
        let refuse = |message| Err(Error::Argument(message));
        if ![8000, 16000].contains(&self.rate_hz) {
            return refuse(format!("sample_rate is {}; features are analysed at 8000 or 16000 Hz", self.rate_hz));
        }
        if self.hop_ms != 10 && (self.hop_ms, self.set) != (5, FeatureSet::Prosody) {
            return refuse(format!("hop_ms is {}; it must be 10, or for prosody 5 or 10", self.hop_ms));
        }
        if ![12, 36].contains(&self.mfccs) {
            return refuse(format!("mfccs is {}; it must be 12 or 36", self.mfccs));
        }
        Ok(())
    }

    /// A new stream of this set's rows.
    pub fn source(&self) -> Result<Box<dyn RowSource>> {
        self.check()?;
        match self.set {
            FeatureSet::LogMel => Ok(Box::new(logmel::LogMel::new(self))),
            FeatureSet::Compare => compare::source(self),
            FeatureSet::CompareFunctionals => functionals::source(self),
            FeatureSet::Prosody => prosody::source(self),
            FeatureSet::Waveform => Ok(Box::new(Waveform { rate_hz: self.rate_hz })),
        }
    }
}

/// Turns audio at the analysis rate into rows. How the audio is chunked never changes a row.
pub trait RowSource: Send {
    /// The columns' names, in order.
    fn columns(&self) -> Vec<String>;

    /// Row t begins at t times this.
    fn hop_s(&self) -> f64;

    /// The length of the audio that one row describes.
    fn frame_s(&self) -> f64;

    /// The most audio that must follow the start of a row before the row comes.
    fn lookahead_s(&self) -> f64;

    /// Gives word times, in seconds from the start of the audio, before their audio is pushed.
    fn add_words(&mut self, _words_s: &[Range<f64>]) -> Result<()> {
        Err(Error::Argument("only the prosody set takes word timings".into()))
    }

    /// Appends the rows that `samples` completes.
    fn push(&mut self, samples: &[f32], rows: &mut Vec<f32>);

    /// Appends the remaining rows, and starts a new stream at time 0.
    fn finish(&mut self, rows: &mut Vec<f32>);
}

struct Waveform {
    rate_hz: u32,
}

impl RowSource for Waveform {
    fn columns(&self) -> Vec<String> {
        vec!["sample".into()]
    }

    fn hop_s(&self) -> f64 {
        1.0 / f64::from(self.rate_hz)
    }

    fn frame_s(&self) -> f64 {
        self.hop_s()
    }

    fn lookahead_s(&self) -> f64 {
        self.hop_s()
    }

    fn push(&mut self, samples: &[f32], rows: &mut Vec<f32>) {
        rows.extend_from_slice(samples);
    }

    fn finish(&mut self, _rows: &mut Vec<f32>) {}
}
