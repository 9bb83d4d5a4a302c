//! Signal processing with no I/O: sample formats, resampling, framing, spectra, filter banks and pitch.

pub mod framer;
pub mod g711;
pub mod mel;
pub mod pitch;
pub mod resample;
pub mod samples;
pub mod spectrum;
pub mod vector;
