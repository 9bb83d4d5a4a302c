//! What the analysis of a recording gives. The serialised forms are the JSON Lines contract.

use serde::{Serialize, Serializer};
use voxcue::Label;

/// One result about one channel.
#[derive(Debug)]
pub struct Record {
    pub channel: usize,
    pub finding: Finding,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Finding {
    Utterance(Utterance),
    Emphasis(Emphasis),
    Alert(Alert),
    Summary(Summary),
    /// The anger of an utterance so far, for the report's curve.
    #[serde(skip)]
    EarlyScore {
        time_s: f64,
        anger: f32,
    },
    /// The next stretch of the report's waveform.
    #[serde(skip)]
    Outline {
        step_s: f64,
        peaks: Vec<u8>,
    },
    /// The next stretch of the report's embedded audio.
    #[serde(skip)]
    Sound(Vec<u8>),
}

impl Finding {
    /// The `type` in JSON Lines and CSV, or None for what only the report shows.
    pub fn kind(&self) -> Option<&'static str> {
        match self {
            // An `utterance` record always has a label, so one that was not scored goes by another name.
            Self::Utterance(Utterance { verdict: None, .. }) => Some("speech"),
            Self::Utterance(_) => Some("utterance"),
            Self::Emphasis(_) => Some("emphasis"),
            Self::Alert(_) => Some("alert"),
            Self::Summary(_) => Some("summary"),
            Self::EarlyScore { .. } | Self::Outline { .. } | Self::Sound(_) => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Utterance {
    pub start: Seconds,
    pub end: Seconds,
    /// None if anger is off.
    #[serde(flatten)]
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Verdict {
    #[serde(serialize_with = "label_name")]
    pub label: Label,
    pub anger: Score,
    pub garbage: Score,
    pub second_opinion: bool,
}

fn label_name<S: Serializer>(label: &Label, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(label.name())
}

impl Utterance {
    /// Its label, or `speech` if it has none.
    pub fn name(&self) -> &'static str {
        self.verdict.map_or("speech", |verdict| verdict.label.name())
    }
}

/// A given word, or an emphasised span found without words.
#[derive(Debug, Clone, Serialize)]
pub struct Emphasis {
    pub start: Option<Seconds>,
    pub end: Option<Seconds>,
    pub word: Option<String>,
    pub score: Option<Score>,
    pub emphasized: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak: Option<Seconds>,
}

impl Emphasis {
    /// Its start and end, if it has both and they are in order.
    pub fn times_s(&self) -> Option<(f64, f64)> {
        Some((self.start?.0, self.end?.0)).filter(|(start, end)| start <= end)
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Alert {
    pub time: Seconds,
    /// `angry` or `calm`.
    pub state: &'static str,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Summary {
    pub duration: Seconds,
    pub speech: Seconds,
    /// The highest of the speech utterances.
    pub anger: Option<Score>,
    /// Where the utterance with that score starts.
    pub peak: Option<Seconds>,
    /// The length of the angry utterances.
    pub angry: Seconds,
    pub alerts: usize,
}

/// A time, written to a tenth of a millisecond: finer than a sample at 8 kHz.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Seconds(pub f64);

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((self.0 * 1e4).round() / 1e4)
    }
}

/// A probability, written to six places, so that scores near 0 and 1 still rank.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Score(pub f32);

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((f64::from(self.0) * 1e6).round() / 1e6)
    }
}
