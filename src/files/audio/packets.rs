//! FLAC, MP3 and Ogg through Symphonia. Damaged and lost packets become silence, so that later times stay right.

use std::io::ErrorKind;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;
use symphonia::default::formats::{FlacReader, MpaReader, OggReader};

use super::input::Input;
use super::opus::{self, Opus};
use super::{AudioInfo, BLOCK_FRAMES, CUT, Opened, Source};
use crate::dsp::samples::FLOAT_LIMIT;
use crate::error::{Error, Result, catching};
use crate::files::text::quoted;
use crate::files::{limits, refuse};

const DAMAGED: &str = "parts of it are damaged or missing, and were read as silence";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Flac,
    Mp3,
    Ogg,
}

/// Symphonia's error as ours.
pub fn damage(failure: Failure) -> Error {
    match failure {
        Failure::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Error::Format("it is cut or damaged: the file ends before its audio begins".into())
        }
        Failure::IoError(error) if error.raw_os_error().is_some() => error.into(),
        other => Error::Format(format!("it is damaged or of an unsupported kind ({other})")),
    }
}

/// The decoders assert what only a sound file guarantees, so their panic means damage.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catching(work).map_err(|error| match error {
        Error::Internal(cause) => Error::Format(format!("it is damaged, and its decoder gave up ({})", quoted(&cause))),
        other => other,
    })
}

enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<Opus>),
}

/// The audio track. In a chained Ogg file each link has its own.
struct Track {
    id: u32,
    info: AudioInfo,
    decoder: Decoder,
    /// The units of a packet's times in one frame.
    ticks: u64,
    /// Where the last packet ended, and where the header says that the last of all will.
    reached: Option<i64>,
    declared_end: Option<i64>,
}

impl Track {
    fn of(reader: &dyn FormatReader) -> Result<Self> {
        let track = reader.default_track(TrackType::Audio);
        let Some((track, parameters)) = track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        else {
            return refuse("it holds no Vorbis, Opus or FLAC audio");
        };
        let mut info = AudioInfo {
            rate_hz: parameters.sample_rate.unwrap_or(0),
            channels: parameters.channels.as_ref().map_or(0, |channels| channels.count()),
            expected_frames: track.num_frames,
            codec: "Opus",
        };
        info.check()?;
        let (decoder, ticks) = if parameters.codec == CODEC_ID_OPUS {
            let opus = Opus::new(parameters.extra_data.as_deref().unwrap_or_default())?;
            (info.rate_hz, info.expected_frames) = (opus.rate_hz, None);
            (Decoder::Opus(Box::new(opus)), opus::CLOCK_HZ / info.rate_hz)
        } else {
            let made = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default());
            let decoder = made.map_err(damage)?;
            info.codec = match decoder.codec_info().short_name {
                "flac" => "FLAC",
                "vorbis" => "Vorbis",
                _ => "MP3",
            };
            (Decoder::Symphonia(decoder), 1)
        };
        let padded = track.num_frames.map(|frames| frames.saturating_add(track.padding.unwrap_or(0).into()));
        let declared_end = padded.and_then(|end| end.try_into().ok());
        Ok(Self { id: track.id, info, decoder, ticks: ticks.into(), reached: None, declared_end })
    }

    /// Fills the empty `channels`. Returns false if the packet is damaged.
    fn decode(&mut self, packet: &Packet, channels: &mut [Vec<f32>], planes: &mut Vec<Vec<f32>>) -> bool {
        match &mut self.decoder {
            Decoder::Opus(opus) => return opus.decode(packet, channels),
            Decoder::Symphonia(decoder) => match decoder.decode(packet) {
                Ok(buffer) if buffer.spec().channels().count() == channels.len() => buffer.copy_to_vecs_planar(planes),
                _ => return false,
            },
        }
        channels.swap_with_slice(planes);
        true
    }
}

pub struct Packets {
    reader: Box<dyn FormatReader>,
    container: Container,
    track: Track,
    planes: Vec<Vec<f32>>,
    /// Frames of silence to give, and the packet that follows them.
    silence: u64,
    waiting: Option<Packet>,
    decoded_any: bool,
    warning: Option<&'static str>,
}

impl Packets {
    pub fn open(input: Input, container: Container) -> Result<Opened> {
        guarded(|| Self::start(input, container))
    }

    fn start(input: Input, container: Container) -> Result<Opened> {
        let stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(input)), Default::default());
        let reader: Box<dyn FormatReader> = match container {
            Container::Flac => Box::new(FlacReader::try_new(stream, Default::default()).map_err(damage)?),
            Container::Mp3 => Box::new(MpaReader::try_new(stream, Default::default()).map_err(damage)?),
            Container::Ogg => Box::new(OggReader::try_new(stream, Default::default()).map_err(damage)?),
        };
        let track = Track::of(&*reader)?;
        let (info, planes) = (track.info, Vec::new());
        let packets =
            Self { reader, container, track, planes, silence: 0, waiting: None, decoded_any: false, warning: None };
        Ok((info, Box::new(packets)))
    }

    /// The track's next packet, with any silence before it noted.
    fn next_packet(&mut self) -> Result<Option<Packet>> {
        let mut packet = loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track.id => break packet,
                Ok(Some(_)) => {}
                Ok(None) => {
                    let declared = self.track.declared_end.filter(|_| self.container != Container::Ogg);
                    return self.end(self.track.reached.unwrap_or(0) < declared.unwrap_or(0));
                }
                Err(Failure::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return self.end(true),
                Err(Failure::ResetRequired) => self.next_link()?,
                Err(failure) => return Err(damage(failure)),
            }
        };
        let start = packet.pts.get();
        // Of joined MP3 files, the header counts only the first, and Symphonia would trim all the others away.
        if self.container == Container::Mp3 && self.track.declared_end.is_some_and(|end| start >= end) {
            (packet.dur, packet.trim_start, packet.trim_end) = (packet.block_dur(), Duration::ZERO, Duration::ZERO);
        }
        let end = start.saturating_add_unsigned(packet.block_dur().get());
        let gap = self.track.reached.replace(end).map_or(0, |reached| start.saturating_sub(reached).max(0));
        self.silence = gap as u64 / self.track.ticks;
        let gap_s = self.silence / u64::from(self.track.info.rate_hz);
        limits::check(gap_s.try_into().unwrap_or(usize::MAX), limits::GAP_S, "seconds missing between two packets")?;
        if self.silence > 0 {
            self.warning = Some(DAMAGED);
        }
        Ok(Some(packet))
    }

    fn next_link(&mut self) -> Result<()> {
        let (track, first) = (Track::of(&*self.reader)?, self.track.info);
        if (track.info.rate_hz, track.info.channels) != (first.rate_hz, first.channels) {
            return refuse("it joins recordings of different rates or channel counts");
        }
        self.track = track;
        Ok(())
    }

    fn end(&mut self, is_cut: bool) -> Result<Option<Packet>> {
        if self.warning.is_some() && !self.decoded_any {
            return refuse("it is damaged: none of its audio can be decoded");
        }
        self.warning = self.warning.or(is_cut.then_some(CUT));
        Ok(None)
    }

    /// Gives some silence, decodes the packet that waits, or fetches the next.
    fn step(&mut self, channels: &mut [Vec<f32>]) -> Result<bool> {
        if self.silence > 0 {
            let frames = self.silence.min(BLOCK_FRAMES as u64);
            self.silence -= frames;
            channels.iter_mut().for_each(|channel| channel.resize(frames as usize, 0.0));
        } else if let Some(packet) = self.waiting.take() {
            if self.track.decode(&packet, channels, &mut self.planes) {
                self.decoded_any = true;
                // A damaged packet may decode to anything.
                let tame = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-FLOAT_LIMIT, FLOAT_LIMIT) };
                channels.iter_mut().flatten().for_each(|sample| *sample = tame(*sample));
            } else {
                (self.silence, self.warning) = (packet.dur.get() / self.track.ticks, Some(DAMAGED));
            }
        } else {
            self.waiting = self.next_packet()?;
            return Ok(self.waiting.is_some());
        }
        Ok(true)
    }
}

impl Source for Packets {
    fn read(&mut self, channels: &mut [Vec<f32>]) -> Result<bool> {
        guarded(|| self.step(channels))
    }

    fn warning(&self) -> Option<&str> {
        self.warning
    }
}
