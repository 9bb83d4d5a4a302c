//! A text file's characters, and the names, times, channels and flags that people type in one.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{limits, refuse};
use crate::error::Result;

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. Every line ends in `\n`.
pub fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path)?;
    let check_size = |bytes| limits::check(bytes, limits::TEXT_BYTES, "bytes");
    check_size(usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX))?;
    let mut bytes = Vec::new();
    check_size(file.take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?)?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return refuse("it is a workbook or an archive, not text; save it as CSV UTF-8");
    }
    if bytes.starts_with(b"ooBinaryFile") {
        return refuse("it is a binary Praat file; save it as a text file");
    }
    let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(index) = text.find('\0').or_else(|| text.find('\u{fffd}').filter(|_| damaged)) {
        let line = line_at(&text, index);
        return refuse(format!("line {line} is not in the UTF-8 encoding; save the file as UTF-8"));
    }
    // DOS tools end a file with Ctrl-Z.
    Ok(text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The number of the line that holds byte `index`.
pub fn line_at(text: &str, index: usize) -> usize {
    1 + text.as_bytes()[..index].iter().filter(|&&byte| byte == b'\n').count()
}

/// A user's `text` for a message: quoted, escaped and short.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few of `names`, for a message.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(8).map(quoted).collect();
    first.join(", ") + if names.next().is_some() { ", ..." } else { "" }
}

/// A name without its letter case, spaces and punctuation: "Start time (s)" gives "starttimes".
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a cell says that it has no value, in the words of people, R, pandas or a spreadsheet.
pub fn is_blank(cell: &str) -> bool {
    const BLANKS: [&str; 11] = ["", "-", "?", "*", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"];
    BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// A finite number with a decimal point or comma.
pub fn number(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok().filter(|value: &f64| value.is_finite())
}

/// Yes or no.
pub fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "x" => Some(true),
        "no" | "n" | "false" => Some(false),
        other => number(other).filter(|value| [0.0, 1.0].contains(value)).map(|value| value == 1.0),
    }
}

/// A channel: a number from 0, left or right, or A or B.
pub fn channel(text: &str) -> Result<Option<usize>> {
    match text.to_ascii_lowercase().as_str() {
        blank if is_blank(blank) => Ok(None),
        "a" | "l" | "left" => Ok(Some(0)),
        "b" | "r" | "right" => Ok(Some(1)),
        other => match number(other) {
            Some(n) if n.fract() == 0.0 && (0.0..limits::CHANNELS as f64).contains(&n) => Ok(Some(n as usize)),
            _ => refuse(format!(
                "{} is no channel; give a number from 0 to {}, left or right",
                quoted(text),
                limits::CHANNELS - 1
            )),
        },
    }
}

/// Reads one file's times. It remembers their decimal marks, since "1,234" beside "0.5" may be either of two numbers.
#[derive(Default)]
pub struct Clock {
    /// Whether a point, and whether a comma, has been the decimal mark.
    marks: [bool; 2],
    /// A time whose mark may instead group thousands.
    doubtful: Option<String>,
}

impl Clock {
    /// Seconds from "75.5", "75,5", "75.5 s", "1:15.5" or "0:01:15.5"; nothing from a blank.
    pub fn seconds(&mut self, text: &str) -> Result<Option<f64>> {
        if is_blank(text) {
            return Ok(None);
        }
        let bare = ungrouped(text.trim_end_matches('s').trim_end());
        let (clock, last) = bare.rsplit_once(':').unwrap_or(("0", &bare));
        let minutes = match clock.split_once(':') {
            Some((hours, minutes)) => whole(hours).zip(whole(minutes)).map(|(hours, minutes)| 60.0 * hours + minutes),
            None => whole(clock),
        };
        let Some((minutes, seconds)) = minutes.zip(number(last)) else {
            return refuse(format!("{} is no time; give seconds as in 75.5, or 1:15.5", quoted(text)));
        };
        if let Some((before, after)) = last.split_once(['.', ',']) {
            self.marks[usize::from(last.contains(','))] = true;
            if self.doubtful.is_none() && after.len() == 3 && before.len() <= 3 && seconds >= 1.0 {
                self.doubtful = Some(text.into());
            }
            if let ([true, true], Some(doubtful)) = (self.marks, &self.doubtful) {
                self.marks = [false; 2];
                return refuse(format!(
                    "the times mix decimal points and commas, so {} may group thousands; use one mark and no grouping",
                    quoted(doubtful)
                ));
            }
        }
        Ok(Some(60.0 * minutes + seconds))
    }
}

/// "1,200.5", "1.200,5" or "1 200,5" without the mark that groups thousands. The other mark leaves no doubt.
fn ungrouped(text: &str) -> Cow<'_, str> {
    let Some(decimal) = text.rfind(['.', ',']) else { return text.into() };
    let (digits, fraction) = text.split_at(decimal);
    let groups: Vec<&str> = digits.split(['.', ',', '\'', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3) && !digits.contains(&fraction[..1]);
    if is_grouped { (groups.concat() + fraction).into() } else { text.into() }
}

fn whole(text: &str) -> Option<f64> {
    text.parse::<u32>().ok().map(f64::from)
}
