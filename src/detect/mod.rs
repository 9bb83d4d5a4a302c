//! From audio to events: speech gate, utterances, anger, emphasis and alerts. It has no threads and no clock, and
//! runs no model: it asks for [`Job`]s, so that its driver can batch them across streams.

pub mod alert;
mod anger;
mod detector;
mod echo;
mod event;
mod frames;
mod gate;
mod judge;
mod plan;
pub mod score;
mod track;
mod words;

pub(crate) use detector::{Detector, Setup};
pub(crate) use echo::append_levels;
pub use event::{Alert, Anger, CallState, DecidedBy, Emphasis, Event, Label, Tally, Utterance};
pub(crate) use plan::Job;

/// Decisions are taken on a grid of 10 ms hops, counted from the start of the stream.
const HOPS_PER_S: u64 = 100;
/// Longer turns are scored in pieces.
const MAX_UTTERANCE_HOPS: u64 = 10 * HOPS_PER_S;
/// Kept before and after speech, so that weak onsets and endings are inside.
const PAD_HOPS: u64 = 10;

fn seconds(hops: u64) -> f64 {
    hops as f64 / HOPS_PER_S as f64
}
