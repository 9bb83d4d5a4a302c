//! The extractor handle, and the preparation of rows for a model.

use std::ffi::{CString, c_char};
use std::ops::Range;
use std::sync::Mutex;

use super::boundary::*;
use super::error::{voxcue_error, voxcue_status};
use crate::Samples;
use crate::error::{Error, Result};
use crate::features::extractor::check_rows;
use crate::features::{Extractor, FeatureConfig, pooling};

/// Features alone: push audio, read rows. It needs no engine and no ONNX Runtime.
pub struct voxcue_extractor {
    extractor: Mutex<Extractor>,
    columns: Vec<CString>,
}

/// A word's place in the audio, in seconds from its start. Use NAN where a recogniser gave no time.
/// This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_word {
    /// Where the word begins.
    pub start_s: f64,
    /// Where it ends.
    pub end_s: f64,
}

pub(super) unsafe fn word_times(words: *const voxcue_word, count: usize) -> Result<Vec<Range<f64>>> {
    // SAFETY: the caller's promise.
    Ok(unsafe { array(words, count, "words") }?.iter().map(|word| word.start_s..word.end_s).collect())
}

/// Settings of an extractor. Begin with voxcue_extractor_options_init().
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_extractor_options {
    /// The size of this struct.
    pub struct_size: u32,
    /// The rate of the audio that you push, from 8000 to 192000. Default: 8000.
    pub rate_hz: u32,
    /// "logmel" (the default), "compare", "compare-functionals", "prosody" or "waveform".
    pub set: *const c_char,
    /// The rate that the audio is analysed at, 8000 or 16000. Default: 0, which analyses 8 kHz audio at its own rate
    /// and all other audio at 16 kHz.
    pub analysis_rate_hz: u32,
    /// The time between frames: 10, or for prosody 5 or 10. Default: 0, which is 5 for prosody and 10 otherwise.
    pub hop_ms: u32,
    /// Prosody's MFCC columns: 12 (the default), or 36 with deltas and accelerations.
    pub mfccs: u32,
    /// Leave it 0.
    pub reserved: u32,
}

// SAFETY: repr(C), only numbers and a raw pointer, and no padding.
unsafe impl Growing for voxcue_extractor_options {}

const DEFAULTS: voxcue_extractor_options = voxcue_extractor_options {
    struct_size: 0,
    rate_hz: 8000,
    set: c"logmel".as_ptr(),
    analysis_rate_hz: 0,
    hop_ms: 0,
    mfccs: 12,
    reserved: 0,
};

/// The shape and timing of an extractor's rows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_extractor_layout {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// The floats in a row.
    pub columns: u32,
    /// Row t begins at t * hop_s seconds.
    pub hop_s: f64,
    /// The length of the audio that a row describes.
    pub frame_s: f64,
    /// The most audio that must follow the start of a row before the row can be read.
    pub lookahead_s: f64,
}

// SAFETY: repr(C), only numbers, and no padding.
unsafe impl Growing for voxcue_extractor_layout {}

unsafe fn with_extractor(
    extractor: *const voxcue_extractor,
    body: impl FnOnce(&mut Extractor) -> Result<()>,
) -> Result<()> {
    // SAFETY: the caller's promise.
    let locked = unsafe { borrow(extractor, "extractor") }?.extractor.lock();
    body(&mut *locked.map_err(|_| Error::Internal("the extractor failed in an earlier call".into()))?)
}

/// Fills in the defaults. `size` is sizeof *options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_options_init(
    options: *mut voxcue_extractor_options,
    size: usize,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(std::ptr::null_mut(), || write_struct(options, size, &DEFAULTS, "options")) }
}

/// Makes an extractor. Free it with voxcue_extractor_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_new(
    options: *const voxcue_extractor_options,
    extractor: *mut *mut voxcue_extractor,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let make = || {
        // SAFETY: the caller's promise.
        let options = unsafe { read_struct(options, DEFAULTS, "options") }?;
        // SAFETY: the caller's promise.
        let usual = FeatureConfig::new(unsafe { text(options.set, "set") }?.parse()?, options.rate_hz);
        let or = |value, default| if value == 0 { default } else { value };
        let (rate_hz, hop_ms) = (or(options.analysis_rate_hz, usual.rate_hz), or(options.hop_ms, usual.hop_ms));
        let made = Extractor::new(FeatureConfig { rate_hz, hop_ms, mfccs: options.mfccs, ..usual }, options.rate_hz)?;
        let columns = made.columns().iter().map(|name| c_string(name)).collect();
        Ok(voxcue_extractor { extractor: Mutex::new(made), columns })
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || create(extractor, "extractor", make)) }
}

/// Frees an extractor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_free(extractor: *mut voxcue_extractor) {
    // SAFETY: the caller's promise.
    unsafe { destroy(extractor) }
}

/// Describes the rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_get_layout(
    extractor: *const voxcue_extractor,
    layout: *mut voxcue_extractor_layout,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let describe = |of: &Extractor| voxcue_extractor_layout {
        struct_size: 0,
        columns: of.columns().len() as u32,
        hop_s: of.hop_s(),
        frame_s: of.frame_s(),
        lookahead_s: of.lookahead_s(),
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || with_extractor(extractor, |of| fill_struct(layout, &describe(of), "layout"))) }
}

/// Gives a column's name, which is valid until the extractor is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_column_name(
    extractor: *const voxcue_extractor,
    column: usize,
    name: *mut *const c_char,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let name = output(name, std::ptr::null(), "name")?;
            let columns = &borrow(extractor, "extractor")?.columns;
            let missing = || Error::Argument(format!("there is no column {column}; the set has {}", columns.len()));
            *name = columns.get(column).ok_or_else(missing)?.as_ptr();
            Ok(())
        })
    }
}

/// Gives the prosody set its words, in order and before their audio. Without words it finds word-like units itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_add_words(
    extractor: *mut voxcue_extractor,
    words: *const voxcue_word,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || with_extractor(extractor, |to| to.add_words(&word_times(words, count)?))) }
}

/// Analyses `count` 16-bit samples of one channel. The rows wait in the extractor until they are read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_push_i16(
    extractor: *mut voxcue_extractor,
    samples: *const i16,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || with_extractor(extractor, |to| to.push(Samples::I16(array(samples, count, "samples")?)))) }
}

/// The same for floats with full scale at 1.0. After VOXCUE_ERROR_AUDIO none of them was taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_push_f32(
    extractor: *mut voxcue_extractor,
    samples: *const f32,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || with_extractor(extractor, |to| to.push(Samples::F32(array(samples, count, "samples")?)))) }
}

/// The same for G.711 mu-law.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_push_ulaw(
    extractor: *mut voxcue_extractor,
    samples: *const u8,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || with_extractor(extractor, |to| to.push(Samples::Ulaw(array(samples, count, "samples")?)))) }
}

/// The same for G.711 A-law.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_push_alaw(
    extractor: *mut voxcue_extractor,
    samples: *const u8,
    count: usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { call(error, || with_extractor(extractor, |to| to.push(Samples::Alaw(array(samples, count, "samples")?)))) }
}

/// Ends the recording and makes its remaining rows. The next push starts a new recording at time 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_finish(
    extractor: *mut voxcue_extractor,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let finish = |extractor: &mut Extractor| {
        extractor.finish();
        Ok(())
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || with_extractor(extractor, finish)) }
}

/// Gives the number of rows that wait to be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_available(
    extractor: *const voxcue_extractor,
    count: *mut usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let count = output(count, 0, "count")?;
            with_extractor(extractor, |from| {
                *count = from.available();
                Ok(())
            })
        })
    }
}

/// Moves up to `capacity` rows into `rows`, which has room for capacity * columns floats, and gives their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_extractor_read(
    extractor: *mut voxcue_extractor,
    rows: *mut f32,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let count = output(count, 0, "count")?;
            with_extractor(extractor, |from| {
                let width = from.columns().len();
                let rows = array_mut(rows, capacity.saturating_mul(width), "rows")?;
                let values = from.read(capacity);
                rows[..values.len()].copy_from_slice(values);
                *count = values.len() / width;
                Ok(())
            })
        })
    }
}

/// Does to one utterance's rows what the engine does before a model sees them, for use in training: normalises each
/// column ("none", "standard" or "unit"), then pools to `k` rows unless `k` is 0. `prepared` has room for
/// (k ? k : count) * columns floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_prepare_rows(
    rows: *const f32,
    count: usize,
    columns: usize,
    normalisation: *const c_char,
    k: usize,
    prepared: *mut f32,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise; `rows` is copied before `prepared` is borrowed, so they may overlap.
    unsafe {
        call(error, || {
            let values = array(rows, count.saturating_mul(columns), "rows")?.to_vec();
            check_rows(&values, columns)?;
            pooling::check_k(k)?;
            let values = pooling::prepare(values, columns, text(normalisation, "normalisation")?.parse()?, k);
            array_mut(prepared, values.len(), "prepared")?.copy_from_slice(&values);
            Ok(())
        })
    }
}
