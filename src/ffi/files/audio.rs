//! The audio reader's handle.

use std::ffi::{CString, c_char};
use std::sync::{Mutex, OnceLock};

use super::{optional_text, required_path};
use crate::error::{Error, Result};
use crate::ffi::boundary::*;
use crate::ffi::error::{voxcue_error, voxcue_status};
use crate::files::{AudioInfo, AudioReader, RawFormat};

/// A recording that is being read, in constant memory: WAV, FLAC, MP3, Ogg Vorbis, Opus or headerless audio.
/// Like voxcue_words and voxcue_table, it is absent from a library built without the cargo feature `files`.
pub struct voxcue_audio {
    reading: Mutex<Reading>,
    info: AudioInfo,
    codec: CString,
    warning: OnceLock<CString>,
}

/// Above 2 KiB glibc copies with `rep movsb`, which on AMD processors can take longer than all the decoding.
const COPY_FRAMES: usize = 256;

struct Reading {
    reader: AudioReader,
    /// The frames of the reader's latest block that were handed out.
    taken: usize,
}

/// What a recording holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_audio_info {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// Frames a second.
    pub rate_hz: u32,
    /// From 1 to 32.
    pub channels: u32,
    /// Always 0.
    pub reserved: u32,
    /// The likely length, or 0 if unknown. Only reading to the end gives the true one.
    pub expected_frames: u64,
    /// The codec's name, for people. Valid until the handle is freed.
    pub codec: *const c_char,
    /// After the last frame: what was wrong with a file that could still be read, such as being cut; or else "".
    /// Valid until the handle is freed.
    pub warning: *const c_char,
}

// SAFETY: repr(C), only numbers and raw pointers, and no padding.
unsafe impl Growing for voxcue_audio_info {}

fn open(path: &std::path::Path, raw: Option<RawFormat>) -> Result<voxcue_audio> {
    let reader = AudioReader::open(path, raw)?;
    let info = *reader.info();
    let reading = Mutex::new(Reading { reader, taken: 0 });
    Ok(voxcue_audio { reading, info, codec: c_string(info.codec), warning: OnceLock::new() })
}

/// Opens a recording. Its content decides the format; without a header, Asterisk's file extensions do.
/// Free it with voxcue_audio_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_audio_open(
    path: *const c_char,
    audio: *mut *mut voxcue_audio,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || create(audio, "audio", || open(&required_path(path)?, None))) }
}

/// The same, and says what the file holds if it has no header. `encoding` is "s16le", "s16be", "f32le", "ulaw",
/// "alaw", "gsm" or "g722". A `rate_hz` of 0 means 8000, and for G.722 16000.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_audio_open_raw(
    path: *const c_char,
    encoding: *const c_char,
    rate_hz: u32,
    channels: u32,
    audio: *mut *mut voxcue_audio,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let make = || {
        // SAFETY: the caller's promise.
        let (path, encoding) = unsafe { (required_path(path)?, optional_text(encoding, "encoding")?) };
        let usual = RawFormat::new(encoding.unwrap_or_default().parse()?);
        let rate_hz = if rate_hz == 0 { usual.rate_hz } else { rate_hz };
        open(&path, Some(RawFormat { rate_hz, channels: channels as usize, ..usual }))
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || create(audio, "audio", make)) }
}

/// Closes a recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_audio_free(audio: *mut voxcue_audio) {
    // SAFETY: the caller's promise.
    unsafe { destroy(audio) }
}

/// Describes the recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_audio_get_info(
    audio: *const voxcue_audio,
    info: *mut voxcue_audio_info,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let describe = |audio: &voxcue_audio| voxcue_audio_info {
        struct_size: 0,
        rate_hz: audio.info.rate_hz,
        channels: audio.info.channels as u32,
        reserved: 0,
        expected_frames: audio.info.expected_frames.unwrap_or(0),
        codec: audio.codec.as_ptr(),
        warning: audio.warning.get().map_or(c"".as_ptr(), |warning| warning.as_ptr()),
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || fill_struct(info, &describe(borrow(audio, "audio")?), "info")) }
}

/// Reads up to `capacity` frames, with full scale at 1.0, and gives their number, which is less than `capacity` only
/// at the end. `samples` has room for channels * capacity floats; channel c begins at samples + c * capacity.
/// After a failure, `count` gives the frames that came before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_audio_read(
    audio: *mut voxcue_audio,
    samples: *mut f32,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let (count, audio) = (output(count, 0, "count")?, borrow(audio, "audio")?);
            audio.read(array_mut(samples, capacity.saturating_mul(audio.info.channels), "samples")?, capacity, count)
        })
    }
}

impl voxcue_audio {
    fn read(&self, samples: &mut [f32], capacity: usize, count: &mut usize) -> Result<()> {
        let locked = self.reading.lock();
        let Reading { reader, taken } =
            &mut *locked.map_err(|_| Error::Internal("the reader failed in an earlier call".into()))?;
        while *count < capacity {
            if *taken == reader.block()[0].len() {
                *taken = 0;
                if reader.read()?.is_none() {
                    self.warning.get_or_init(|| c_string(reader.warning().unwrap_or("")));
                    break;
                }
            }
            let block = reader.block();
            let frames = (capacity - *count).min(block[0].len() - *taken).min(COPY_FRAMES);
            for (out, channel) in samples.chunks_exact_mut(capacity).zip(block) {
                out[*count..][..frames].copy_from_slice(&channel[*taken..][..frames]);
            }
            (*count, *taken) = (*count + frames, *taken + frames);
        }
        Ok(())
    }
}
