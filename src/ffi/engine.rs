//! The engine handle.

use std::ffi::{CString, c_char, c_int};

use super::boundary::*;
use super::error::{voxcue_error, voxcue_status};
use super::event::{VOXCUE_EVENT_UTTERANCE, voxcue_event};
use super::options::{engine_options, voxcue_engine_options};
use crate::engine::Engine;
use crate::model::{Contract, Task};

/// Models, runtime and workers. Make one, and share it between all calls.
pub struct voxcue_engine {
    pub(super) engine: Engine,
    /// The strings of `voxcue_engine_info`, in its order.
    texts: [Option<CString>; 7],
}

/// What an engine runs on, and with. The strings are valid until it is freed; those of what is not loaded are NULL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_engine_info {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// The number of worker threads.
    pub workers: u32,
    /// The provider in use: "cpu" or "cuda".
    pub provider: *const c_char,
    /// The instruction set of the signal processing, such as "avx2".
    pub simd: *const c_char,
    /// ONNX Runtime's version.
    pub runtime_version: *const c_char,
    /// The path of its library.
    pub runtime_path: *const c_char,
    /// The anger model's name.
    pub anger_model: *const c_char,
    /// The name of its second opinion.
    pub second_opinion: *const c_char,
    /// The emphasis model's name.
    pub emphasis_model: *const c_char,
}

// SAFETY: repr(C), only numbers and raw pointers, and no padding.
unsafe impl Growing for voxcue_engine_info {}

/// An engine's counters since it was made.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_engine_stats {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// Streams that have not been freed.
    pub streams_open: u32,
    /// Streams made.
    pub streams_total: u64,
    /// Streams that a model's failure or an internal fault has stopped.
    pub streams_failed: u64,
    /// The time analysed, gaps included.
    pub duration_s: f64,
    /// The audio dropped under overload.
    pub dropped_s: f64,
    /// Events that were dropped because nobody polled them.
    pub events_dropped: u64,
    /// Inputs that the models have scored.
    pub inferences: u64,
    /// The runs that scored them.
    pub batches: u64,
}

// SAFETY: repr(C), only numbers, and no padding.
unsafe impl Growing for voxcue_engine_stats {}

impl From<Engine> for voxcue_engine {
    fn from(engine: Engine) -> Self {
        let (info, name) = (engine.info(), |model: &Contract| c_string(&model.name));
        let texts = [
            Some(c_string(info.provider.name())),
            Some(c_string(info.simd)),
            info.runtime.map(|runtime| c_string(&runtime.version)),
            info.runtime.map(|runtime| c_string(&runtime.path.to_string_lossy())),
            info.anger.map(name),
            info.second_opinion.map(name),
            info.emphasis.map(name),
        ];
        Self { engine, texts }
    }
}

/// Loads the runtime and the models, and starts the workers. `options` is optional. After a failure, nothing is left
/// behind, and a new try may succeed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_new(
    options: *const voxcue_engine_options,
    engine: *mut *mut voxcue_engine,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || create(engine, "engine", || Ok(Engine::new(engine_options(options)?)?.into()))) }
}

/// Frees an engine and joins its workers. Its streams then refuse input, and can still be polled and freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_free(engine: *mut voxcue_engine) {
    // SAFETY: the caller's promise.
    unsafe { destroy(engine) }
}

/// Says what the engine runs on, and with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_get_info(
    engine: *const voxcue_engine,
    info: *mut voxcue_engine_info,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let describe = |of: &voxcue_engine| {
        let [provider, simd, runtime_version, runtime_path, anger_model, second_opinion, emphasis_model] =
            of.texts.each_ref().map(|text| text.as_ref().map_or(std::ptr::null(), |text| text.as_ptr()));
        voxcue_engine_info {
            struct_size: 0,
            workers: of.engine.info().workers as u32,
            provider,
            simd,
            runtime_version,
            runtime_path,
            anger_model,
            second_opinion,
            emphasis_model,
        }
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || fill_struct(info, &describe(borrow(engine, "engine")?), "info")) }
}

/// Gives the engine's counters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_get_stats(
    engine: *const voxcue_engine,
    stats: *mut voxcue_engine_stats,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let flat = |now: crate::EngineStats| voxcue_engine_stats {
        struct_size: 0,
        streams_open: now.streams_open as u32,
        streams_total: now.streams_total,
        streams_failed: now.streams_failed,
        duration_s: now.duration_s,
        dropped_s: now.dropped_s,
        events_dropped: now.events_dropped,
        inferences: now.inferences,
        batches: now.batches,
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || fill_struct(stats, &flat(borrow(engine, "engine")?.engine.stats()?), "stats")) }
}

/// Waits until streams have events or have failed, and writes up to `capacity` of their tags. `count` is 0 after
/// `timeout_ms` (negative: no limit) or an interrupt. Poll each of them until it is empty: only a new event lists it
/// again. A stream that has been freed is not listed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_wait(
    engine: *mut voxcue_engine,
    timeout_ms: i32,
    tags: *mut u64,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let count = output(count, 0, "count")?;
            *count = borrow(engine, "engine")?.engine.wait(array_mut(tags, capacity, "tags")?, timeout(timeout_ms))?;
            Ok(())
        })
    }
}

/// Makes one voxcue_engine_wait(), now or later, return no tags instead of waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_interrupt(
    engine: *mut voxcue_engine,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || borrow(engine, "engine")?.engine.interrupt()) }
}

/// Gives a descriptor for poll() or epoll that is readable while voxcue_engine_wait() has tags. The engine owns it: do
/// not read or close it. Not on Windows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_descriptor(
    engine: *mut voxcue_engine,
    descriptor: *mut c_int,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let descriptor = output(descriptor, -1, "descriptor")?;
            borrow(engine, "engine")?.engine.descriptor().map(|found| *descriptor = found)
        })
    }
}

/// Scores one utterance from rows that you have computed: `count` rows of `columns` floats of the feature set `set`, as
/// an extractor gives them. Set and width must be the anger model's. `result` is an utterance event with no times. The
/// work is done in this call, also in an engine with workers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_score_anger(
    engine: *mut voxcue_engine,
    set: *const c_char,
    rows: *const f32,
    count: usize,
    columns: usize,
    result: *mut voxcue_event,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let rows = array(rows, count.saturating_mul(columns), "rows")?;
            let anger = borrow(engine, "engine")?.engine.score_anger(text(set, "set")?.parse()?, rows, columns)?;
            let event = voxcue_event::blank(VOXCUE_EVENT_UTTERANCE, f64::NAN, f64::NAN).with_anger(anger);
            fill_struct(result, &event, "result")
        })
    }
}

/// The same for the emphasis model. `scores` gets `count` probabilities, one for each row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_engine_score_emphasis(
    engine: *mut voxcue_engine,
    set: *const c_char,
    rows: *const f32,
    count: usize,
    columns: usize,
    scores: *mut f32,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let rows = array(rows, count.saturating_mul(columns), "rows")?;
            let found = borrow(engine, "engine")?.engine.score_emphasis(text(set, "set")?.parse()?, rows, columns)?;
            array_mut(scores, count, "scores")?.copy_from_slice(&found);
            Ok(())
        })
    }
}

/// Gives the ONNX file of the embedded model for `task`, "anger" or "emphasis", as a start for training. It is static.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_default_model(
    task: *const c_char,
    bytes: *mut *const u8,
    size: *mut usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let (bytes, size) = (output(bytes, std::ptr::null(), "bytes")?, output(size, 0, "size")?);
            let onnx = text(task, "task")?.parse::<Task>()?.embedded_model();
            (*bytes, *size) = (onnx.as_ptr(), onnx.len());
            Ok(())
        })
    }
}
