//! The settings of engines and streams.

use std::path::PathBuf;
use std::sync::Arc;

use crate::dsp::samples::check_rate;
use crate::error::{Error, Result};
use crate::model::Provider;

/// Where a detector's model comes from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum ModelSource {
    /// The default model inside the library.
    #[default]
    Embedded,
    /// An ONNX file that keeps the model contract.
    File(PathBuf),
    /// The detector is off.
    Off,
}

/// How serious a log message is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogLevel {
    /// A stream has failed.
    Error,
    /// Audio was dropped, or ONNX Runtime warns.
    Warning,
    /// What the engine has loaded.
    Info,
}

/// Receives log messages, from any thread.
pub type Logger = Arc<dyn Fn(LogLevel, &str) + Send + Sync>;

/// The settings of an [`Engine`](super::Engine).
#[derive(Clone, Default)]
pub struct EngineOptions {
    /// Threads that analyse the streams. With 0, each push does its own work.
    pub workers: usize,
    /// Where the models run.
    pub provider: Provider,
    /// The CUDA device's number.
    pub device: u32,
    /// The most GPU memory for each model, or 0 for no limit.
    pub memory_limit_bytes: u64,
    /// ONNX Runtime's library, in place of the usual look-up.
    pub runtime: Option<PathBuf>,
    /// The anger model.
    pub anger: ModelSource,
    /// The emphasis model.
    pub emphasis: ModelSource,
    /// A larger anger model, for the utterances that the first one doubts or finds angry.
    pub second_opinion: Option<PathBuf>,
    /// Where log messages go.
    pub log: Option<Logger>,
}

/// What a push does when the workers are behind and the stream's queue is full.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Overload {
    /// Drop the audio, and say so. For live calls.
    #[default]
    Drop,
    /// Wait for room. For recordings.
    Wait,
}

/// The settings of a [`Stream`](super::Stream).
#[derive(Debug, Clone, PartialEq)]
pub struct StreamOptions {
    /// The rate of the audio, from 8000 to 192000.
    pub rate_hz: u32,
    /// Whether to use the engine's anger model, if it has one.
    pub anger: bool,
    /// Whether to use the engine's emphasis model, if it has one.
    pub emphasis: bool,
    /// Whether emphasis is scored for the host's words, rather than found as spans.
    pub words: bool,
    /// How late a word may come after its audio, from 1 to 600 seconds.
    pub word_history_s: f64,
    /// Whether pauses end utterances. Without it, the host ends them.
    pub endpointing: bool,
    /// Whether utterances are also reported once a second while they last.
    pub early_scores: bool,
    /// How readily alerts fire, from 0 to 1.
    pub sensitivity: f32,
    /// With workers: the audio that may wait for them, from 100 to 600000 ms.
    pub queue_ms: u32,
    /// With workers: what happens past that.
    pub overload: Overload,
    /// With workers, endpointing and [`Overload::Drop`]: the open utterance ends when the next audio or gap is this
    /// much overdue. 0 turns that off.
    pub idle_timeout_ms: u32,
    /// The events that may wait to be polled, at least 1.
    pub max_events: usize,
    /// The host's name for the stream, which [`Engine::wait`](super::Engine::wait) returns.
    pub tag: u64,
}

impl Default for StreamOptions {
    fn default() -> Self {
        Self {
            rate_hz: 8000,
            anger: true,
            emphasis: true,
            words: false,
            word_history_s: 30.0,
            endpointing: true,
            early_scores: true,
            sensitivity: 0.5,
            queue_ms: 2000,
            overload: Overload::Drop,
            idle_timeout_ms: 500,
            max_events: 2048,
            tag: 0,
        }
    }
}

fn within<T: PartialOrd + std::fmt::Display>(name: &str, value: T, low: T, high: T) -> Result<()> {
    if low <= value && value <= high {
        return Ok(());
    }
    Err(Error::Argument(format!("{name} is {value}; it must be from {low} to {high}")))
}

impl EngineOptions {
    pub(super) fn check(&self) -> Result<()> {
        if self.second_opinion.is_some() && self.anger == ModelSource::Off {
            return Err(Error::Argument("a second opinion needs the anger detector on".into()));
        }
        within("workers", self.workers, 0, 1024)
    }
}

impl StreamOptions {
    pub(super) fn check(&self) -> Result<()> {
        check_rate(self.rate_hz)?;
        within("word_history_s", self.word_history_s, 1.0, 600.0)?;
        within("sensitivity", self.sensitivity, 0.0, 1.0)?;
        within("queue_ms", self.queue_ms, 100, 600_000)?;
        within("max_events", self.max_events, 1, u32::MAX as usize)
    }
}
