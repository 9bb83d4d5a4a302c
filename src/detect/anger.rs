//! Decides which rows the anger model sees, and when: once a step while an utterance lasts, and at its end.

use std::ops::Range;
use std::sync::Arc;

use super::HOPS_PER_S;
use super::frames::Frames;
use super::plan::Job;
use crate::features::deltas::{REACH, append_with_deltas};
use crate::features::logmel::STATIC;
use crate::model::Model;

/// The length of what "recent" anger describes.
pub const RECENT_HOPS: u64 = 2 * HOPS_PER_S;

/// The open utterance.
#[derive(Debug, Clone, Copy)]
pub struct Turn {
    /// Where the turn began, which is before `start` if it is long and has been cut.
    pub began: u64,
    pub start: u64,
    /// The end of the last step.
    pub stepped: u64,
}

pub struct AngerPlanner {
    model: Arc<Model>,
    second_opinion: Option<Arc<Model>>,
    early_scores: bool,
}

impl AngerPlanner {
    pub fn new(model: Arc<Model>, second_opinion: Option<Arc<Model>>, early_scores: bool) -> Self {
        Self { model, second_opinion, early_scores }
    }

    pub fn step_hops(&self) -> u64 {
        self.model.contract().steps.map_or(HOPS_PER_S, |steps| steps.step_rows as u64)
    }

    /// The first hop of audio, and of frames, that later jobs for `turn` can need.
    pub fn needs_from(&self, turn: &Turn) -> (u64, u64) {
        let whole = turn.start.saturating_sub(HOPS_PER_S).max(turn.began);
        match self.model.contract().steps {
            Some(steps) => (
                if self.second_opinion.is_some() { whole } else { u64::MAX },
                turn.stepped.saturating_sub((steps.window_rows + REACH) as u64),
            ),
            None => (whole, u64::MAX),
        }
    }

    /// The job for the step that ends at `end`, when the utterance is known to go on to `reach`.
    pub fn step(&self, frames: &Frames, turn: &Turn, end: u64, reach: u64) -> Option<Job> {
        if self.model.contract().steps.is_some() {
            return Some(self.window(frames, turn, end, reach));
        }
        let recent = end.saturating_sub(RECENT_HOPS).max(turn.began)..end;
        self.early_scores.then(|| Job::on_audio(&self.model, audio(&self.model, frames, recent)))
    }

    /// The job for an utterance that ends at `end`, and the audio for a second opinion.
    pub fn last(&self, frames: &Frames, turn: &Turn, end: u64) -> (Job, Option<Vec<f32>>) {
        // The last piece of a long turn may be a syllable, so it reaches back into the piece before.
        let whole = turn.start.min(end.saturating_sub(HOPS_PER_S)).max(turn.began)..end;
        let job = match self.model.contract().steps {
            Some(_) => self.window(frames, turn, end, end),
            None => Job::on_audio(&self.model, audio(&self.model, frames, whole.clone())),
        };
        (job, self.second_opinion.as_ref().map(|model| audio(model, frames, whole).to_vec()))
    }

    fn window(&self, frames: &Frames, turn: &Turn, end: u64, reach: u64) -> Job {
        let contract = self.model.contract();
        let window_rows = contract.steps.map_or(0, |steps| steps.window_rows as u64);
        let start = end.saturating_sub(window_rows).max(turn.began);
        let from = start.saturating_sub(REACH as u64).max(turn.began);
        let mel = frames.mel(&contract.features, from..reach.min(end + REACH as u64));
        let mut rows = Vec::new();
        append_with_deltas(mel.as_flattened(), STATIC, (start - from) as usize..(end - from) as usize, &mut rows);
        Job::on_rows(&self.model, rows)
    }
}

fn audio<'a>(model: &Model, frames: &'a Frames, hops: Range<u64>) -> &'a [f32] {
    frames.audio(model.contract().features.rate_hz, hops)
}
