//! The options that choose the models and where they run, and the engine that they make.

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use voxcue::{Engine, EngineInfo, EngineOptions, LogLevel, ModelSource, Provider, Stream, StreamOptions};

use crate::stop::{Result, complain};

#[derive(Args, Clone)]
#[command(next_help_heading = "Models")]
pub struct ModelOptions {
    /// Do not listen for anger
    #[arg(long)]
    pub no_anger: bool,
    /// Do not listen for emphasis
    #[arg(long)]
    pub no_emphasis: bool,
    /// An ONNX anger model, in place of the embedded one
    #[arg(long, value_name = "M", value_hint = ValueHint::FilePath)]
    pub anger_model: Option<PathBuf>,
    /// An ONNX emphasis model, in place of the embedded one
    #[arg(long, value_name = "M", value_hint = ValueHint::FilePath)]
    pub emphasis_model: Option<PathBuf>,
    /// A larger anger model, for the utterances that the first one doubts or finds angry
    #[arg(long, value_name = "M", value_hint = ValueHint::FilePath, conflicts_with = "no_anger")]
    pub second_opinion: Option<PathBuf>,
    /// How readily alerts fire, from 0 to 1. It changes no label or score
    #[arg(long, value_name = "0..1", default_value_t = StreamOptions::default().sensitivity, value_parser = fraction)]
    pub sensitivity: f32,
    /// Where the models run. It never falls back from cuda to cpu
    #[arg(long, default_value = "cpu",
          value_parser = PossibleValuesParser::new(["cpu", "cuda"]).try_map(|name| name.parse::<Provider>()))]
    pub provider: Provider,
    /// The CUDA device
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub device: u32,
    /// The most GPU memory for each model [default: no limit]
    #[arg(long, value_name = "MIB")]
    pub memory_limit: Option<u32>,
    /// The ONNX Runtime library to load, in place of the usual look-up
    #[arg(long, value_name = "LIBRARY", value_hint = ValueHint::FilePath)]
    pub runtime: Option<PathBuf>,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be a number from 0 to 1, such as 0.7")
}

/// An engine with no workers: each of the command's threads drives its own streams.
pub struct Models {
    engine: Engine,
    sensitivity: f32,
}

impl Models {
    pub fn load(options: &ModelOptions) -> Result<Self> {
        let source = |off, file: &Option<PathBuf>| match off {
            true => ModelSource::Off,
            false => file.clone().map_or(ModelSource::Embedded, ModelSource::File),
        };
        // Errors also come back from the call that met them, and are reported there with the recording's name.
        let log = |level, message: &str| {
            if level == LogLevel::Warning {
                complain(message);
            }
        };
        let engine = Engine::new(EngineOptions {
            workers: 0,
            provider: options.provider,
            device: options.device,
            memory_limit_bytes: u64::from(options.memory_limit.unwrap_or(0)) << 20,
            runtime: options.runtime.clone(),
            anger: source(options.no_anger, &options.anger_model),
            emphasis: source(options.no_emphasis, &options.emphasis_model),
            second_opinion: options.second_opinion.clone(),
            log: Some(Arc::new(log)),
        })?;
        Ok(Self { engine, sensitivity: options.sensitivity })
    }

    pub fn info(&self) -> EngineInfo<'_> {
        self.engine.info()
    }

    /// The models' names, to go into a sentence.
    pub fn names(&self) -> String {
        let info = self.info();
        let models = [info.anger, info.second_opinion, info.emphasis].into_iter().flatten();
        let names: Vec<&str> = models.map(|contract| contract.name.as_str()).collect();
        if names.is_empty() { "no model".into() } else { names.join(", ") }
    }

    /// With `curve` it gives early scores, if the model makes them anyway. Otherwise they would cost runs and feed the
    /// alerts, and asking for a report must change no result.
    pub fn stream(&self, rate_hz: u32, words: bool, curve: bool) -> Result<Stream> {
        let early_scores = curve && self.info().anger.is_some_and(|contract| contract.steps.is_some());
        let sensitivity = self.sensitivity;
        Ok(self.engine.stream(StreamOptions {
            rate_hz,
            words,
            early_scores,
            sensitivity,
            ..StreamOptions::default()
        })?)
    }
}
