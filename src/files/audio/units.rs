//! Feeds a codec with the whole units at hand, up to the true end of the audio.

use super::codec::Codec;
use super::input::Input;
use super::wav::DataChunk;
use super::{AudioInfo, BLOCK_FRAMES, CUT, Opened, Source};
use crate::error::Result;
use crate::files::refuse;

pub struct Units {
    input: Input,
    codec: Box<dyn Codec>,
    /// Where the header says that the audio ends, while there is reason to believe it.
    chunk: Option<DataChunk>,
    warning: Option<&'static str>,
}

impl Units {
    pub fn open(
        input: Input,
        codec: Box<dyn Codec>,
        rate_hz: u32,
        channels: usize,
        chunk: Option<DataChunk>,
    ) -> Result<Opened> {
        let mut info =
            AudioInfo { rate_hz: codec.rate_hz(rate_hz), channels, expected_frames: None, codec: codec.name() };
        info.check()?;
        if channels != codec.channels() {
            return refuse(format!("it has {channels} channels of {}, which voxcue reads only in mono", info.codec));
        }
        let declared = chunk.map(|chunk| chunk.end).filter(|&end| end > input.position);
        let end = input.length.map(|length| length.min(declared.unwrap_or(length)));
        let (unit_bytes, unit_frames) = codec.unit();
        let units = end.map(|end| end.saturating_sub(input.position) / unit_bytes as u64);
        info.expected_frames = units.map(|units| units.saturating_mul(unit_frames as u64));
        Ok((info, Box::new(Self { input, codec, chunk, warning: None })))
    }
}

impl Source for Units {
    fn read(&mut self, channels: &mut [Vec<f32>]) -> Result<bool> {
        let (unit_bytes, unit_frames) = self.codec.unit();
        let left = self.chunk.map_or(u64::MAX, |chunk| chunk.end - self.input.position);
        if let Some(chunk) = self.chunk.filter(|_| left < unit_bytes as u64)
            && chunk.goes_on(&mut self.input)?
        {
            self.warning = Some("its header was never finished, so it was read to the end of the file");
            self.chunk = None;
            return Ok(true);
        }
        let wanted = left.min((BLOCK_FRAMES.div_ceil(unit_frames) * unit_bytes) as u64) as usize;
        let at_hand = self.input.fill(unit_bytes.min(wanted))?;
        let bytes = &at_hand[..wanted.min(at_hand.len())];
        let whole = bytes.len() / unit_bytes * unit_bytes;
        if whole == 0 {
            if self.chunk.is_some() && bytes.len() < wanted {
                self.warning = Some(CUT);
            }
            self.codec.decode(bytes, channels)?;
            return Ok(false);
        }
        self.codec.decode(&bytes[..whole], channels)?;
        self.input.skip(whole as u64)?;
        Ok(true)
    }

    fn warning(&self) -> Option<&str> {
        self.warning
    }
}
