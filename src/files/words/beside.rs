//! Finds the word file that lies beside a recording.

use std::path::Path;

use super::{Word, parse};
use crate::error::Result;
use crate::files::in_file;
use crate::files::text::read_text;

/// Best first: a TextGrid may hold corrections of a recogniser's output. The names are tried one by one, because a
/// listing for each recording would make a folder run quadratic.
const EXTENSIONS: [&str; 10] = ["TextGrid", "textgrid", "json", "JSON", "jsonl", "ctm", "CTM", "csv", "CSV", "tsv"];

/// The words for `call.wav` from `call.words.EXT`, `call.EXT` or `call.wav.EXT`, or else channel by channel from
/// `call.ch0.EXT`, `call.ch1.EXT` and so on. Files that hold no words, such as a recorder's metadata, are passed over.
pub fn find_words(audio: &Path, channels: usize, tier: Option<&str>) -> Result<Option<Vec<Word>>> {
    for base in [audio.with_extension("words"), audio.with_extension(""), audio.to_owned()] {
        if let Some(words) = words_at(&base, audio, tier)? {
            return Ok(Some(words));
        }
    }
    let mut all = Vec::new();
    for channel in (0..channels).filter(|_| channels > 1) {
        let words = words_at(&audio.with_extension(format!("ch{channel}")), audio, tier)?;
        all.extend(words.into_iter().flatten().map(|word| Word { channel: Some(channel), ..word }));
    }
    Ok(Some(all).filter(|words| !words.is_empty()))
}

fn words_at(base: &Path, audio: &Path, tier: Option<&str>) -> Result<Option<Vec<Word>>> {
    for extension in EXTENSIONS {
        let mut name = base.as_os_str().to_owned();
        name.extend([".", extension].map(std::ffi::OsStr::new));
        let path = Path::new(&name);
        if path.is_file() {
            let words = in_file(path, || parse(&read_text(path)?, tier)?.unwrap_or_default().of(Some(audio)))?;
            if !words.is_empty() {
                return Ok(Some(words));
            }
        }
    }
    Ok(None)
}
