//! The handle of a word file's words.

use std::ffi::{CString, c_char};

use super::{c_strings, item, optional_text, or_none, required_path};
use crate::ffi::boundary::{self, *};
use crate::ffi::error::{voxcue_error, voxcue_status};
use crate::files::{Transcript, Word, find_words, limits, words_by_channel};

/// One recording's words, from Vosk, Whisper or WhisperX JSON, CTM, a TextGrid, Audacity labels or CSV.
pub struct voxcue_words {
    words: Vec<Word>,
    texts: Vec<CString>,
}

impl voxcue_words {
    fn new(words: Vec<Word>) -> Self {
        Self { texts: c_strings(words.iter().map(|word| &word.text)), words }
    }
}

/// One word, as its file gives it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_words_entry {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// Its channel, from 0; or -1 if the file names none.
    pub channel: i32,
    /// Where it begins, or NAN.
    pub start_s: f64,
    /// Where it ends, or NAN.
    pub end_s: f64,
    /// The word. Valid until the handle is freed.
    pub text: *const c_char,
    /// 1 or 0 from the "emphasis" tier of a TextGrid or an Audacity file, or -1 for unknown.
    pub emphasized: i32,
    /// Always 0.
    pub reserved: u32,
}

// SAFETY: repr(C), only numbers and a raw pointer, and no padding.
unsafe impl Growing for voxcue_words_entry {}

/// Reads a word file, whose content decides its form. The optional `recording` is the audio file's path, which
/// chooses where a CTM or CSV file holds several. The optional `tier` names a TextGrid's word tier.
/// Free the words with voxcue_words_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_words_read(
    path: *const c_char,
    recording: *const c_char,
    tier: *const c_char,
    words: *mut *mut voxcue_words,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let make = || {
        // SAFETY: the caller's promise.
        let (path, recording, tier) =
            unsafe { (required_path(path)?, boundary::path(recording), optional_text(tier, "tier")?) };
        Ok(voxcue_words::new(Transcript::read(&path, tier)?.words(recording.as_deref())?))
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || create(words, "words", make)) }
}

/// The same for the word file beside the recording at `path`, which has `channels` channels. Where there is none,
/// it gives no words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_words_find(
    path: *const c_char,
    channels: u32,
    tier: *const c_char,
    words: *mut *mut voxcue_words,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let make = || {
        // SAFETY: the caller's promise.
        let (path, tier) = unsafe { (required_path(path)?, optional_text(tier, "tier")?) };
        Ok(voxcue_words::new(find_words(&path, checked(channels)?, tier)?.unwrap_or_default()))
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || create(words, "words", make)) }
}

fn checked(channels: u32) -> crate::Result<usize> {
    let refusal = || crate::Error::Argument(format!("channels is {channels}; it must be 1 to {}", limits::CHANNELS));
    Some(channels as usize).filter(|channels| (1..=limits::CHANNELS).contains(channels)).ok_or_else(refusal)
}

/// Makes a new handle with the words that belong to `channel` of a recording with `channels` channels. Words that name
/// no channel go to the channel `unnamed`; if that is -1 and there are several channels, they are an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_words_of_channel(
    words: *const voxcue_words,
    channel: u32,
    channels: u32,
    unnamed: i32,
    chosen: *mut *mut voxcue_words,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let make = || {
        // SAFETY: the caller's promise.
        let all = unsafe { borrow(words, "words") }?.words.clone();
        let dealt = words_by_channel(all, checked(channels)?, unnamed.try_into().ok())?;
        Ok(voxcue_words::new(item(&dealt, channel as usize, "channel")?.clone()))
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || create(chosen, "chosen", make)) }
}

/// Frees the words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_words_free(words: *mut voxcue_words) {
    // SAFETY: the caller's promise.
    unsafe { destroy(words) }
}

/// Gives the number of words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_words_count(
    words: *const voxcue_words,
    count: *mut usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let count = output(count, 0, "count")?;
            *count = borrow(words, "words")?.words.len();
            Ok(())
        })
    }
}

/// Gives one word. They are in the file's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_words_get(
    words: *const voxcue_words,
    index: usize,
    entry: *mut voxcue_words_entry,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let describe = |of: &voxcue_words| {
        item(&of.words, index, "word").map(|word| voxcue_words_entry {
            struct_size: 0,
            channel: or_none(word.channel),
            start_s: word.start_s.unwrap_or(f64::NAN),
            end_s: word.end_s.unwrap_or(f64::NAN),
            text: of.texts[index].as_ptr(),
            emphasized: or_none(word.emphasized),
            reserved: 0,
        })
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || fill_struct(entry, &describe(borrow(words, "words")?)?, "entry")) }
}
