//! Features alone: push audio of any rate, read rows. Needs no ONNX Runtime.

use std::ops::Range;

use super::set::{FeatureConfig, RowSource};
use crate::dsp::resample::Resampler;
use crate::dsp::samples::{Samples, check_rate};
use crate::error::{Error, Result};

/// Samples converted at a time, few enough to stay in the first-level cache.
const PART_SAMPLES: usize = 2048;

/// One stream of feature rows.
pub struct Extractor {
    source: Box<dyn RowSource>,
    columns: Vec<String>,
    input_rate_hz: u32,
    resampler: Resampler,
    floats: Vec<f32>,
    resampled: Vec<f32>,
    rows: Vec<f32>,
    /// Values at the front of `rows` that were already read.
    taken: usize,
}

impl Extractor {
    /// For audio at `input_rate_hz`, which is resampled to the rate of `config`.
    pub fn new(config: FeatureConfig, input_rate_hz: u32) -> Result<Self> {
        check_rate(input_rate_hz)?;
        let source = config.source()?;
        Ok(Self {
            columns: source.columns(),
            source,
            input_rate_hz,
            resampler: Resampler::new(input_rate_hz, config.rate_hz),
            floats: Vec::new(),
            resampled: Vec::new(),
            rows: Vec::new(),
            taken: 0,
        })
    }

    /// The columns' names, in order.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Row t begins at t times this.
    pub fn hop_s(&self) -> f64 {
        self.source.hop_s()
    }

    /// The length of the audio that one row describes.
    pub fn frame_s(&self) -> f64 {
        self.source.frame_s()
    }

    /// The most audio that must follow the start of a row before the row can be read.
    pub fn lookahead_s(&self) -> f64 {
        self.source.lookahead_s() + self.resampler.lookahead_samples() as f64 / f64::from(self.input_rate_hz)
    }

    /// Gives the prosody set its words' times, in order and before their audio.
    pub fn add_words(&mut self, words_s: &[Range<f64>]) -> Result<()> {
        self.source.add_words(words_s)
    }

    /// Analyses `samples`. If they are refused, none of them is taken.
    pub fn push(&mut self, samples: Samples<'_>) -> Result<()> {
        samples.check()?;
        self.forget_read_rows();
        for part in samples.chunks(PART_SAMPLES) {
            self.floats.clear();
            part.append_to(&mut self.floats);
            self.resampled.clear();
            self.resampler.push(&self.floats, &mut self.resampled);
            self.source.push(&self.resampled, &mut self.rows);
        }
        Ok(())
    }

    /// Makes the remaining rows. The next push starts a new recording at time 0.
    pub fn finish(&mut self) {
        self.forget_read_rows();
        self.resampled.clear();
        self.resampler.finish(&mut self.resampled);
        self.source.push(&self.resampled, &mut self.rows);
        self.source.finish(&mut self.rows);
    }

    /// The number of rows that wait to be read.
    pub fn available(&self) -> usize {
        (self.rows.len() - self.taken) / self.columns.len()
    }

    /// Takes up to `max_rows` rows, one after another.
    pub fn read(&mut self, max_rows: usize) -> &[f32] {
        let start = self.taken;
        self.taken += max_rows.min(self.available()) * self.columns.len();
        &self.rows[start..self.taken]
    }

    /// Only once half is read, so that a slow reader does not make every push move the backlog.
    fn forget_read_rows(&mut self) {
        if 2 * self.taken >= self.rows.len() {
            self.rows.drain(..std::mem::take(&mut self.taken));
        }
    }
}

/// Refuses `values` that are not whole, finite rows of `width` columns.
pub fn check_rows(values: &[f32], width: usize) -> Result<()> {
    if width == 0 || values.is_empty() || !values.len().is_multiple_of(width) {
        return Err(Error::Argument(format!("{} values are not one or more rows of {width} columns", values.len())));
    }
    match values.iter().position(|value| !value.is_finite()) {
        Some(i) => Err(Error::Argument(format!("row {}, column {} is {}", i / width, i % width, values[i]))),
        None => Ok(()),
    }
}
