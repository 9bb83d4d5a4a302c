//! Float files can hold what is not audio: NaN, infinity, or the values of 16-bit integers that were never scaled.

use crate::dsp::samples::Samples;
use crate::error::{Error, Result};

#[derive(Default)]
pub struct FloatCheck {
    /// Whether the values are those of 16-bit integers. The first block that is not silent decides.
    is_unscaled: Option<bool>,
    frames: u64,
}

impl FloatCheck {
    /// Brings `block` to a full scale of 1.0, or says where that fails.
    pub fn apply(&mut self, block: &mut [Vec<f32>], rate_hz: u32) -> Result<()> {
        if self.is_unscaled.is_none() {
            let count = |above: f32| block.iter().flatten().filter(|sample| sample.abs() > above).count();
            let sounding = count(0.0);
            // Clipped audio may stand at 1.0 for most of the time, and a click may go far past it.
            self.is_unscaled = (sounding > 0).then(|| 2 * count(0.999) > sounding && count(1.999) > 0);
        }
        let full_scale = if self.is_unscaled == Some(true) { 32768.0 } else { 1.0 };
        for samples in block.iter_mut() {
            samples.iter_mut().for_each(|sample| *sample /= full_scale);
            if Samples::F32(samples).check().is_err() {
                let index = samples.iter().position(|&sample| Samples::F32(&[sample]).check().is_err()).unwrap_or(0);
                let (time_s, value) =
                    ((self.frames + index as u64) as f64 / f64::from(rate_hz), samples[index] * full_scale);
                return Err(Error::Audio(format!(
                    "the sample at {time_s:.3} s is {value}; float audio must be finite, with full scale at 1.0"
                )));
            }
        }
        self.frames += block[0].len() as u64;
        Ok(())
    }

    pub fn warning(&self) -> Option<&'static str> {
        (self.is_unscaled == Some(true))
            .then_some("its floats have the range of 16-bit integers, so they were divided by 32768")
    }
}
