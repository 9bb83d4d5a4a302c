//! Decodes the packets of an Ogg Opus stream (RFC 7845), for which Symphonia has only the container.

use opus_rs::OpusDecoder;
use symphonia::core::packet::Packet;

use crate::error::{Error, Result};
use crate::files::refuse;

/// Opus counts time at this rate, whatever rate it is decoded at.
pub const CLOCK_HZ: u32 = 48_000;
const RATES_HZ: [u32; 4] = [8_000, 12_000, 16_000, 24_000];

pub struct Opus {
    decoder: OpusDecoder,
    pub rate_hz: u32,
    channels: usize,
    gain: f32,
    /// Frames of the encoder's delay that are still to be dropped.
    delay_frames: usize,
    interleaved: Vec<f32>,
}

impl Opus {
    /// From the identification header. Audio is decoded at the rate that it was recorded at, or the next above it.
    pub fn new(head: &[u8]) -> Result<Self> {
        let Some(&[.., channels, skip_low, skip_high, r0, r1, r2, r3, gain_low, gain_high, family]) = head.get(..19)
        else {
            return refuse("its Opus header is cut");
        };
        if family != 0 {
            return refuse(format!(
                "it is multistream Opus with {channels} channels; voxcue reads mono and stereo Opus"
            ));
        }
        let recorded_hz = u32::from_le_bytes([r0, r1, r2, r3]);
        let rate_hz = RATES_HZ.into_iter().find(|&rate| (1..=rate).contains(&recorded_hz)).unwrap_or(CLOCK_HZ);
        let gain_db = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        Ok(Self {
            decoder: OpusDecoder::new(rate_hz as i32, channels.into()).map_err(|cause| Error::Format(cause.into()))?,
            rate_hz,
            channels: channels.into(),
            gain: 10_f32.powf(gain_db / 20.0),
            delay_frames: usize::from(u16::from_le_bytes([skip_low, skip_high])) / (CLOCK_HZ / rate_hz) as usize,
            interleaved: Vec::new(),
        })
    }

    /// Appends the packet's frames. Returns false if it is damaged.
    pub fn decode(&mut self, packet: &Packet, channels: &mut [Vec<f32>]) -> bool {
        let frames_of = |ticks: u64| (ticks / u64::from(CLOCK_HZ / self.rate_hz)) as usize;
        let frames = frames_of(packet.block_dur().get());
        self.interleaved.resize(frames * self.channels, 0.0);
        if self.decoder.decode(&packet.data, frames, &mut self.interleaved).is_err() {
            return false;
        }
        let kept = frames_of(packet.dur.get()).min(frames);
        let dropped = self.delay_frames.min(kept);
        self.delay_frames -= dropped;
        for (channel, out) in channels.iter_mut().enumerate() {
            let frames = self.interleaved.chunks_exact(self.channels).take(kept).skip(dropped);
            out.extend(frames.map(|frame| frame[channel] * self.gain));
        }
        true
    }
}
