//! What the readers take at most. Past a limit they return [`Error::Limit`] before they spend time or memory.

use crate::error::{Error, Result};

/// Channels in a recording.
pub const CHANNELS: usize = 32;
/// Seconds between two packets of a FLAC or Ogg file, which are read as silence.
pub const GAP_S: usize = 3600;
/// Bytes in a word file or a table. Ten hours of WhisperX JSON take about 30 MiB.
pub const TEXT_BYTES: usize = 128 << 20;
/// Words in a word file (about 100 hours of speech), intervals in a TextGrid, or rows in a table.
pub const WORDS: usize = 1_000_000;
/// Levels of arrays and objects in JSON. The recognisers use five.
pub const NESTING: usize = 32;
/// Columns in a table.
pub const COLUMNS: usize = 256;
/// Bytes in one line of a table.
pub const LINE_BYTES: usize = 1 << 20;
/// Tiers in a TextGrid.
pub const TIERS: usize = 256;

/// Refuses a `count` of `things` that is past `limit`.
pub(super) fn check(count: usize, limit: usize, things: &str) -> Result<()> {
    if count > limit {
        return Err(Error::Limit(format!("it has more than {limit} {things}, which is the limit")));
    }
    Ok(())
}
