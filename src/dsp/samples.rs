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
        convert(*self, out);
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
fn convert(samples: Samples<'_>, out: &mut Vec<f32>) {
    #[inline(always)]
    fn append<T: Copy>(codes: &[T], out: &mut Vec<f32>, value: impl Fn(T) -> f32) {
        // Not `extend`, whose loop may stay outside this function and so lose its instruction set.
        out.reserve(codes.len());
        for (slot, &code) in out.spare_capacity_mut().iter_mut().zip(codes) {
            slot.write(value(code));
        }
        // SAFETY: room for that many was reserved, and the loop has written them all.
        unsafe { out.set_len(out.len() + codes.len()) };
    }
    let scaled = |sample: i16| f32::from(sample) / 32768.0;
    match samples {
        // The addition keeps this a vector loop. glibc's memcpy is several times slower at these sizes on AMD's Zen.
        Samples::F32(samples) => append(samples, out, |sample| sample + 0.0),
        Samples::I16(samples) => append(samples, out, scaled),
        Samples::Ulaw(codes) => append(codes, out, |code| scaled(g711::ulaw_to_i16(code))),
        Samples::Alaw(codes) => append(codes, out, |code| scaled(g711::alaw_to_i16(code))),
    }
}
