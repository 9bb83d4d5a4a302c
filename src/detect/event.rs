//! What a stream reports. Times are seconds from the start of the stream.

/// One result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    /// A stretch of sound, with its anger.
    Utterance(Utterance),
    /// A word's emphasis, or without word timings an emphasised span.
    Emphasis(Emphasis),
    /// The call turned angry, or calm again.
    Alert(Alert),
    /// Audio that was dropped because the workers were behind.
    Gap {
        /// Where the loss begins.
        start_s: f64,
        /// Where it ends.
        end_s: f64,
    },
    /// The last event of a finished stream.
    End {
        /// The length of the stream.
        time_s: f64,
    },
}

/// A stretch of sound between pauses, or a piece of a long turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Utterance {
    /// Where it begins.
    pub start_s: f64,
    /// Where it ends, or for an early score how far it has been heard.
    pub end_s: f64,
    /// False for an early score, which a final one follows.
    pub is_final: bool,
    /// None if the anger detector is off.
    pub anger: Option<Anger>,
}

/// An anger model's answer. The three probabilities add up to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Anger {
    /// The decision, by the model's thresholds.
    pub label: Label,
    /// The probability of speech that is not angry.
    pub not_angry: f32,
    /// The probability of angry speech.
    pub angry: f32,
    /// The probability of something other than speech.
    pub garbage: f32,
    /// The first model's probability of anger in the last two seconds of the utterance. Alerts follow this.
    pub recent: f32,
    /// Whose answer this is.
    pub decided_by: DecidedBy,
}

/// The class of an utterance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// Speech that is not angry.
    NotAngry,
    /// Angry speech.
    Angry,
    /// Noise, tones, music and other sound that is not speech.
    Garbage,
}

impl Label {
    /// The name in output and in label tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotAngry => "not_angry",
            Self::Angry => "angry",
            Self::Garbage => "garbage",
        }
    }
}

/// Which anger model decided.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecidedBy {
    /// The engine's anger model.
    First,
    /// Its second opinion.
    Second,
}

/// A word or span.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Emphasis {
    /// Where it begins. For a word, as it was given, so NaN if it had no time.
    pub start_s: f64,
    /// Where it ends, likewise.
    pub end_s: f64,
    /// A span's centre of emphasis, or the middle of a word.
    pub peak_s: f64,
    /// The probability of emphasis, or None for a word that cannot be scored.
    pub score: Option<f32>,
    /// The decision, by the model's threshold.
    pub emphasized: bool,
    /// The word's place among all that the stream was given, from 0. None for a span.
    pub word_index: Option<u64>,
}

/// A change of the call's state.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Alert {
    /// The end of the audio that decided it.
    pub time_s: f64,
    /// Angry, or calm after anger.
    pub state: CallState,
    /// The recent probability of anger at that time.
    pub anger: f32,
}

/// How the call stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CallState {
    /// No speech has been scored.
    #[default]
    Unknown,
    /// Speech has been heard, and no alert stands.
    Calm,
    /// An alert stands.
    Angry,
}

impl CallState {
    /// The name in output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Calm => "calm",
            Self::Angry => "angry",
        }
    }
}

/// A stream's results so far.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    /// The time analysed, gaps included.
    pub duration_s: f64,
    /// The length of the utterances that were not garbage, the open one by its early score.
    pub speech_s: f64,
    /// The length of those that were angry.
    pub angry_s: f64,
    /// The audio dropped under overload.
    pub dropped_s: f64,
    /// Final utterances that were not garbage.
    pub utterances: u64,
    /// Words answered, with a score or without.
    pub words: u64,
    /// Emphasised words or spans.
    pub emphases: u64,
    /// How often the call turned angry.
    pub alerts: u64,
    /// How the call stands.
    pub state: CallState,
    /// The latest anger score of speech, early or final.
    pub last_anger: Option<f32>,
    /// The highest among the final scores of speech and the early score of the open utterance.
    pub peak_anger: Option<f32>,
}
