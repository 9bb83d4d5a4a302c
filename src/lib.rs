//! Hears anger and word emphasis in live speech.
//!
//! ```
//! use voxcue::{Engine, EngineOptions, Event, Samples, StreamOptions};
//!
//! let engine = Engine::new(EngineOptions::default())?;
//! let stream = engine.stream(StreamOptions { rate_hz: 8000, ..StreamOptions::default() })?;
//! stream.push(Samples::I16(&[0; 4000]))?;
//! stream.finish()?;
//! assert_eq!(stream.poll()?, Some(Event::End { time_s: 0.5 }));
//! # Ok::<(), voxcue::Error>(())
//! ```

// Each module imports only from those above it.
pub mod error;

pub mod dsp;

pub mod features;

pub mod model;

pub mod detect;

mod engine;

#[cfg(feature = "files")]
pub mod files;

mod ffi;

pub use detect::{Alert, Anger, CallState, DecidedBy, Emphasis, Event, Label, Tally, Utterance};
pub use dsp::samples::Samples;
pub use engine::{
    Engine, EngineInfo, EngineOptions, EngineStats, LogLevel, Logger, ModelSource, Overload, Stream, StreamOptions,
    StreamStats,
};
pub use error::{Error, Result};
pub use model::Provider;
