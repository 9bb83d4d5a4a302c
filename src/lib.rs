//! Hears anger and word emphasis in live speech.

pub mod error;

pub mod dsp;
pub mod features;
#[cfg(feature = "files")]
pub mod files;

mod ffi;

pub use dsp::samples::Samples;
pub use error::{Error, Result};
