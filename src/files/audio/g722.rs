//! G.722 at 64 kbit/s: one byte for two samples at 16 kHz.

use audio_codec::g722::G722Decoder;

use super::codec::Codec;
use crate::dsp::samples::Samples;
use crate::error::{Error, Result};

pub const RATE_HZ: u32 = 16_000;

#[derive(Default)]
pub struct G722 {
    decoder: G722Decoder,
    samples: Vec<i16>,
}

impl Codec for G722 {
    fn name(&self) -> &'static str {
        "G.722"
    }

    fn unit(&self) -> (usize, usize) {
        (1, 2)
    }

    fn channels(&self) -> usize {
        1
    }

    /// RTP counts G.722 at 8 kHz (RFC 3551, section 4.5.2), and recorders copy that figure.
    fn rate_hz(&self, stated_hz: u32) -> u32 {
        if stated_hz == RATE_HZ / 2 { RATE_HZ } else { stated_hz }
    }

    fn decode(&mut self, bytes: &[u8], channels: &mut [Vec<f32>]) -> Result<()> {
        self.samples.resize(2 * bytes.len(), 0);
        self.decoder.decode_frame_into(bytes, &mut self.samples).map_err(|error| Error::Internal(error.to_string()))?;
        Samples::I16(&self.samples).append_to(&mut channels[0]);
        Ok(())
    }
}
