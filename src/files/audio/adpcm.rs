//! The 4-bit IMA and Microsoft ADPCM of WAV files, through Symphonia.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_ADPCM_IMA_WAV, CODEC_ID_ADPCM_MS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};
use symphonia::default::codecs::AdpcmDecoder;

use super::codec::Codec;
use super::packets::damage;
use crate::error::Result;
use crate::files::refuse;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    Ima,
    Microsoft,
}

impl Flavour {
    /// The frames in the first `bytes` of a block. Its header holds whole samples: one a channel for IMA, and two for
    /// Microsoft. IMA's stereo alternates between the channels every four bytes.
    fn frames(self, bytes: usize, channels: usize) -> usize {
        let (header_bytes, header_frames) = if self == Self::Ima { (4, 1) } else { (7, 2) };
        let group_bytes = if self == Self::Ima && channels == 2 { 8 } else { 1 };
        let body = bytes.checked_sub(header_bytes * channels);
        body.map_or(0, |body| header_frames + 2 * (body - body % group_bytes) / channels)
    }
}

pub struct Adpcm {
    decoder: AdpcmDecoder,
    flavour: Flavour,
    channels: usize,
    block: Vec<u8>,
    planes: Vec<Vec<f32>>,
}

impl Adpcm {
    pub fn new(flavour: Flavour, channels: usize, bits: usize, block_bytes: usize) -> Result<Self> {
        if bits != 4 || !(1..=2).contains(&channels) || flavour.frames(block_bytes, channels) == 0 {
            return refuse(format!(
                "it holds {channels} channels of {bits}-bit ADPCM in blocks of {block_bytes} bytes; \
                 voxcue reads 4-bit ADPCM in mono or stereo"
            ));
        }
        let frames = flavour.frames(block_bytes, channels) as u64;
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(if flavour == Flavour::Ima { CODEC_ID_ADPCM_IMA_WAV } else { CODEC_ID_ADPCM_MS })
            // The decoder asks for a rate, and does not use it.
            .with_sample_rate(8000)
            .with_channels(Channels::Discrete(channels as u16))
            .with_frames_per_block(frames)
            .with_max_frames_per_packet(frames);
        let decoder = AdpcmDecoder::try_new(&parameters, &Default::default()).map_err(damage)?;
        Ok(Self { decoder, flavour, channels, block: vec![0; block_bytes], planes: Vec::new() })
    }
}

impl Codec for Adpcm {
    fn name(&self) -> &'static str {
        if self.flavour == Flavour::Ima { "IMA ADPCM" } else { "Microsoft ADPCM" }
    }

    fn unit(&self) -> (usize, usize) {
        (self.block.len(), self.flavour.frames(self.block.len(), self.channels))
    }

    fn channels(&self) -> usize {
        self.channels
    }

    fn decode(&mut self, bytes: &[u8], channels: &mut [Vec<f32>]) -> Result<()> {
        let (block_bytes, block_frames) = self.unit();
        for part in bytes.chunks(block_bytes) {
            // The decoder takes only whole blocks, so a cut one is filled up and its true frames are kept.
            let frames = self.flavour.frames(part.len(), self.channels);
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
