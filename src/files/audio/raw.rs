//! Audio with no header, whose encoding comes from an option or from Asterisk's file extensions.

use std::path::Path;

use super::codec::Codec;
use super::g722::{self, G722};
use super::gsm::Gsm;
use super::pcm::{Pcm, Sample};
use crate::error::{Error, Result};
use crate::files::extension;

/// How headerless audio is encoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// 16-bit PCM, little-endian.
    S16Le,
    /// 16-bit PCM, big-endian, as in RTP.
    S16Be,
    /// 32-bit floats, little-endian.
    F32Le,
    /// G.711 mu-law.
    Ulaw,
    /// G.711 A-law.
    Alaw,
    /// GSM 06.10 in frames of 33 bytes.
    Gsm,
    /// G.722 at 64 kbit/s.
    G722,
}

impl Encoding {
    /// Every encoding.
    pub const ALL: [Self; 7] = [Self::S16Le, Self::S16Be, Self::F32Le, Self::Ulaw, Self::Alaw, Self::Gsm, Self::G722];

    /// The name in options.
    pub fn name(self) -> &'static str {
        match self {
            Self::S16Le => "s16le",
            Self::S16Be => "s16be",
            Self::F32Le => "f32le",
            Self::Ulaw => "ulaw",
            Self::Alaw => "alaw",
            Self::Gsm => "gsm",
            Self::G722 => "g722",
        }
    }
}

impl std::str::FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|encoding| encoding.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::Argument(format!("{name:?} is no raw encoding; choose {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

/// What headerless audio holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RawFormat {
    /// How it is encoded.
    pub encoding: Encoding,
    /// Frames a second.
    pub rate_hz: u32,
    /// Interleaved channels. GSM and G.722 have one.
    pub channels: usize,
}

impl RawFormat {
    /// Mono at the telephone's rate: 8 kHz, and for G.722 16 kHz.
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, rate_hz: if encoding == Encoding::G722 { g722::RATE_HZ } else { 8_000 }, channels: 1 }
    }

    /// What Asterisk means by the extension of `path`. To it `.raw` and `.pcm` mean one thing, to other tools another.
    pub(super) fn of(path: &Path) -> Option<Self> {
        let linear = |rate_hz| Self { rate_hz, ..Self::new(Encoding::S16Le) };
        Some(match extension(path).as_str() {
            "ulaw" | "ul" | "mu" | "ulw" | "mulaw" => Self::new(Encoding::Ulaw),
            "alaw" | "al" | "alw" => Self::new(Encoding::Alaw),
            "gsm" => Self::new(Encoding::Gsm),
            "g722" => Self::new(Encoding::G722),
            "sln" | "slin" => linear(8_000),
            "sln12" => linear(12_000),
            "sln16" => linear(16_000),
            "sln24" => linear(24_000),
            "sln32" => linear(32_000),
            "sln44" => linear(44_100),
            "sln48" => linear(48_000),
            "sln96" => linear(96_000),
            "sln192" => linear(192_000),
            _ => return None,
        })
    }

    pub(super) fn codec(&self) -> Result<Box<dyn Codec>> {
        let pcm = |sample, big_endian| Box::new(Pcm { sample, big_endian, channels: self.channels });
        Ok(match self.encoding {
            Encoding::S16Le => pcm(Sample::I16, false),
            Encoding::S16Be => pcm(Sample::I16, true),
            Encoding::F32Le => pcm(Sample::F32, false),
            Encoding::Ulaw => pcm(Sample::Ulaw, false),
            Encoding::Alaw => pcm(Sample::Alaw, false),
            Encoding::Gsm => Box::new(Gsm::new(false)?),
            Encoding::G722 => Box::<G722>::default(),
        })
    }
}
