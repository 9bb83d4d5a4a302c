//! Word timings in any form, for one recording or many, and which channel they belong to.

mod beside;
mod ctm;
mod delimited;
mod json;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use beside::find_words;

use super::annotations::Annotations;
use super::text::{listed, quoted, read_text};
use super::{extension, in_file, limits, refuse};
use crate::error::{Error, Result};

/// No word lasts this long, so a file whose words mostly do counts in another unit.
const LONGEST_WORD_S: f64 = 20.0;

/// One word, as its file gives it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Word {
    /// The word itself. It may be empty.
    pub text: String,
    /// Where it begins, if the file says.
    pub start_s: Option<f64>,
    /// Where it ends, if the file says.
    pub end_s: Option<f64>,
    /// Its channel, from 0, if the file says.
    pub channel: Option<usize>,
    /// What the `emphasis` tier of a TextGrid or an Audacity file says of it.
    pub emphasized: Option<bool>,
}

impl Word {
    /// Its times, unless they are missing, negative or of no length. Such a word cannot be scored.
    pub fn time_s(&self) -> Option<Range<f64>> {
        Some(self.start_s?..self.end_s?).filter(|time| 0.0 <= time.start && time.start < time.end)
    }
}

/// A file's words, or why it is no word file. A damaged word file gives an error instead.
type Parsed = Result<Recordings, String>;

/// Words by the stem of their recording's name, and then by that name in full. The name is empty if none is given.
#[derive(Debug, Default)]
struct Recordings {
    by_stem: BTreeMap<String, BTreeMap<String, Vec<Word>>>,
    count: usize,
}

impl Recordings {
    fn unnamed(words: Vec<Word>) -> Self {
        Self { count: words.len(), by_stem: [(String::new(), [(String::new(), words)].into())].into() }
    }

    fn add(&mut self, recording: &str, word: Word) -> Result<()> {
        self.count += 1;
        limits::check(self.count, limits::WORDS, "words")?;
        let name = recording.replace('\\', "/");
        self.by_stem.entry(stem(Path::new(&name))).or_default().entry(name).or_default().push(word);
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = (&String, &Vec<Word>)> {
        self.by_stem.values().flatten()
    }

    fn of(&self, recording: Option<&Path>) -> Result<Vec<Word>> {
        if self.all().nth(1).is_none() {
            return Ok(self.all().flat_map(|(_, words)| words.clone()).collect());
        }
        let names = || listed(self.all().map(|(name, _)| name.as_str()));
        let Some(path) = recording else {
            return refuse(format!("it holds the words of several recordings ({}); say which one", names()));
        };
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let bare = path.file_stem().unwrap_or_default().to_string_lossy();
        let Some(namesakes) = self.by_stem.get(&stem(path)).or_else(|| self.by_stem.get(&*bare)) else {
            return refuse(format!("it has no words for {}, only for {}", quoted(&file_name), names()));
        };
        // Among namesakes in several folders, the one that shares most of the path.
        let full = std::path::absolute(path)?;
        let shared =
            |name: &str| Path::new(name).iter().rev().zip(full.iter().rev()).take_while(|(a, b)| a == b).count();
        let most = namesakes.keys().map(|name| shared(name)).max();
        match namesakes.iter().filter(|(name, _)| Some(shared(name)) == most).collect::<Vec<_>>()[..] {
            [(_, words)] => Ok(words.clone()),
            _ => {
                refuse(format!("{} may be any of {}", quoted(&file_name), listed(namesakes.keys().map(String::as_str))))
            }
        }
    }

    fn count_milliseconds(&self) -> bool {
        let times = || self.all().flat_map(|(_, words)| words).filter_map(Word::time_s);
        let long = times().filter(|time| time.end - time.start > LONGEST_WORD_S).count();
        2 * long > times().count()
    }
}

/// A recording's name without its folder and its audio extension. CTM names have no extension, but may hold dots.
fn stem(path: &Path) -> String {
    let name = if super::is_audio(path) || extension(path) == "sph" { path.file_stem() } else { path.file_name() };
    name.unwrap_or_default().to_string_lossy().into()
}

/// The content decides the form, whatever the file is called.
fn parse(text: &str, tier: Option<&str>) -> Result<Parsed> {
    let parsed = if text.trim().is_empty() {
        Ok(Recordings::default())
    } else if json::is_one(text) {
        json::parse(text)?.map(Recordings::unnamed)
    } else if let Some(annotations) = Annotations::parse(text)? {
        return Ok(annotations.words(tier)?.map(|words| Recordings::unnamed(words.into_iter().map(|w| w.1).collect())));
    } else {
        // A title above a header may look like a line of CTM.
        match delimited::parse(text)? {
            Err(_) if ctm::is_one(text) => Ok(ctm::parse(text)?),
            parsed => parsed,
        }
    };
    Ok(parsed.and_then(|recordings| match recordings.count_milliseconds() {
        true => Err(format!("most words last over {LONGEST_WORD_S} s; give the times in seconds, not milliseconds")),
        false => Ok(recordings),
    }))
}

/// A word file: Vosk, Whisper or WhisperX JSON, CTM, a TextGrid, Audacity labels or CSV.
#[derive(Debug)]
pub struct Transcript {
    path: PathBuf,
    recordings: Recordings,
}

impl Transcript {
    /// Reads the file. `tier` names a TextGrid's word tier, where its name does not tell.
    pub fn read(path: &Path, tier: Option<&str>) -> Result<Self> {
        let recordings = in_file(path, || parse(&read_text(path)?, tier)?.map_err(Error::Format))?;
        Ok(Self { path: path.into(), recordings })
    }

    /// The words in the file's order. If a CTM or CSV file holds several recordings, the name of `recording` chooses.
    pub fn words(&self, recording: Option<&Path>) -> Result<Vec<Word>> {
        in_file(&self.path, || self.recordings.of(recording))
    }
}

/// Deals `words` out to a recording's `channels`. Words that name no channel go to the `chosen` one.
pub fn words_by_channel(words: Vec<Word>, channels: usize, chosen: Option<usize>) -> Result<Vec<Vec<Word>>> {
    // One side of a call, saved alone, is mono whichever channel its transcript names.
    if channels == 1 && words.windows(2).all(|pair| pair[0].channel == pair[1].channel) {
        return Ok(vec![words]);
    }
    let mut dealt = vec![Vec::new(); channels];
    for word in words {
        let Some(channel) = word.channel.or(chosen).or((channels == 1).then_some(0)) else {
            return refuse(format!(
                "the recording has {channels} channels and the words name none; choose the channel"
            ));
        };
        match dealt.get_mut(channel) {
            Some(words) => words.push(word),
            None => {
                return refuse(format!(
                    "there are words for channel {channel} (from 0), but the recording has {channels}"
                ));
            }
        }
    }
    Ok(dealt)
}
