//! The stream handle.

use super::boundary::*;
use super::engine::voxcue_engine;
use super::error::{voxcue_error, voxcue_status};
use super::event::{state_code, voxcue_event};
use super::extractor::{voxcue_word, word_times};
use super::options::{stream_options, voxcue_stream_options};
use crate::Samples;
use crate::engine::{Stream, StreamStats};

/// One speaker of one call. Never mix two speakers into a stream.
pub struct voxcue_stream(Stream);

/// A stream's results so far, those of events not yet polled included.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_stream_stats {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// A VOXCUE_STATE_ value.
    pub state: u32,
    /// The latest anger score of speech, early or final. NAN until there is one: no speech is not calm speech.
    pub last_anger: f32,
    /// The highest among the final scores of speech and the early score of the open utterance, or NAN.
    pub peak_anger: f32,
    /// The time analysed, gaps included.
    pub duration_s: f64,
    /// The length of the utterances that were not garbage, the open one by its early score.
    pub speech_s: f64,
    /// The length of those that were angry.
    pub angry_s: f64,
    /// The audio dropped under overload.
    pub dropped_s: f64,
    /// The audio that waits for a worker.
    pub queued_s: f64,
    /// Final utterances that were not garbage.
    pub utterances: u64,
    /// Emphasised words or spans.
    pub emphases: u64,
    /// How often the call turned angry.
    pub alerts: u64,
    /// Events that were dropped because nobody polled them.
    pub events_dropped: u64,
}

// SAFETY: repr(C), only numbers, and no padding.
unsafe impl Growing for voxcue_stream_stats {}

impl From<StreamStats> for voxcue_stream_stats {
    fn from(StreamStats { tally, events_dropped, queued_s }: StreamStats) -> Self {
        Self {
            struct_size: 0,
            state: state_code(tally.state),
            last_anger: tally.last_anger.unwrap_or(f32::NAN),
            peak_anger: tally.peak_anger.unwrap_or(f32::NAN),
            duration_s: tally.duration_s,
            speech_s: tally.speech_s,
            angry_s: tally.angry_s,
            dropped_s: tally.dropped_s,
            queued_s,
            utterances: tally.utterances,
            emphases: tally.emphases,
            alerts: tally.alerts,
            events_dropped,
        }
    }
}

/// Makes a stream, which takes microseconds. `options` is optional. Free it with voxcue_stream_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_new(
    engine: *mut voxcue_engine,
    options: *const voxcue_stream_options,
    stream: *mut *mut voxcue_stream,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        let make = || borrow(engine, "engine")?.engine.stream(stream_options(options)?).map(voxcue_stream);
        call(error, || create(stream, "stream", make))
    }
}

/// Frees a stream with its queued audio and events. It never waits for inference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_free(stream: *mut voxcue_stream) {
    // SAFETY: the caller's promise.
    unsafe { destroy(stream) }
}

/// Gives the next `count` 16-bit samples. How the audio is divided into pushes changes no event. With workers it only
/// copies, at most 600 seconds at once. After VOXCUE_ERROR_OVERLOADED the audio was dropped, but its time has passed:
/// do not push it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_push_i16(
    stream: *mut voxcue_stream,
    samples: *const i16,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.push(Samples::I16(array(samples, count, "samples")?))) }
}

/// The same for floats with full scale at 1.0. After VOXCUE_ERROR_AUDIO none of them was taken, and no time has passed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_push_f32(
    stream: *mut voxcue_stream,
    samples: *const f32,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.push(Samples::F32(array(samples, count, "samples")?))) }
}

/// The same for G.711 mu-law.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_push_ulaw(
    stream: *mut voxcue_stream,
    samples: *const u8,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.push(Samples::Ulaw(array(samples, count, "samples")?))) }
}

/// The same for G.711 A-law.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_push_alaw(
    stream: *mut voxcue_stream,
    samples: *const u8,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.push(Samples::Alaw(array(samples, count, "samples")?))) }
}

/// Says that the time of `count` samples has passed with no audio: packet loss, silence suppression or hold. The
/// library has no clock of the call, so later times are right only if you report gaps. A gap counts as a pause.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_push_gap(
    stream: *mut voxcue_stream,
    count: u64,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.push_gap(count)) }
}

/// Gives what the far end says from this moment on, at its own rate, so that its echo on the speaker's line is not
/// taken for the speaker. Only its level is used. Push it as it is sent, or before the speaker's audio of the same time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_push_reference_i16(
    stream: *mut voxcue_stream,
    samples: *const i16,
    count: usize,
    rate_hz: u32,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            borrow(stream, "stream")?.0.push_reference(Samples::I16(array(samples, count, "samples")?), rate_hz)
        })
    }
}

/// Changes the rate of the audio and gaps that follow. The open utterance goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_set_rate(
    stream: *mut voxcue_stream,
    rate_hz: u32,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.set_rate(rate_hz)) }
}

/// Gives the next words to a stream with the `words` option, before or after their audio. Each gets one emphasis event,
/// in order, once a third of a second of audio has followed its phrase, or the utterance has been ended. A word with no
/// time, or one that overlaps, is out of order or lies outside the history, gets a NAN score; the others are still
/// scored. Give a phrase's words in one call, since a word is judged against its neighbours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_add_words(
    stream: *mut voxcue_stream,
    words: *const voxcue_word,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.add_words(&word_times(words, count)?)) }
}

/// Ends the open utterance here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_end_utterance(
    stream: *mut voxcue_stream,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.end_utterance()) }
}

/// Ends the stream, which then takes no more input. Its last event is VOXCUE_EVENT_END. With workers this call does not
/// wait for that: use voxcue_engine_wait() or voxcue_stream_drain().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_finish(
    stream: *mut voxcue_stream,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(stream, "stream")?.0.finish()) }
}

/// Waits until the workers have done all that was given so far, or for `timeout_ms` (negative: no limit). `drained` is
/// optional, and says whether they have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_drain(
    stream: *mut voxcue_stream,
    timeout_ms: i32,
    drained: *mut u32,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let drained = if drained.is_null() { &mut 0 } else { output(drained, 0, "drained")? };
            *drained = borrow(stream, "stream")?.0.drain(timeout(timeout_ms))?.into();
            Ok(())
        })
    }
}

/// Moves up to `capacity` events into `events` and gives their number. It never waits. Set events[0].struct_size first.
/// A stream that has failed gives its remaining events, and then the cause as an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_poll(
    stream: *mut voxcue_stream,
    events: *mut voxcue_event,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise: `events` holds `capacity` structs of the size that the first one states.
    unsafe {
        call(error, || {
            let (count, stream) = (output(count, 0, "count")?, &borrow(stream, "stream")?.0);
            let size = if capacity == 0 { 0 } else { struct_size(events, "events")? };
            while *count < capacity {
                match stream.poll() {
                    Ok(Some(event)) => write_struct(events.byte_add(*count * size), size, &event.into(), "events")?,
                    Err(cause) if *count == 0 => return Err(cause),
                    _ => break,
                }
                *count += 1;
            }
            Ok(())
        })
    }
}

/// Gives the stream's results so far. It never waits for inference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_get_stats(
    stream: *const voxcue_stream,
    stats: *mut voxcue_stream_stats,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || fill_struct(stats, &borrow(stream, "stream")?.0.stats()?.into(), "stats")) }
}
