//! The Microsoft ADPCM of WAV files, through Symphonia.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::CODEC_ID_ADPCM_MS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};
use symphonia::default::codecs::AdpcmDecoder;

use super::codec::Codec;
use super::packets::damage;
use crate::error::Result;

/// For each channel, a block begins with this much: its predictor, its step and two whole samples.
pub const HEADER_BYTES: usize = 7;

/// The frames in the first `bytes` of a block.
fn frames_in(bytes: usize, channels: usize) -> usize {
    bytes.checked_sub(HEADER_BYTES * channels).map_or(0, |body| 2 + 2 * body / channels)
}

pub struct MsAdpcm {
    decoder: AdpcmDecoder,
    channels: usize,
    block: Vec<u8>,
    planes: Vec<Vec<f32>>,
}

impl MsAdpcm {
    pub fn new(channels: usize, block_bytes: usize) -> Result<Self> {
        let frames = frames_in(block_bytes, channels) as u64;
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(CODEC_ID_ADPCM_MS)
            // The decoder asks for a rate, and does not use it.
            .with_sample_rate(8000)
            .with_channels(Channels::Discrete(channels as u16))
            .with_frames_per_block(frames)
            .with_max_frames_per_packet(frames);
        let decoder = AdpcmDecoder::try_new(&parameters, &Default::default()).map_err(damage)?;
        Ok(Self { decoder, channels, block: vec![0; block_bytes], planes: Vec::new() })
    }
}

impl Codec for MsAdpcm {
    fn name(&self) -> &'static str {
        "Microsoft ADPCM"
    }

    fn unit(&self) -> (usize, usize) {
        (self.block.len(), frames_in(self.block.len(), self.channels))
    }

    fn channels(&self) -> usize {
        self.channels
    }

    fn decode(&mut self, bytes: &[u8], channels: &mut [Vec<f32>]) -> Result<()> {
        let (block_bytes, block_frames) = self.unit();
        for part in bytes.chunks(block_bytes) {
            // The decoder takes only whole blocks, so a cut one is filled up and its true frames are kept.
            let frames = frames_in(part.len(), self.channels);
            if frames == 0 {
                break;
            }
            self.block[..part.len()].copy_from_slice(part);
            let packet = PacketRef::new(0, Timestamp::ZERO, Duration::new(block_frames as u64), &self.block);
            self.decoder.decode_ref(&packet).map_err(damage)?.copy_to_vecs_planar(&mut self.planes);
            for (out, plane) in channels.iter_mut().zip(&self.planes) {
                out.extend_from_slice(&plane[..frames]);
            }
        }
        Ok(())
    }
}
