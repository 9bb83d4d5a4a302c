//! Results as tiers of labelled intervals, which people correct in Praat or Audacity, and the way back.

mod audacity;
mod textgrid;

use std::io::Write;

use super::text::{self, key, listed, quoted};
use super::words::Word;
use super::{limits, refuse};
use crate::error::Result;

const ANGER: &str = "anger";
const WORDS: &str = "words";
const EMPHASIS: &str = "emphasis";
/// What aligners call the word tier: Praat and MFA, WebMAUS, SPPAS.
const WORD_TIERS: [&str; 6] = [WORDS, "word", "ort", "ortmau", "tokensalign", "tokens"];
/// What aligners write in a pause.
const PAUSES: [&str; 5] = ["sp", "<sil>", "<eps>", "<p:>", "#"];

/// One result, for a TextGrid or an Audacity label file.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    /// The channel, from 0.
    pub channel: usize,
    /// Where it begins.
    pub start_s: f64,
    /// Where it ends.
    pub end_s: f64,
    /// What it is.
    pub kind: MarkKind,
}

/// What a [`Mark`] stands for.
#[derive(Debug, Clone, PartialEq)]
pub enum MarkKind {
    /// An utterance, with its label.
    Utterance(String),
    /// A word.
    Word {
        /// The word itself.
        text: String,
        /// Nothing where it was not scored.
        emphasized: Option<bool>,
    },
    /// An emphasised span that was found without word timings.
    Emphasis,
}

/// Writes a Praat TextGrid with the tiers `anger`, `words` and `emphasis` for each channel.
pub fn write_textgrid(out: impl Write, duration_s: f64, channels: usize, marks: &[Mark]) -> Result<()> {
    // Praat refuses a grid of no length.
    let duration_s = duration_s.max(0.001);
    Ok(textgrid::write(out, duration_s, &tiers(marks, duration_s, channels))?)
}

/// Writes the tiers of [`write_textgrid`] as one Audacity label track, where each label names its tier.
pub fn write_audacity(out: impl Write, duration_s: f64, channels: usize, marks: &[Mark]) -> Result<()> {
    Ok(audacity::write(out, &tiers(marks, duration_s, channels))?)
}

/// A labelled stretch of time.
#[derive(Debug, Clone)]
pub(super) struct Interval {
    pub start_s: f64,
    pub end_s: f64,
    pub text: String,
    /// Where it stands in the file that it was read from.
    pub line: usize,
}

/// The labelled intervals of one name and channel, in order of time.
struct Tier {
    name: String,
    channel: Option<usize>,
    intervals: Vec<Interval>,
}

impl Tier {
    /// A tier whose `title` may end in its channel, as in "words ch1".
    fn titled(title: &str) -> Self {
        let title = title.trim();
        let split = title.rsplit_once([' ', '_', '-', '.']).and_then(|(name, last)| {
            let channel = last.to_ascii_lowercase().strip_prefix("ch")?.parse().ok()?;
            (channel < limits::CHANNELS).then_some((name, Some(channel)))
        });
        let (name, channel) = split.unwrap_or((title, None));
        Self { name: name.into(), channel, intervals: Vec::new() }
    }

    fn title(&self) -> String {
        self.channel.map_or(self.name.clone(), |channel| format!("{} ch{channel}", self.name))
    }

    fn is(&self, name: &str) -> bool {
        key(&self.name) == name
    }

    /// What this emphasis tier says of the word whose middle is at `time_s`.
    fn emphasis_at(&self, time_s: f64) -> Option<bool> {
        let begun = &self.intervals[..self.intervals.partition_point(|interval| interval.start_s <= time_s)];
        match begun.last().filter(|interval| time_s <= interval.end_s) {
            Some(interval) if interval.text == "?" => None,
            Some(interval) => Some(text::flag(&interval.text).unwrap_or(!text::is_blank(&interval.text))),
            None => Some(false),
        }
    }
}

/// Intervals in a tier cannot overlap or be empty, so a mark is cut to what the one before leaves of it.
fn tiers(marks: &[Mark], duration_s: f64, channels: usize) -> Vec<Tier> {
    let mut marks: Vec<&Mark> = marks.iter().filter(|mark| mark.start_s < mark.end_s).collect();
    marks.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    let mut tiers = Vec::new();
    for (channel, name) in (0..channels).flat_map(|channel| [ANGER, WORDS, EMPHASIS].map(|name| (channel, name))) {
        let mut intervals: Vec<Interval> = Vec::new();
        for mark in marks.iter().filter(|mark| mark.channel == channel) {
            let text = match (name, &mark.kind) {
                (ANGER, MarkKind::Utterance(text)) | (WORDS, MarkKind::Word { text, .. }) => text,
                (EMPHASIS, MarkKind::Emphasis | MarkKind::Word { emphasized: Some(true), .. }) => "1",
                (EMPHASIS, MarkKind::Word { emphasized: Some(false), .. }) => "0",
                (EMPHASIS, MarkKind::Word { emphasized: None, .. }) => "?",
                _ => continue,
            };
            let to_microseconds = |time_s: f64| (time_s * 1e6).round() / 1e6;
            let start_s = to_microseconds(mark.start_s).max(intervals.last().map_or(0.0, |last| last.end_s));
            let end_s = to_microseconds(mark.end_s).min(duration_s);
            if start_s < end_s {
                intervals.push(Interval { start_s, end_s, text: text.replace(char::is_control, " "), line: 0 });
            }
        }
        tiers.push(Tier { name: name.into(), channel: (channels > 1).then_some(channel), intervals });
    }
    tiers
}

/// The tiers of a TextGrid or an Audacity label file.
pub(super) struct Annotations(Vec<Tier>);

impl Annotations {
    /// Nothing if `text` is neither.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let mut tiers = match text {
            text if textgrid::is_one(text) => textgrid::parse(text)?,
            text if audacity::is_one(text) => audacity::parse(text)?,
            _ => return Ok(None),
        };
        for tier in &mut tiers {
            tier.intervals.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
        }
        Ok(Some(Self(tiers)))
    }

    /// The intervals of the `anger` tiers, or else of the only tier, each with its channel.
    pub fn utterances(&self) -> Result<Vec<(Option<usize>, &Interval)>> {
        let tiers = self.choose(&[ANGER])?.or_else(|| self.only());
        let Some(tiers) = tiers else { return refuse(self.lacks("\"anger\"")) };
        Ok(tiers.into_iter().flat_map(|tier| tier.intervals.iter().map(|interval| (tier.channel, interval))).collect())
    }

    /// The words of the tier `named`, or of the one that is plainly for words, each with its line. If none is, why.
    pub fn words(&self, named: Option<&str>) -> Result<Result<Vec<(usize, Word)>, String>> {
        let tiers = match named {
            Some(name) => match self.choose(&[&key(name)])? {
                None => return refuse(self.lacks(&quoted(name))),
                found => found,
            },
            None => self.choose(&WORD_TIERS)?.or_else(|| self.only()),
        };
        let Some(tiers) = tiers else { return Ok(Err(self.lacks("\"words\"") + "; choose one as the word tier")) };
        let mut words = Vec::new();
        for tier in tiers {
            let emphasis = self.0.iter().find(|other| other.is(EMPHASIS) && other.channel == tier.channel);
            for interval in tier.intervals.iter().filter(|interval| !PAUSES.contains(&interval.text.as_str())) {
                let word = Word {
                    text: interval.text.clone(),
                    start_s: Some(interval.start_s),
                    end_s: Some(interval.end_s),
                    channel: tier.channel,
                    emphasized: emphasis.and_then(|tier| tier.emphasis_at((interval.start_s + interval.end_s) / 2.0)),
                };
                words.push((interval.line, word));
            }
        }
        Ok(Ok(words))
    }

    /// The tiers, one a channel, with the best of `names`. MFA puts a speaker in front: "Ann - words".
    fn choose(&self, names: &[&str]) -> Result<Option<Vec<&Tier>>> {
        let exact = |tier: &Tier, name: &str| tier.is(name) || key(&tier.title()) == name;
        let spoken = |tier: &Tier, name: &str| tier.name.rsplit_once(" - ").is_some_and(|(_, last)| key(last) == name);
        for (name, fits) in names.iter().flat_map(|name| [exact, spoken].map(|fits| (name, fits))) {
            let tiers: Vec<&Tier> = self.0.iter().filter(|tier| fits(tier, name)).collect();
            if (1..tiers.len()).any(|i| tiers[..i].iter().any(|earlier| earlier.channel == tiers[i].channel)) {
                let titles = listed(tiers.iter().map(|tier| tier.name.as_str()));
                return refuse(format!("several tiers fit ({titles}); rename all but one, or choose one"));
            }
            if !tiers.is_empty() {
                return Ok(Some(tiers));
            }
        }
        Ok(None)
    }

    /// The only tier, unless its name says that it holds something else.
    fn only(&self) -> Option<Vec<&Tier>> {
        let taken = |tier: &Tier| [ANGER, WORDS, EMPHASIS, "phone", "phones"].iter().any(|name| tier.is(name));
        matches!(&self.0[..], [tier] if !taken(tier)).then(|| self.0.iter().collect())
    }

    fn lacks(&self, name: &str) -> String {
        let titles: Vec<String> = self.0.iter().map(Tier::title).collect();
        format!("no interval tier is named {name} (it has [{}])", listed(titles.iter().map(String::as_str)))
    }
}
