//! Turns interleaved PCM, float and G.711 samples into one row of floats for each channel.

use multiversion::multiversion;

use super::codec::Codec;
use crate::dsp::g711::{alaw_to_i16, ulaw_to_i16};
use crate::error::Result;

/// The name of the one codec whose samples may not be audio.
pub const FLOAT: &str = "float";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sample {
    U8,
    I16,
    I24,
    /// 24 bits at the low end of 32, as ALSA records them.
    I24In32,
    I32,
    F32,
    F64,
    Ulaw,
    Alaw,
}

impl Sample {
    fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::Ulaw | Self::Alaw => 1,
            Self::I16 => 2,
            Self::I24 => 3,
            Self::I24In32 | Self::I32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }
}

pub struct Pcm {
    pub sample: Sample,
    pub big_endian: bool,
    pub channels: usize,
}

impl Codec for Pcm {
    fn name(&self) -> &'static str {
        match self.sample {
            Sample::F32 | Sample::F64 => FLOAT,
            Sample::Ulaw => "G.711 mu-law",
            Sample::Alaw => "G.711 A-law",
            _ => "PCM",
        }
    }

    fn unit(&self) -> (usize, usize) {
        (self.sample.bytes().saturating_mul(self.channels), 1)
    }

    fn channels(&self) -> usize {
        self.channels
    }

    fn decode(&mut self, bytes: &[u8], channels: &mut [Vec<f32>]) -> Result<()> {
        let frames = bytes.len() / self.unit().0;
        for (channel, out) in channels.iter_mut().enumerate() {
            let start = out.len();
            out.resize(start + frames, 0.0);
            convert(self, bytes, channel, &mut out[start..]);
        }
        Ok(())
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn convert(pcm: &Pcm, bytes: &[u8], channel: usize, out: &mut [f32]) {
    let short = |value: i16| f32::from(value) / 32768.0;
    let long = |value: i32| value as f32 / 2_147_483_648.0;
    match pcm.sample {
        Sample::U8 => pick(pcm, bytes, channel, out, |[byte]| (f32::from(byte) - 128.0) / 128.0),
        Sample::I16 => pick(pcm, bytes, channel, out, |bytes| short(i16::from_le_bytes(bytes))),
        Sample::I24 => pick(pcm, bytes, channel, out, |[a, b, c]| long(i32::from_le_bytes([0, a, b, c]))),
        Sample::I24In32 => pick(pcm, bytes, channel, out, |bytes| long(i32::from_le_bytes(bytes) << 8)),
        Sample::I32 => pick(pcm, bytes, channel, out, |bytes| long(i32::from_le_bytes(bytes))),
        Sample::F32 => pick(pcm, bytes, channel, out, f32::from_le_bytes),
        Sample::F64 => pick(pcm, bytes, channel, out, |bytes| f64::from_le_bytes(bytes) as f32),
        Sample::Ulaw => pick(pcm, bytes, channel, out, |[byte]| short(ulaw_to_i16(byte))),
        Sample::Alaw => pick(pcm, bytes, channel, out, |[byte]| short(alaw_to_i16(byte))),
    }
}

/// Converts one channel. Mono and stereo have loops of their own, since only a constant stride vectorises.
#[inline(always)]
fn pick<const N: usize>(pcm: &Pcm, bytes: &[u8], channel: usize, out: &mut [f32], value: impl Fn([u8; N]) -> f32) {
    let samples = bytes.as_chunks::<N>().0;
    match (pcm.big_endian, pcm.channels) {
        (false, 1) => {
            for (out, &sample) in out.iter_mut().zip(samples) {
                *out = value(sample);
            }
        }
        (false, 2) => {
            for (out, &[left, right]) in out.iter_mut().zip(samples.as_chunks().0) {
                *out = if channel == 0 { value(left) } else { value(right) };
            }
        }
        (big_endian, channels) => {
            for (out, frame) in out.iter_mut().zip(samples.chunks_exact(channels)) {
                let mut sample = frame[channel];
                if big_endian {
                    sample.reverse();
                }
                *out = value(sample);
            }
        }
    }
}
