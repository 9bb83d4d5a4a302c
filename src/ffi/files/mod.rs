//! The file readers, so that every binding opens the same files as the command line.

mod audio;
mod table;
mod words;

use std::ffi::{CString, c_char};
use std::path::PathBuf;

use super::boundary::{c_string, path, text};
use crate::error::{Error, Result};

unsafe fn required_path(pointer: *const c_char) -> Result<PathBuf> {
    // SAFETY: the caller's promise.
    unsafe { path(pointer) }.ok_or_else(|| Error::Argument("path is NULL or empty".into()))
}

/// An optional string: null and the empty string both mean none.
unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    Ok((!pointer.is_null()).then(|| unsafe { text(pointer, name) }).transpose()?.filter(|text| !text.is_empty()))
}

fn item<'a, T>(items: &'a [T], index: usize, name: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| Error::Argument(format!("there is no {name} {index}; there are {}", items.len())))
}

/// A channel, a class or a flag, where -1 stands for none.
fn or_none(value: Option<impl TryInto<i32>>) -> i32 {
    value.and_then(|value| value.try_into().ok()).unwrap_or(-1)
}

fn c_strings<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<CString> {
    texts.into_iter().map(|text| c_string(text)).collect()
}
