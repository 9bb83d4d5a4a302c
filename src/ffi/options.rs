//! The option structs of engines and streams, and their translation.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use super::boundary::*;
use super::error::voxcue_status;
use crate::engine::{EngineOptions, LogLevel, Logger, ModelSource, Overload, StreamOptions};
use crate::error::Result;

/// Log level: a stream has failed.
pub const VOXCUE_LOG_ERROR: u32 = 1;
/// Log level: audio was dropped, or ONNX Runtime warns.
pub const VOXCUE_LOG_WARNING: u32 = 2;
/// Log level: what the engine has loaded.
pub const VOXCUE_LOG_INFO: u32 = 3;

/// Receives a log message, which is valid during the call. It is called from any thread, never after
/// voxcue_engine_free() has returned, and must not call the library.
pub type voxcue_log_fn = Option<unsafe extern "C" fn(context: *mut c_void, level: u32, message: *const c_char)>;

/// Settings of an engine. Begin with voxcue_engine_options_init(). Every pointer is optional.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_engine_options {
    /// The size of this struct.
    pub struct_size: u32,
    /// Threads that analyse the streams, so that a push only copies: use them for live calls. Default: 0, with which
    /// each push does its own work, and its events can be polled as soon as it returns.
    pub workers: u32,
    /// Whether to load an anger model. Default: 1.
    pub anger: u32,
    /// Whether to load an emphasis model. Default: 1. With neither, streams report bare utterances, and ONNX Runtime is
    /// not needed.
    pub emphasis: u32,
    /// The path of an anger model. Default: the embedded one.
    pub anger_model: *const c_char,
    /// The path of an emphasis model. Default: the embedded one.
    pub emphasis_model: *const c_char,
    /// The path of a larger anger model, for the utterances that the first one doubts or finds angry. Default: none.
    pub second_opinion: *const c_char,
    /// The path of ONNX Runtime's library; a process has one. Default: ORT_DYLIB_PATH, beside libvoxcue or the program,
    /// the folder that the build filled, then the system's loader.
    pub runtime: *const c_char,
    /// "cpu" (the default) or "cuda". If CUDA cannot run, that is an error, never a fall-back.
    pub provider: *const c_char,
    /// Where log messages go. Default: nowhere.
    pub log: voxcue_log_fn,
    /// Passed to `log`.
    pub log_context: *mut c_void,
    /// The CUDA device's number. Default: 0.
    pub device: u32,
    /// The most GPU memory for each model, in MiB. Default: 0, for no limit.
    pub memory_limit_mib: u32,
}

// SAFETY: repr(C), only numbers and nullable pointers, and no padding.
unsafe impl Growing for voxcue_engine_options {}

const ENGINE_DEFAULTS: voxcue_engine_options = voxcue_engine_options {
    struct_size: 0,
    workers: 0,
    anger: 1,
    emphasis: 1,
    anger_model: std::ptr::null(),
    emphasis_model: std::ptr::null(),
    second_opinion: std::ptr::null(),
    runtime: std::ptr::null(),
    provider: std::ptr::null(),
    log: None,
    log_context: std::ptr::null_mut(),
    device: 0,
    memory_limit_mib: 0,
};

fn logger(options: &voxcue_engine_options) -> Option<Logger> {
    // As a number, because the host promises that its context may be used from any thread.
    let (log, context) = (options.log?, options.log_context.expose_provenance());
    Some(Arc::new(move |level, message| {
        let level = match level {
            LogLevel::Error => VOXCUE_LOG_ERROR,
            LogLevel::Warning => VOXCUE_LOG_WARNING,
            LogLevel::Info => VOXCUE_LOG_INFO,
        };
        // SAFETY: the host's function and context stay valid until the engine is freed, which ends all logging.
        unsafe { log(std::ptr::with_exposed_provenance_mut(context), level, c_string(message).as_ptr()) }
    }))
}

pub(super) unsafe fn engine_options(options: *const voxcue_engine_options) -> Result<EngineOptions> {
    // SAFETY: the caller's promise, which covers the strings that the options point to.
    unsafe {
        let given = if options.is_null() { ENGINE_DEFAULTS } else { read_struct(options, ENGINE_DEFAULTS, "options")? };
        let source = |on, model| match on {
            0 => ModelSource::Off,
            _ => path(model).map_or(ModelSource::Embedded, ModelSource::File),
        };
        Ok(EngineOptions {
            workers: given.workers as usize,
            provider: if given.provider.is_null() {
                <_>::default()
            } else {
                text(given.provider, "provider")?.parse()?
            },
            device: given.device,
            memory_limit_bytes: u64::from(given.memory_limit_mib) << 20,
            runtime: path(given.runtime),
            anger: source(given.anger, given.anger_model),
            emphasis: source(given.emphasis, given.emphasis_model),
            second_opinion: path(given.second_opinion),
            log: logger(&given),
        })
    }
}

/// Settings of a stream. Begin with voxcue_stream_options_init().
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_stream_options {
    /// The size of this struct.
    pub struct_size: u32,
    /// The rate of the audio, from 8000 to 192000. Default: 8000.
    pub rate_hz: u32,
    /// Your name for the stream, which voxcue_engine_wait() returns. Default: 0.
    pub tag: u64,
    /// Whether to use the engine's anger model, if it has one. Default: 1.
    pub anger: u32,
    /// Whether to use the engine's emphasis model, if it has one. Default: 1.
    pub emphasis: u32,
    /// Whether you give word timings. Then each word gets an emphasis event, and there are no spans. Default: 0.
    pub words: u32,
    /// How late a word may come after its audio, from 1 to 600 seconds. Default: 30.
    pub word_history_s: f32,
    /// Whether pauses end utterances. With 0, all audio up to voxcue_stream_end_utterance(), or up to a gap of over
    /// 0.6 seconds, is one. Either way, a turn is cut after 10 seconds. Default: 1.
    pub endpointing: u32,
    /// Whether an utterance is also reported once a second while it lasts. Default: 1.
    pub early_scores: u32,
    /// How readily alerts fire, from 0 to 1. Default: 0.5.
    pub sensitivity: f32,
    /// With workers: the audio that may wait for them, from 100 to 600000 ms. Default: 2000.
    pub queue_ms: u32,
    /// With workers: whether a push to a full queue waits for room, as suits recordings. Default: 0, which drops it.
    pub wait_when_full: u32,
    /// With workers and endpointing, and unless wait_when_full: the open utterance ends when the next audio or gap is
    /// this much overdue, counted from the last push plus its length. 0 turns that off. Default: 500.
    pub idle_timeout_ms: u32,
    /// The events that may wait to be polled, besides those of a single push. Past it, early scores are dropped first,
    /// then the oldest events, and both are counted. Default: 2048.
    pub max_events: u32,
    /// Leave it 0.
    pub reserved: u32,
}

// SAFETY: repr(C), only numbers, and no padding.
unsafe impl Growing for voxcue_stream_options {}

fn stream_defaults() -> voxcue_stream_options {
    let usual = StreamOptions::default();
    voxcue_stream_options {
        struct_size: 0,
        rate_hz: usual.rate_hz,
        tag: usual.tag,
        anger: usual.anger.into(),
        emphasis: usual.emphasis.into(),
        words: usual.words.into(),
        word_history_s: usual.word_history_s as f32,
        endpointing: usual.endpointing.into(),
        early_scores: usual.early_scores.into(),
        sensitivity: usual.sensitivity,
        queue_ms: usual.queue_ms,
        wait_when_full: (usual.overload == Overload::Wait).into(),
        idle_timeout_ms: usual.idle_timeout_ms,
        max_events: usual.max_events as u32,
        reserved: 0,
    }
}

pub(super) unsafe fn stream_options(options: *const voxcue_stream_options) -> Result<StreamOptions> {
    if options.is_null() {
        return Ok(StreamOptions::default());
    }
    // SAFETY: the caller's promise.
    let given = unsafe { read_struct(options, stream_defaults(), "options") }?;
    Ok(StreamOptions {
        rate_hz: given.rate_hz,
        anger: given.anger != 0,
        emphasis: given.emphasis != 0,
        words: given.words != 0,
        word_history_s: given.word_history_s.into(),
        endpointing: given.endpointing != 0,
        early_scores: given.early_scores != 0,
        sensitivity: given.sensitivity,
        queue_ms: given.queue_ms,
        overload: if given.wait_when_full != 0 { Overload::Wait } else { Overload::Drop },
        idle_timeout_ms: given.idle_timeout_ms,
        max_events: given.max_events as usize,
        tag: given.tag,
    })
}

/// Fills in the defaults. `size` is sizeof *options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_options_init(options: *mut voxcue_engine_options, size: usize) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(std::ptr::null_mut(), || write_struct(options, size, &ENGINE_DEFAULTS, "options")) }
}

/// Fills in the defaults. `size` is sizeof *options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_stream_options_init(options: *mut voxcue_stream_options, size: usize) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(std::ptr::null_mut(), || write_struct(options, size, &stream_defaults(), "options")) }
}
