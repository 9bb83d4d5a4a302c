//! Word timings in CSV: the columns word, start and end, and perhaps channel and path.

use super::{Parsed, Recordings, Word};
use crate::error::Result;
use crate::files::sheet::{self, Sheet};

/// Exports of recognisers and of Praat call the word's column "text".
const TEXT: &[&str] = &["text"];

pub fn parse(text: &str) -> Result<Parsed> {
    let is_header =
        |keys: &[String]| (sheet::has(keys, sheet::WORD) || sheet::has(keys, TEXT)) && sheet::has_times(keys);
    let Some(mut sheet) = Sheet::open(text, is_header)? else {
        return Ok(Err("it is not JSON, CTM or a TextGrid, and no row names the columns word, start and end".into()));
    };
    if ["type", "file", "anger"].iter().all(|name| sheet::has(&sheet.keys, &[name])) {
        return Ok(Err("it holds voxcue's results, not word timings".into()));
    }
    let word = sheet.column(sheet::WORD)?.or(sheet.column(TEXT)?);
    let (path, channel, mut times) = (sheet.column(sheet::PATH)?, sheet.column(sheet::CHANNEL)?, sheet.times()?);
    let (mut recordings, mut recording) = (Recordings::default(), String::new());
    while let Some(row) = sheet.next_row()? {
        let mut read = || {
            // People name the recording only on its first row.
            if !row.cell(path)?.is_empty() {
                row.cell(path)?.clone_into(&mut recording);
            }
            let ((start_s, end_s), channel) = (times.of(&row)?, row.channel(channel)?);
            recordings.add(&recording, Word { text: row.cell(word)?.into(), start_s, end_s, channel, emphasized: None })
        };
        row.check(read())?;
    }
    Ok(Ok(recordings))
}
