//! What the codecs of WAV and of headerless files have in common: they come in units of a fixed size.

use crate::error::Result;

pub trait Codec: Send {
    /// The name, for people.
    fn name(&self) -> &'static str;

    /// The bytes in a unit, and the frames that it holds.
    fn unit(&self) -> (usize, usize);

    /// The channels in a unit.
    fn channels(&self) -> usize;

    /// The true rate, where a header or an option states `stated_hz`.
    fn rate_hz(&self, stated_hz: u32) -> u32 {
        stated_hz
    }

    /// Appends the frames of whole units to each of `channels`. At the end of the audio, `bytes` may be less than
    /// a unit, and gives what can be saved of it.
    fn decode(&mut self, bytes: &[u8], channels: &mut [Vec<f32>]) -> Result<()>;
}
