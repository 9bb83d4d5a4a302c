//! Readers for audio, word timings and label tables, and writers for features and annotations.
//!
//! The message of an error from a call that takes a path begins with that path.

mod annotations;
mod audio;
mod features;
pub mod limits;
mod output;
mod sheet;
mod table;
mod text;
mod words;

pub use annotations::{Mark, MarkKind, write_audacity, write_textgrid};
pub use audio::{AudioInfo, AudioReader, Encoding, RawFormat, is_audio};
pub use features::{FeatureFormat, FeatureWriter, RowOrigin};
pub use output::{OutputFile, csv_text};
pub use table::{Class, LabelRow, LabelTable, Problem, ProblemKind, TableKind};
pub use words::{Transcript, Word, find_words, words_by_channel};

use std::fmt::Display;
use std::path::Path;

use crate::error::{Error, Result};

/// Puts the file or row where an error arose in front of its message.
fn at(place: impl Display, error: impl Into<Error>) -> Error {
    match error.into() {
        Error::Argument(cause) => Error::Argument(format!("{place}: {cause}")),
        Error::Audio(cause) => Error::Audio(format!("{place}: {cause}")),
        Error::Io(cause) => Error::Io(format!("{place}: {cause}")),
        Error::Format(cause) => Error::Format(format!("{place}: {cause}")),
        Error::Limit(cause) => Error::Limit(format!("{place}: {cause}")),
        Error::Internal(cause) => Error::Internal(format!("{place}: {cause}")),
        other => other,
    }
}

/// Runs `work` on the file at `path`, and names the file in its error.
fn in_file<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| at(path.display(), error))
}

/// Refuses a file's content.
fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Format(cause.into()))
}

/// The extension of `path` in lower case, or nothing.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
