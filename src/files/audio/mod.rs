//! Reads a recording block by block, in constant memory, from a file or a pipe. The content decides the format.

mod codec;
mod floats;
mod g722;
mod gsm;
mod ima;
mod input;
mod ms_adpcm;
mod opus;
mod packets;
mod pcm;
mod raw;
mod units;
mod wav;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use raw::{Encoding, RawFormat};

use self::floats::FloatCheck;
use self::input::Input;
use self::packets::{Container, Packets};
use self::units::Units;
use super::{at, extension, in_file, limits, refuse};
use crate::dsp::samples::RATES_HZ;
use crate::error::{Error, Result};

/// Frames decoded at a time, few enough for their floats to stay in the cache.
const BLOCK_FRAMES: usize = 32_768;
const CUT: &str = "it is shorter than its header says, so it was read up to the cut";

/// The extensions of the formats that have a header.
const HEADED: [&str; 11] = ["wav", "wave", "wav16", "wav49", "rf64", "bwf", "flac", "mp3", "ogg", "oga", "opus"];

/// Formats that we know and do not read: where their mark stands, the mark, and their name.
const FOREIGN: [(usize, &[u8], &str); 10] = [
    (4, b"ftyp", "MP4 or M4A"),
    (8, b"AIF", "AIFF"),
    (8, b"AVI ", "AVI"),
    (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
    (0, b"\x30\x26\xb2\x75", "WMA"),
    (0, b"#!AMR", "AMR"),
    (0, b".snd", "Sun AU"),
    (0, b"caff", "CAF"),
    (0, b"NIST_1A", "NIST SPHERE"),
    (0, b"riff\x2e\x91", "Wave64"),
];

/// Whether the extension of `path` is that of a format that [`AudioReader`] reads.
pub fn is_audio(path: &Path) -> bool {
    HEADED.contains(&extension(path).as_str()) || RawFormat::of(path).is_some()
}

/// What a recording's header says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AudioInfo {
    /// Frames a second.
    pub rate_hz: u32,
    /// From 1 to [`limits::CHANNELS`].
    pub channels: usize,
    /// The likely length, for a progress bar. Only reading to the end gives the true one.
    pub expected_frames: Option<u64>,
    /// The codec's name, for people.
    pub codec: &'static str,
}

impl AudioInfo {
    fn check(&self) -> Result<()> {
        if self.channels == 0 {
            return refuse("its header gives it no channels");
        }
        limits::check(self.channels, limits::CHANNELS, "channels")?;
        if !RATES_HZ.contains(&self.rate_hz) {
            let (rate, least, most) = (self.rate_hz, RATES_HZ.start(), RATES_HZ.end());
            return Err(Error::Limit(format!("its sample rate is {rate} Hz; it must be from {least} to {most} Hz")));
        }
        Ok(())
    }
}

/// A container with its decoder.
trait Source: Send {
    /// Appends some frames, or none, to each of `channels`. Returns false once the audio has ended.
    fn read(&mut self, channels: &mut [Vec<f32>]) -> Result<bool>;

    /// What was wrong with the file, though it could be read.
    fn warning(&self) -> Option<&str>;
}

type Opened = (AudioInfo, Box<dyn Source>);

/// A recording that is being read.
pub struct AudioReader {
    name: String,
    info: AudioInfo,
    source: Box<dyn Source>,
    block: Vec<Vec<f32>>,
    floats: Option<FloatCheck>,
    /// Whether more may come, or the error that ended the reading.
    state: Result<bool>,
}

impl AudioReader {
    /// Opens a file. If it has no header, `raw` or else its extension says what it holds.
    pub fn open(path: &Path, raw: Option<RawFormat>) -> Result<Self> {
        let input = in_file(path, || {
            let file = File::open(path)?;
            let about = file.metadata()?;
            Ok(Input::new(Box::new(file), about.is_file().then_some(about.len())))
        })?;
        Self::start(input, path.display().to_string(), raw.or(RawFormat::of(path)))
    }

    /// Reads from a pipe or from memory, which errors call `name`. Without a header, `raw` says what it holds.
    pub fn from_reader(reader: impl Read + Send + Sync + 'static, name: &str, raw: Option<RawFormat>) -> Result<Self> {
        Self::start(Input::new(Box::new(reader), None), name.into(), raw)
    }

    fn start(input: Input, name: String, raw: Option<RawFormat>) -> Result<Self> {
        let (info, source) = recognise(input, &name, raw).map_err(|error| at(&name, error))?;
        let floats = (info.codec == pcm::FLOAT).then(FloatCheck::default);
        Ok(Self { name, info, source, block: vec![Vec::new(); info.channels], floats, state: Ok(true) })
    }

    /// What the header says.
    pub fn info(&self) -> &AudioInfo {
        &self.info
    }

    /// The next frames, as one vector for each channel with full scale at 1.0, or nothing at the end. From a pipe it
    /// returns whatever has come, without waiting for more.
    pub fn read(&mut self) -> Result<Option<&[Vec<f32>]>> {
        self.block.iter_mut().for_each(Vec::clear);
        while self.block[0].is_empty() && self.state.clone()? {
            self.state = self.decode().map_err(|error| at(&self.name, error));
        }
        if let Err(error) = &self.state {
            self.block.iter_mut().for_each(Vec::clear);
            return Err(error.clone());
        }
        Ok((!self.block[0].is_empty()).then_some(&self.block))
    }

    /// What the latest [`read`](Self::read) gave; no frames if it failed.
    pub(crate) fn block(&self) -> &[Vec<f32>] {
        &self.block
    }

    /// Once all is read: what was wrong with a file that could still be read, such as being cut.
    pub fn warning(&self) -> Option<&str> {
        self.floats.as_ref().and_then(FloatCheck::warning).or(self.source.warning())
    }

    fn decode(&mut self) -> Result<bool> {
        let more = self.source.read(&mut self.block)?;
        if let Some(floats) = &mut self.floats {
            floats.apply(&mut self.block, self.info.rate_hz)?;
        }
        Ok(more)
    }
}

fn recognise(mut input: Input, name: &str, raw: Option<RawFormat>) -> Result<Opened> {
    let head = input.peek(12)?.to_vec();
    let has = |offset: usize, mark: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    if [b"RIFF", b"RIFX", b"RF64", b"BW64"].iter().any(|mark| has(0, *mark)) && (head.len() < 12 || has(8, b"WAVE")) {
        return wav::open(input);
    }
    for (mark, container) in [(&b"fLaC"[..], Container::Flac), (b"OggS\0", Container::Ogg)] {
        if has(0, mark) {
            return Packets::open(input, container);
        }
    }
    if let Some(raw) = raw {
        return Units::open(input, raw.codec()?, raw.rate_hz, raw.channels, None);
    }
    // The marks of MP3 are too short to overrule what the user or the extension says.
    if let [b'I', b'D', b'3', _, _, _, a, b, c, d, ..] = head[..] {
        input.skip(10 + [a, b, c, d].iter().fold(0, |size, &byte| size << 7 | u64::from(byte & 0x7f)))?;
        let container = if input.peek(4)? == b"fLaC" { Container::Flac } else { Container::Mp3 };
        return Packets::open(input, container);
    }
    let is_layer_3 = matches!(head[..], [0xff, second, ..] if second & 0xe6 == 0xe2);
    match FOREIGN.iter().find(|(offset, mark, _)| has(*offset, mark)) {
        Some((_, _, kind)) => refuse(format!("it is {kind}, which voxcue does not read; convert it to WAV or FLAC")),
        None if head.is_empty() => refuse("it is empty"),
        // A recording of a stream may begin in mid-frame.
        None if is_layer_3 || extension(Path::new(name)) == "mp3" => Packets::open(input, Container::Mp3),
        None => refuse("it is not WAV, FLAC, MP3 or Ogg; if it is audio with no header, give its encoding and rate"),
    }
}
