//! The WAV container: RIFF, RIFX and RF64. Recorders often get its sizes wrong, so they count only as hints.

use super::Opened;
use super::codec::Codec;
use super::g722::G722;
use super::gsm::{self, Gsm};
use super::ima::{self, Ima};
use super::input::Input;
use super::ms_adpcm::{self, MsAdpcm};
use super::packets::{Container, Packets};
use super::pcm::{Pcm, Sample};
use super::units::Units;
use crate::error::Result;
use crate::files::refuse;

const MP3: u16 = 0x0055;
const EXTENSIBLE: u16 = 0xfffe;
/// What ffmpeg, sox, GStreamer and arecord write for a size that they cannot know. sox rounds its down to a block.
const PLACEHOLDERS: [std::ops::RangeInclusive<u64>; 2] = [0x7fff_0000..=0x8000_0000, 0xffff_ff00..=0xffff_ffff];
/// What editors and taggers append, sometimes without counting it in the RIFF size.
const TRAILERS: [&[u8]; 10] = [b"LIST", b"ID3", b"id3 ", b"TAG", b"APET", b"cue ", b"fact", b"bext", b"iXML", b"JUNK"];
/// Less than this after the declared end is padding or litter, not audio.
const LEAST_UNCOUNTED_BYTES: usize = 512;

/// Codecs that call recorders write and we do not read, by their format tags (RFC 2361).
const UNSUPPORTED: [(&[u16], &str); 9] = [
    (&[0x0010, 0x0017], "Dialogic ADPCM"),
    (&[0x0022], "TrueSpeech"),
    (&[0x0014, 0x0040, 0x0045, 0x0064], "G.726"),
    (&[0x0042, 0x0111, 0xa100], "G.723.1"),
    (&[0x0083, 0x0133], "G.729"),
    (&[0x0057, 0x0058], "AMR"),
    (&[0x00ff, 0x1610], "AAC"),
    (&[0x0160, 0x0161, 0x0162], "WMA"),
    (&[0xa109], "Speex"),
];

/// A header's numbers, in its byte order. Those past the end read as zero.
#[derive(Clone, Copy)]
struct Fields<'a> {
    bytes: &'a [u8],
    big_endian: bool,
}

impl Fields<'_> {
    fn at(&self, offset: usize, size: usize) -> u64 {
        let field = self.bytes.get(offset..offset + size).unwrap_or_default().iter();
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.big_endian { field.fold(0, append) } else { field.rev().fold(0, append) }
    }
}

/// The fmt chunk.
struct Format {
    tag: u16,
    is_extensible: bool,
    big_endian: bool,
    channels: usize,
    rate_hz: u32,
    block_bytes: usize,
    bits: usize,
}

/// Where the header says that the audio and the whole file end.
#[derive(Clone, Copy)]
pub struct DataChunk {
    pub end: u64,
    is_empty: bool,
    riff_end: u64,
    big_endian: bool,
}

pub fn open(mut input: Input) -> Result<Opened> {
    let big_endian = input.peek(4)? == b"RIFX";
    let mut riff_end = 8 + Fields { bytes: input.peek(8)?, big_endian }.at(4, 4);
    input.skip(12)?;
    let (mut format, mut long_size) = (None, None);
    let size = loop {
        let head = Fields { bytes: input.peek(8)?, big_endian };
        let (Some(&id), 8) = (head.bytes.first_chunk::<4>(), head.bytes.len()) else {
            return refuse("its WAV header is cut: the file ends before its audio begins");
        };
        let size = head.at(4, 4);
        if !is_chunk_name(&id) {
            return refuse(format!("its WAV header is damaged at byte {}", input.position));
        }
        input.skip(8)?;
        if &id == b"data" {
            break size;
        }
        let body = Fields { bytes: input.peek(size.min(40) as usize)?, big_endian };
        match &id {
            b"fmt " => format = Some(Format::new(body)),
            b"ds64" => (riff_end, long_size) = (body.at(0, 8).saturating_add(8), Some(body.at(8, 8))),
            _ => {}
        }
        input.skip(size)?;
        // An odd chunk is followed by a byte of padding, which some writers leave out.
        if size % 2 == 1 && !input.peek(1)?.first().is_some_and(u8::is_ascii_alphanumeric) {
            input.skip(1)?;
        }
    };
    let Some(format) = format else { return refuse("its WAV header has no fmt chunk before the audio") };
    if format.tag == MP3 {
        return Packets::open(input, Container::Mp3);
    }
    let size = match long_size {
        Some(long) if size == 0xffff_ffff => Some(long).filter(|&long| long != u64::MAX),
        _ if PLACEHOLDERS.iter().any(|sizes| sizes.contains(&size)) => None,
        _ => Some(size),
    };
    let chunk = size.map(|size| DataChunk {
        end: input.position.saturating_add(size),
        is_empty: size == 0,
        riff_end,
        big_endian,
    });
    Units::open(input, format.codec()?, format.rate_hz, format.channels, chunk)
}

fn is_chunk_name(id: &[u8]) -> bool {
    id.iter().all(|byte| (b' '..=b'~').contains(byte))
}

impl DataChunk {
    /// Whether audio follows the declared end, as it does when a recorder stopped before it updated its header.
    /// `input` stands less than a block before that end.
    pub fn goes_on(&self, input: &mut Input) -> Result<bool> {
        let before = (self.end - input.position) as usize;
        let wanted = if self.is_empty { 8 } else { LEAST_UNCOUNTED_BYTES };
        let next = input.peek(before + wanted)?.get(before..).unwrap_or_default();
        let padded = next.get(1..).unwrap_or_default();
        if TRAILERS.iter().any(|name| next.starts_with(name) || padded.starts_with(name)) {
            return Ok(false);
        }
        if next.starts_with(b"RIFF") && next.get(8..12) == Some(b"WAVE") {
            return refuse("it is several WAV files joined end to end; join their audio instead, as sox does");
        }
        let room = self.riff_end.saturating_sub(self.end);
        if self.is_empty {
            let size = Fields { bytes: next, big_endian: self.big_endian }.at(4, 4);
            let is_chunk = next.len() == 8 && is_chunk_name(&next[..4]) && (8 + size).abs_diff(room) <= 1;
            return Ok(!next.is_empty() && !is_chunk);
        }
        Ok(next.len() == wanted && (room < 8 || !is_chunk_name(&next[..4]) && !is_chunk_name(&padded[..4])))
    }
}

impl Format {
    fn new(fields: Fields<'_>) -> Self {
        let tag = fields.at(0, 2) as u16;
        Self {
            // The subformat is a GUID whose first field is the tag.
            tag: if tag == EXTENSIBLE { fields.at(24, 4) as u16 } else { tag },
            is_extensible: tag == EXTENSIBLE,
            big_endian: fields.big_endian,
            channels: fields.at(2, 2) as usize,
            rate_hz: fields.at(4, 4) as u32,
            block_bytes: fields.at(12, 2) as usize,
            bits: fields.at(14, 2) as usize,
        }
    }

    fn codec(&self) -> Result<Box<dyn Codec>> {
        let Self { channels, block_bytes, .. } = *self;
        let sample = match self.tag {
            0x0001 | 0x0003 => self.linear()?,
            0x0006 => Sample::Alaw,
            0x0007 => Sample::Ulaw,
            0x0002 => {
                self.check_adpcm(ms_adpcm::HEADER_BYTES)?;
                return Ok(Box::new(MsAdpcm::new(channels, block_bytes)?));
            }
            0x0011 => {
                self.check_adpcm(ima::WORD_BYTES)?;
                return Ok(Box::new(Ima { channels, block_bytes }));
            }
            0x0031 if block_bytes == gsm::PAIR_BYTES => return Ok(Box::new(Gsm::new(true)?)),
            0x0031 => return refuse(format!("it holds GSM in blocks of {block_bytes} bytes, not 65")),
            0x0065 | 0x028f => return Ok(Box::<G722>::default()),
            tag => {
                let known = UNSUPPORTED.iter().find(|(tags, _)| tags.contains(&tag));
                let name = known.map_or("an unknown codec", |(_, name)| name);
                return refuse(format!("it holds {name} (WAV format 0x{tag:04x}), which voxcue does not read"));
            }
        };
        Ok(Box::new(Pcm { sample, big_endian: self.big_endian, channels }))
    }

    fn check_adpcm(&self, header_bytes: usize) -> Result<()> {
        let Self { channels, block_bytes, bits, .. } = *self;
        if bits != 4 || !(1..=2).contains(&channels) || block_bytes < header_bytes * channels {
            return refuse(format!(
                "it holds {channels} channels of {bits}-bit ADPCM in blocks of {block_bytes} bytes; \
                 voxcue reads 4-bit ADPCM in mono or stereo"
            ));
        }
        Ok(())
    }

    /// The block size gives the room for a sample, and fewer bits stand at its high end.
    fn linear(&self) -> Result<Sample> {
        let Self { channels, block_bytes, bits, .. } = *self;
        let bytes = block_bytes.checked_div(channels).unwrap_or(0);
        if bytes * channels != block_bytes || !(1..=8 * bytes).contains(&bits) {
            return refuse(format!(
                "its WAV header contradicts itself: {channels} channels of {bits} bits in blocks of {block_bytes} bytes"
            ));
        }
        match (self.tag == 0x0003, bytes) {
            (false, 1) => Ok(Sample::U8),
            (false, 2) => Ok(Sample::I16),
            (false, 3) => Ok(Sample::I24),
            (false, 4) if bits == 24 && !self.is_extensible => Ok(Sample::I24In32),
            (false, 4) => Ok(Sample::I32),
            (true, 4) => Ok(Sample::F32),
            (true, 8) => Ok(Sample::F64),
            (float, _) => {
                let kind = if float { "float" } else { "integer" };
                refuse(format!("it holds {}-bit {kind} samples, which voxcue does not read", 8 * bytes))
            }
        }
    }
}
