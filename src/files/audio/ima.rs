//! The 4-bit IMA ADPCM of WAV files. Symphonia has a decoder for it, but that one rounds unlike the standard's, and
//! drifts by up to 3% of full scale within a block.

use audio_codec_algorithms::{AdpcmImaState, decode_adpcm_ima};

use super::codec::Codec;
use crate::dsp::samples::Samples;
use crate::error::Result;

/// A block takes turns between its channels in words of this size: first a header each, then eight codes at a time.
pub const WORD_BYTES: usize = 4;

pub struct Ima {
    pub channels: usize,
    pub block_bytes: usize,
}

impl Ima {
    /// The bytes of codes that each channel has in the first `bytes` of a block, if those hold the headers.
    fn code_bytes(&self, bytes: usize) -> Option<usize> {
        let body = bytes.checked_sub(WORD_BYTES * self.channels)?;
        Some(if self.channels == 1 { body } else { body / (WORD_BYTES * self.channels) * WORD_BYTES })
    }
}

impl Codec for Ima {
    fn name(&self) -> &'static str {
        "IMA ADPCM"
    }

    fn unit(&self) -> (usize, usize) {
        (self.block_bytes, 1 + 2 * self.code_bytes(self.block_bytes).unwrap_or(0))
    }

    fn channels(&self) -> usize {
        self.channels
    }

    fn decode(&mut self, bytes: &[u8], channels: &mut [Vec<f32>]) -> Result<()> {
        let mut samples = Vec::new();
        for block in bytes.chunks(self.block_bytes) {
            let Some(code_bytes) = self.code_bytes(block.len()) else { break };
            for (channel, out) in channels.iter_mut().enumerate() {
                let header = &block[WORD_BYTES * channel..];
                let predictor = i16::from_le_bytes([header[0], header[1]]);
                let mut state = AdpcmImaState { predictor, step_index: header[2] };
                samples.clear();
                samples.push(predictor);
                for codes in header.chunks(WORD_BYTES).step_by(self.channels).skip(1).flatten().take(code_bytes) {
                    samples.extend([codes & 0x0f, codes >> 4].map(|code| decode_adpcm_ima(code, &mut state)));
                }
                Samples::I16(&samples).append_to(out);
            }
        }
        Ok(())
    }
}
