//! The conventions of the C API, applied in one place: panics, errors, null pointers, strings and growing structs.

use std::ffi::{CStr, CString, c_char};
use std::path::PathBuf;

use super::error::{VOXCUE_OK, status_of, voxcue_error, voxcue_status};
use crate::error::{Error, Result, catching};

/// A struct that claims more than this was never initialised.
const MAX_STRUCT_BYTES: usize = 4096;

/// Runs the body of a C function: catches panics, and turns the result into a status and an error object.
pub unsafe fn call(error: *mut *mut voxcue_error, body: impl FnOnce() -> Result<()>) -> voxcue_status {
    // The hook belongs to this library's own copy of Rust's runtime, and would print on the host's standard error.
    static QUIET: std::sync::Once = std::sync::Once::new();
    QUIET.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    let result = catching(body);
    let status = result.as_ref().map_or_else(status_of, |()| VOXCUE_OK);
    // SAFETY: `error` is null or writable.
    if let Some(slot) = unsafe { error.as_mut() } {
        *slot = result.map_or_else(|cause| Box::into_raw(Box::new((&cause).into())), |()| std::ptr::null_mut());
    }
    status
}

fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    match (pointer.is_null(), pointer.is_aligned()) {
        (true, _) => Err(Error::Argument(format!("{name} is NULL"))),
        (_, false) => Err(Error::Argument(format!("{name} is not aligned for its type"))),
        _ => Ok(()),
    }
}

/// The object behind a required pointer.
pub unsafe fn borrow<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name)?;
    // SAFETY: not null, aligned, and valid by the caller's promise.
    Ok(unsafe { &*pointer })
}

/// A required output, which is set to `empty` first so that it is defined after a failure too.
pub unsafe fn output<'a, T>(pointer: *mut T, empty: T, name: &str) -> Result<&'a mut T> {
    check(pointer, name)?;
    // SAFETY: not null, aligned, and writable by the caller's promise.
    unsafe {
        pointer.write(empty);
        Ok(&mut *pointer)
    }
}

fn check_array<T>(pointer: *const T, count: usize, name: &str) -> Result<()> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::Argument(format!("{name} cannot hold {count} items; is the count negative?")));
    }
    check(pointer, name)
}

/// An input array. It may be null if it is empty.
pub unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(pointer, count, name)?;
    // SAFETY: checked above, and `count` items are readable by the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// An output array of plain numbers. It may be null if it is empty.
pub unsafe fn array_mut<'a, T: Copy>(pointer: *mut T, count: usize, name: &str) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(pointer, count, name)?;
    // SAFETY: checked above, and `count` items are writable by the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer, count) })
}

/// A required UTF-8 string.
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, name)?;
    // SAFETY: not null, and NUL-terminated by the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Error::Argument(format!("{name} is not UTF-8")))
}

/// An optional path: null and the empty string both mean none.
pub unsafe fn path(pointer: *const c_char) -> Option<PathBuf> {
    // SAFETY: not null, and NUL-terminated by the caller's promise.
    let path = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }).filter(|path| !path.is_empty())?;
    #[cfg(unix)]
    return Some(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path.to_bytes()).into());
    #[cfg(not(unix))]
    return Some(path.to_string_lossy().into_owned().into());
}

/// A time limit, where a negative one means none.
pub fn timeout(milliseconds: i32) -> Option<std::time::Duration> {
    u64::try_from(milliseconds).ok().map(std::time::Duration::from_millis)
}

/// `text` for C, where it cannot hold a NUL.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Makes a handle, and stores it, or null after a failure, in `slot`.
pub unsafe fn create<T>(slot: *mut *mut T, name: &str, make: impl FnOnce() -> Result<T>) -> Result<()> {
    // SAFETY: the caller's promise.
    let slot = unsafe { output(slot, std::ptr::null_mut(), name) }?;
    *slot = Box::into_raw(Box::new(make()?));
    Ok(())
}

/// Frees a handle that [`create`] made. Null is ignored.
pub unsafe fn destroy<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: it came from `Box::into_raw`, and the caller frees it only once.
        let handle = unsafe { Box::from_raw(handle) };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(handle))).ok();
    }
}

/// A C struct that may grow at its end.
///
/// # Safety
/// It is `repr(C)`, begins with `struct_size: u32`, has no padding, and every bit pattern is valid for it.
pub unsafe trait Growing: Copy {}

fn check_size(size: usize, name: &str) -> Result<usize> {
    if (size_of::<u32>()..=MAX_STRUCT_BYTES).contains(&size) && size.is_multiple_of(size_of::<u32>()) {
        return Ok(size);
    }
    Err(Error::Argument(format!("the struct_size of {name} is {size}; it must be the sizeof the struct")))
}

/// The size that the caller's struct states.
pub unsafe fn struct_size<T: Growing>(pointer: *const T, name: &str) -> Result<usize> {
    // SAFETY: every version of the struct begins with this field.
    check_size(*unsafe { borrow(pointer.cast::<u32>(), name) }? as usize, name)
}

/// Reads the caller's options over `defaults`, so that fields that the caller's version lacks keep their default.
pub unsafe fn read_struct<T: Growing>(pointer: *const T, mut defaults: T, name: &str) -> Result<T> {
    // SAFETY: the struct is readable for as many bytes as it states.
    let bytes = unsafe { array(pointer.cast::<u8>(), struct_size(pointer, name)?, name) }?;
    let (known, newer) = bytes.split_at(bytes.len().min(size_of::<T>()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Error::Argument(format!("{name} sets a field that this version of voxcue does not have")));
    }
    // SAFETY: `known` is no longer than T, which any bytes make valid.
    unsafe { std::ptr::copy_nonoverlapping(known.as_ptr(), (&raw mut defaults).cast(), known.len()) };
    Ok(defaults)
}

/// Fills the caller's struct of `size` bytes: as much of `value` as fits, then zeros. It goes on stating `size`.
pub unsafe fn write_struct<T: Growing>(pointer: *mut T, size: usize, value: &T, name: &str) -> Result<()> {
    check(pointer.cast::<u32>(), name)?;
    let known = check_size(size, name)?.min(size_of::<T>());
    let bytes = pointer.cast::<u8>();
    // SAFETY: `size` bytes are writable by the caller's promise, and T has no padding.
    unsafe {
        std::ptr::copy_nonoverlapping(std::ptr::from_ref(value).cast(), bytes, known);
        bytes.add(known).write_bytes(0, size - known);
        pointer.cast::<u32>().write(size as u32);
    }
    Ok(())
}

/// Fills a result struct whose `struct_size` the caller has set.
pub unsafe fn fill_struct<T: Growing>(pointer: *mut T, value: &T, name: &str) -> Result<()> {
    // SAFETY: the struct is writable for as many bytes as it states.
    unsafe { write_struct(pointer, struct_size(pointer, name)?, value, name) }
}
