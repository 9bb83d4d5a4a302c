//! The work that a stream has asked for, in the order in which its events must come.

use std::ops::Range;
use std::sync::Arc;

use super::event::{Emphasis, Event, Utterance};
use crate::error::Result;
use crate::features::pooling;
use crate::model::{Model, Output};

/// One run of a model.
pub struct Job {
    pub model: Arc<Model>,
    /// Normalised and pooled as the model wants it.
    pub input: Vec<f32>,
    /// The driver fills this in.
    pub answer: Option<Result<Output>>,
}

impl Job {
    pub fn on_rows(model: &Arc<Model>, rows: Vec<f32>) -> Self {
        let contract = model.contract();
        let input = pooling::prepare(rows, contract.columns, contract.normalisation, contract.k);
        Self { model: model.clone(), input, answer: None }
    }

    /// For `samples` at the model's rate.
    pub(super) fn on_audio(model: &Arc<Model>, samples: &[f32]) -> Self {
        let mut source = model.contract().features.source().expect("the contract was checked");
        let mut rows = Vec::new();
        source.push(samples, &mut rows);
        source.finish(&mut rows);
        Self::on_rows(model, rows)
    }
}

/// What a job's answer is for.
pub(super) enum Purpose {
    /// The utterance so far, of which `rows` are new. A final one brings its audio if a second opinion may be wanted.
    /// `turn_s` also counts the earlier pieces of a long turn.
    Anger { utterance: Utterance, rows: usize, turn_s: f64, audio: Option<Vec<f32>> },
    /// A final utterance that holds the first model's answer.
    SecondOpinion { utterance: Utterance, turn_s: f64 },
    /// The frames of the utterance that began at `start_s`.
    Spans { start_s: f64 },
    /// Unscored records, each with its frames unless it stays unscored.
    Words(Vec<(Emphasis, Option<Range<usize>>)>),
}

pub(super) enum Step {
    Run(Job, Purpose),
    Report(Event),
}
