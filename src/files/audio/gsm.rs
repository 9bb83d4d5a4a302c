//! GSM 06.10 through libgsm: the 33-byte frames of `.gsm`, and Microsoft's 65-byte pairs in Asterisk's `.WAV`.

use std::ptr::NonNull;

use super::codec::Codec;
use crate::dsp::samples::Samples;
use crate::error::{Error, Result};
use crate::files::refuse;

const FRAME_BYTES: usize = 33;
const FRAME_SAMPLES: usize = 160;
pub const PAIR_BYTES: usize = 65;
/// The bits in a frame's parameters: eight reflection coefficients, then four subframes (GSM 06.10, table 1.1).
const REFLECTION_BITS: [usize; 8] = [6, 6, 5, 5, 4, 4, 3, 3];
const SUBFRAME_BITS: [usize; 17] = [7, 2, 2, 6, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3];
const PARAMETERS: usize = REFLECTION_BITS.len() + 4 * SUBFRAME_BITS.len();

pub struct Gsm {
    state: NonNull<gsm_sys::GsmState>,
    in_pairs: bool,
}

// SAFETY: libgsm keeps all its state in this one allocation, which only `&mut self` reaches.
unsafe impl Send for Gsm {}

impl Gsm {
    pub fn new(in_pairs: bool) -> Result<Self> {
        // SAFETY: it only allocates.
        let state = NonNull::new(unsafe { gsm_sys::gsm_create() });
        Ok(Self { state: state.ok_or_else(|| Error::Internal("no memory for a GSM decoder".into()))?, in_pairs })
    }

    fn decode_frame(&mut self, mut frame: [u8; FRAME_BYTES], out: &mut Vec<f32>) -> Result<()> {
        let mut samples = [0; FRAME_SAMPLES];
        // SAFETY: the state is live, and it reads 33 bytes and writes 160 samples.
        if unsafe { gsm_sys::gsm_decode(self.state.as_ptr(), frame.as_mut_ptr(), samples.as_mut_ptr()) } != 0 {
            return refuse("it is damaged or is not GSM 06.10: a frame lacks its signature");
        }
        Samples::I16(&samples).append_to(out);
        Ok(())
    }

    /// A pair holds the same parameters as two frames, packed from the lowest bit up and without the signatures.
    fn unpair(&mut self, pair: &[u8; PAIR_BYTES]) -> [[u8; FRAME_BYTES]; 2] {
        let mut position = 0;
        [(); 2].map(|()| {
            let (mut parameters, mut frame) = ([0; PARAMETERS], [0; FRAME_BYTES]);
            let widths = REFLECTION_BITS.iter().chain(SUBFRAME_BITS.iter().cycle());
            for (parameter, bits) in parameters.iter_mut().zip(widths) {
                let window = u16::from_le_bytes([pair[position / 8], *pair.get(position / 8 + 1).unwrap_or(&0)]);
                *parameter = (window >> (position % 8) & ((1 << bits) - 1)) as i16;
                position += bits;
            }
            // SAFETY: the state is live, and it reads 76 parameters and writes 33 bytes.
            unsafe { gsm_sys::gsm_implode(self.state.as_ptr(), parameters.as_mut_ptr(), frame.as_mut_ptr()) };
            frame
        })
    }
}

impl Codec for Gsm {
    fn name(&self) -> &'static str {
        "GSM 06.10"
    }

    fn unit(&self) -> (usize, usize) {
        if self.in_pairs { (PAIR_BYTES, 2 * FRAME_SAMPLES) } else { (FRAME_BYTES, FRAME_SAMPLES) }
    }

    fn channels(&self) -> usize {
        1
    }

    fn decode(&mut self, bytes: &[u8], channels: &mut [Vec<f32>]) -> Result<()> {
        let frames: Vec<[u8; FRAME_BYTES]> = match self.in_pairs {
            true => bytes.as_chunks().0.iter().flat_map(|pair| self.unpair(pair)).collect(),
            false => bytes.as_chunks().0.to_vec(),
        };
        frames.into_iter().try_for_each(|frame| self.decode_frame(frame, &mut channels[0]))
    }
}

impl Drop for Gsm {
    fn drop(&mut self) {
        // SAFETY: it came from gsm_create, and is not used again.
        unsafe { gsm_sys::gsm_destroy(self.state.as_ptr()) }
    }
}
