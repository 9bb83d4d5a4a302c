//! The sample formats that hosts push, their checks, and their conversion to floats.

use multiversion::multiversion;

use super::g711;
use crate::error::{Error, Result};

/// The input rates that the library takes.
pub const RATES_HZ: std::ops::RangeInclusive<u32> = 8_000..=192_000;

/// Decoders and resamplers overshoot full scale a little; integer-scaled floats go far past this.
pub const FLOAT_LIMIT: f32 = 16.0;

/// One channel's audio.
#[derive(Debug, Clone, Copy)]
pub enum Samples<'a> {
    /// 16-bit linear PCM.
    I16(&'a [i16]),
    /// Floats with full scale at 1.0.
    F32(&'a [f32]),
    /// G.711 mu-law.
    Ulaw(&'a [u8]),
    /// G.711 A-law.
    Alaw(&'a [u8]),
}

/// Refuses a rate outside [`RATES_HZ`].
pub fn check_rate(rate_hz: u32) -> Result<()> {
    if RATES_HZ.contains(&rate_hz) {
        return Ok(());
    }
    Err(Error::Argument(format!("the sample rate is {rate_hz} Hz; it must be from 8000 to 192000 Hz")))
}

impl<'a> Samples<'a> {
    /// The number of samples.
    pub fn len(&self) -> usize {
        match self {
            Self::I16(samples) => samples.len(),
            Self::F32(samples) => samples.len(),
            Self::Ulaw(samples) | Self::Alaw(samples) => samples.len(),
        }
    }

    /// Whether there are no samples.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Successive parts of at most `size` samples.
    pub fn chunks(self, size: usize) -> impl Iterator<Item = Samples<'a>> {
        (0..self.len()).step_by(size).map(move |start| {
            let range = start..self.len().min(start + size);
            match self {
                Self::I16(samples) => Self::I16(&samples[range]),
                Self::F32(samples) => Self::F32(&samples[range]),
                Self::Ulaw(samples) => Self::Ulaw(&samples[range]),
                Self::Alaw(samples) => Self::Alaw(&samples[range]),
            }
        })
    }

    /// Refuses floats that are not audio.
    pub fn check(&self) -> Result<()> {
        let Self::F32(samples) = self else { return Ok(()) };
        if all_in_range(samples) {
            return Ok(());
        }
        let index = samples.iter().position(|&sample| !in_range(sample)).unwrap_or(0);
        let value = samples[index];
        let hint =
            if value.is_finite() { "; float audio has full scale 1.0, so divide 16-bit values by 32768" } else { "" };
        Err(Error::Audio(format!("sample {index} of this push is {value}{hint}")))
    }

    /// Appends the samples to `out`, with full scale at 1.0.
    pub fn append_to(&self, out: &mut Vec<f32>) {
        let start = out.len();
        out.resize(start + self.len(), 0.0);
        convert(*self, &mut out[start..]);
    }
}

#[inline(always)]
fn in_range(sample: f32) -> bool {
    sample.abs() <= FLOAT_LIMIT
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn all_in_range(samples: &[f32]) -> bool {
    let mut good = true;
    for &sample in samples {
        good &= in_range(sample);
    }
    good
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn convert(samples: Samples<'_>, out: &mut [f32]) {
    #[inline(always)]
    fn expand<T: Copy>(codes: &[T], out: &mut [f32], linear: impl Fn(T) -> i16) {
        for (out, &code) in out.iter_mut().zip(codes) {
            *out = f32::from(linear(code)) / 32768.0;
        }
    }
    match samples {
        Samples::F32(samples) => out.copy_from_slice(samples),
        Samples::I16(samples) => expand(samples, out, |sample| sample),
        Samples::Ulaw(codes) => expand(codes, out, g711::ulaw_to_i16),
        Samples::Alaw(codes) => expand(codes, out, g711::alaw_to_i16),
    }
}
