//! The flat event struct.

use super::boundary::Growing;
use crate::detect::{Anger, CallState, DecidedBy, Event, Label};

/// Event kind: a stretch of sound from start_s to end_s, with its label and probabilities. Unless is_final, it is an
/// early score of an utterance that goes on.
pub const VOXCUE_EVENT_UTTERANCE: u32 = 1;
/// Event kind: a word's emphasis, or without word timings an emphasised span. See score, emphasized and word_index.
pub const VOXCUE_EVENT_EMPHASIS: u32 = 2;
/// Event kind: at end_s the call turned angry, or calm again. See state and score.
pub const VOXCUE_EVENT_ALERT: u32 = 3;
/// Event kind: the audio from start_s to end_s was dropped because the workers were behind.
pub const VOXCUE_EVENT_GAP: u32 = 4;
/// Event kind: the last event of a finished stream, whose length is end_s.
pub const VOXCUE_EVENT_END: u32 = 5;

/// Label: not an utterance, or the anger detector is off.
pub const VOXCUE_LABEL_NONE: u32 = 0;
/// Label: speech that is not angry.
pub const VOXCUE_LABEL_NOT_ANGRY: u32 = 1;
/// Label: angry speech.
pub const VOXCUE_LABEL_ANGRY: u32 = 2;
/// Label: noise, tones, music and other sound that is not speech.
pub const VOXCUE_LABEL_GARBAGE: u32 = 3;

/// Call state: no speech has been scored.
pub const VOXCUE_STATE_UNKNOWN: u32 = 0;
/// Call state: speech has been heard, and no alert stands.
pub const VOXCUE_STATE_CALM: u32 = 1;
/// Call state: an alert stands.
pub const VOXCUE_STATE_ANGRY: u32 = 2;

/// One result. Times are seconds from the start of the stream. A float that does not apply to the kind is NAN.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_event {
    /// Set it to the size of this struct; in an array, in the first element.
    pub struct_size: u32,
    /// A VOXCUE_EVENT_ value.
    pub kind: u32,
    /// Where it begins. A word has the times that it was given.
    pub start_s: f64,
    /// Where it ends.
    pub end_s: f64,
    /// Emphasis: the centre of a span's emphasis, or the middle of a word.
    pub peak_s: f64,
    /// Emphasis: the word's place among all that the stream was given, from 0. Otherwise, and for a span, -1.
    pub word_index: i64,
    /// Utterance and alert: the probability of anger. Emphasis: that of emphasis, or NAN if the word cannot be scored.
    pub score: f32,
    /// Utterance: the probability of speech that is not angry. With score and garbage it adds up to 1.
    pub not_angry: f32,
    /// Utterance: the probability that it is not speech.
    pub garbage: f32,
    /// Utterance: the probability of anger in its last two seconds, which alerts follow.
    pub recent: f32,
    /// Utterance: a VOXCUE_LABEL_ value.
    pub label: u32,
    /// Alert: VOXCUE_STATE_ANGRY or VOXCUE_STATE_CALM.
    pub state: u32,
    /// 0 for an early score, and 1 for every other event.
    pub is_final: u32,
    /// Emphasis: whether the score reaches the model's threshold.
    pub emphasized: u32,
    /// Utterance: whether the second opinion decided, rather than the first model.
    pub second_opinion: u32,
    /// Always 0.
    pub reserved: u32,
}

// SAFETY: repr(C), only numbers, and no padding.
unsafe impl Growing for voxcue_event {}

pub(super) fn state_code(state: CallState) -> u32 {
    match state {
        CallState::Unknown => VOXCUE_STATE_UNKNOWN,
        CallState::Calm => VOXCUE_STATE_CALM,
        CallState::Angry => VOXCUE_STATE_ANGRY,
    }
}

impl voxcue_event {
    pub(super) fn blank(kind: u32, start_s: f64, end_s: f64) -> Self {
        Self {
            struct_size: 0,
            kind,
            start_s,
            end_s,
            peak_s: f64::NAN,
            word_index: -1,
            score: f32::NAN,
            not_angry: f32::NAN,
            garbage: f32::NAN,
            recent: f32::NAN,
            label: VOXCUE_LABEL_NONE,
            state: VOXCUE_STATE_UNKNOWN,
            is_final: 1,
            emphasized: 0,
            second_opinion: 0,
            reserved: 0,
        }
    }

    pub(super) fn with_anger(self, anger: Anger) -> Self {
        let label = match anger.label {
            Label::NotAngry => VOXCUE_LABEL_NOT_ANGRY,
            Label::Angry => VOXCUE_LABEL_ANGRY,
            Label::Garbage => VOXCUE_LABEL_GARBAGE,
        };
        let Anger { not_angry, angry: score, garbage, recent, .. } = anger;
        let second_opinion = (anger.decided_by == DecidedBy::Second).into();
        Self { label, score, not_angry, garbage, recent, second_opinion, ..self }
    }
}

impl From<Event> for voxcue_event {
    fn from(event: Event) -> Self {
        match event {
            Event::Utterance(utterance) => {
                let blank = Self::blank(VOXCUE_EVENT_UTTERANCE, utterance.start_s, utterance.end_s);
                let bare = Self { is_final: utterance.is_final.into(), ..blank };
                utterance.anger.map_or(bare, |anger| bare.with_anger(anger))
            }
            Event::Emphasis(emphasis) => Self {
                peak_s: emphasis.peak_s,
                word_index: emphasis.word_index.map_or(-1, |index| index as i64),
                score: emphasis.score.unwrap_or(f32::NAN),
                emphasized: emphasis.emphasized.into(),
                ..Self::blank(VOXCUE_EVENT_EMPHASIS, emphasis.start_s, emphasis.end_s)
            },
            Event::Alert(alert) => Self {
                state: state_code(alert.state),
                score: alert.anger,
                ..Self::blank(VOXCUE_EVENT_ALERT, alert.time_s, alert.time_s)
            },
            Event::Gap { start_s, end_s } => Self::blank(VOXCUE_EVENT_GAP, start_s, end_s),
            Event::End { time_s } => Self::blank(VOXCUE_EVENT_END, time_s, time_s),
        }
    }
}
