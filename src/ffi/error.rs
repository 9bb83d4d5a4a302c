//! Status codes, the error object and the version.

use std::ffi::{CString, c_char};

use super::boundary::{borrow, c_string, destroy};
use crate::error::Error;

/// What a call returns: VOXCUE_OK, or one of the VOXCUE_ERROR_ codes. The values never change; more may be added.
pub type voxcue_status = i32;

/// Success.
pub const VOXCUE_OK: voxcue_status = 0;
/// An argument or option is NULL or out of range.
pub const VOXCUE_ERROR_ARGUMENT: voxcue_status = 1;
/// Samples that are not audio: NaN, infinity, or floats far outside [-1, 1].
pub const VOXCUE_ERROR_AUDIO: voxcue_status = 2;
/// The handle cannot do this any more: it is finished, its engine is freed, or it was inherited through fork().
pub const VOXCUE_ERROR_STATE: voxcue_status = 3;
/// The workers are behind and the stream's queue is full. The input was dropped; the stream goes on.
pub const VOXCUE_ERROR_OVERLOADED: voxcue_status = 4;
/// A model cannot be loaded or run, or breaks the model contract.
pub const VOXCUE_ERROR_MODEL: voxcue_status = 5;
/// ONNX Runtime is missing or unfit.
pub const VOXCUE_ERROR_RUNTIME: voxcue_status = 6;
/// The requested execution provider cannot run.
pub const VOXCUE_ERROR_PROVIDER: voxcue_status = 7;
/// A file cannot be read or written.
pub const VOXCUE_ERROR_IO: voxcue_status = 8;
/// A file's content is damaged, ambiguous or of an unsupported kind.
pub const VOXCUE_ERROR_FORMAT: voxcue_status = 9;
/// The input is past a stated limit.
pub const VOXCUE_ERROR_LIMIT: voxcue_status = 10;
/// A fault in voxcue itself. Only the handle that reports it is lost.
pub const VOXCUE_ERROR_INTERNAL: voxcue_status = 11;

pub(super) fn status_of(error: &Error) -> voxcue_status {
    match error {
        Error::Argument(_) => VOXCUE_ERROR_ARGUMENT,
        Error::Audio(_) => VOXCUE_ERROR_AUDIO,
        Error::State(_) => VOXCUE_ERROR_STATE,
        Error::Overloaded => VOXCUE_ERROR_OVERLOADED,
        Error::Model(_) => VOXCUE_ERROR_MODEL,
        Error::Runtime(_) => VOXCUE_ERROR_RUNTIME,
        Error::Provider(_) => VOXCUE_ERROR_PROVIDER,
        Error::Io(_) => VOXCUE_ERROR_IO,
        Error::Format(_) => VOXCUE_ERROR_FORMAT,
        Error::Limit(_) => VOXCUE_ERROR_LIMIT,
        Error::Internal(_) => VOXCUE_ERROR_INTERNAL,
    }
}

/// Why a call failed. The caller owns it, and frees it with voxcue_error_free().
pub struct voxcue_error {
    status: voxcue_status,
    message: CString,
}

impl From<&Error> for voxcue_error {
    fn from(error: &Error) -> Self {
        Self { status: status_of(error), message: c_string(&error.to_string()) }
    }
}

/// The library's version, such as "0.1.0". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn voxcue_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The status that the failed call returned, or VOXCUE_OK for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_error_status(error: *const voxcue_error) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe { borrow(error, "error") }.map_or(VOXCUE_OK, |error| error.status)
}

/// The cause, in UTF-8, valid until the error is freed. It is "" for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_error_message(error: *const voxcue_error) -> *const c_char {
    // SAFETY: the caller's promise.
    unsafe { borrow(error, "error") }.map_or(c"".as_ptr(), |error| error.message.as_ptr())
}

/// Frees an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_error_free(error: *mut voxcue_error) {
    // SAFETY: the caller's promise.
    unsafe { destroy(error) }
}
