//! Scores for feature rows that the host has computed itself.

use std::sync::Arc;

use super::batch::run_jobs;
use super::handle::Engine;
use crate::detect::score::{Vote, sigmoid};
use crate::detect::{Anger, Job};
use crate::error::{Error, Result};
use crate::features::extractor::check_rows;
use crate::features::{FeatureSet, logmel, prosody};
use crate::model::{Model, Output, Task};

/// Ten minutes of the widest frames, or an hour of samples.
const MAX_VALUES: usize = 1 << 26;

impl Engine {
    /// The anger of one utterance, from its `rows` of `columns` values of the feature set `set`, as an extractor
    /// gives them.
    pub fn score_anger(&self, set: FeatureSet, rows: &[f32], columns: usize) -> Result<Anger> {
        let model = self.model_for(Task::Anger, set, rows, columns)?;
        let (contract, count) = (model.contract(), rows.len() / columns);
        if set == FeatureSet::LogMel && logmel::made_above(rows, contract.features.rate_hz) {
            return Err(unfit(model, "analysis_rate_hz", contract.features.rate_hz, "a higher rate"));
        }
        let (step, window) = contract.steps.map_or((count, count), |steps| (steps.step_rows, steps.window_rows));
        let steps = (0..count).step_by(step).map(|start| start..count.min(start + step));
        let votes = steps.map(|new| {
            let input = rows[new.end.saturating_sub(window) * columns..new.end * columns].to_vec();
            Ok(Vote::of(&self.answer(Job::on_rows(model, input))?, new.len()))
        });
        let row_samples = if set == FeatureSet::Waveform { 1 } else { contract.features.hop_samples() };
        let turn_s = (count * row_samples) as f64 / f64::from(contract.features.rate_hz);
        Ok(Vote::total(votes.collect::<Result<Vec<_>>>()?).anger(contract, turn_s))
    }

    /// The probability of emphasis in each of one utterance's `rows`.
    pub fn score_emphasis(&self, set: FeatureSet, rows: &[f32], columns: usize) -> Result<Vec<f32>> {
        let model = self.model_for(Task::Emphasis, set, rows, columns)?;
        let wanted = model.contract().features;
        let stride = match prosody::hop_ms_of(rows, wanted.mfccs).filter(|&hop_ms| hop_ms != wanted.hop_ms) {
            None => 1,
            // Without the MFCCs' deltas, every second row at 5 ms is a row at 10 ms.
            Some(5) if wanted.mfccs == 12 => 2,
            Some(hop_ms) => return Err(unfit(model, "hop_ms", wanted.hop_ms, &format!("{hop_ms} ms"))),
        };
        let input = rows.chunks_exact(columns).step_by(stride).collect::<Vec<_>>().concat();
        let logits = self.answer(Job::on_rows(model, input))?.logits;
        Ok((0..rows.len() / columns).map(|row| sigmoid(logits[row / stride])).collect())
    }

    fn answer(&self, mut job: Job) -> Result<Output> {
        run_jobs(&self.shared, vec![&mut job]);
        job.answer.expect("run_jobs answers every job")
    }

    fn model_for(&self, task: Task, set: FeatureSet, rows: &[f32], columns: usize) -> Result<&Arc<Model>> {
        self.shared.owner.check()?;
        let models = &self.shared.models;
        let model = if task == Task::Anger { &models.anger } else { &models.emphasis };
        let model = model.as_ref().ok_or_else(|| Error::State(format!("the {} detector is off", task.name())))?;
        let (name, wanted) = (&model.contract().name, (model.contract().features.set, model.contract().columns));
        if (set, columns) != wanted {
            let [wanted, given] = [wanted, (set, columns)].map(|(set, n)| format!("{n} columns of {}", set.name()));
            return Err(Error::Argument(format!("the model {name} takes {wanted}, not {given}")));
        }
        if rows.len() > MAX_VALUES {
            return Err(Error::Limit(format!("an utterance may have at most {MAX_VALUES} values")));
        }
        if set == FeatureSet::CompareFunctionals && rows.len() > columns {
            return Err(Error::Argument("an utterance has one row of compare-functionals".into()));
        }
        check_rows(rows, columns).map(|()| model)
    }
}

fn unfit(model: &Model, option: &str, wanted: u32, found: &str) -> Error {
    let name = &model.contract().name;
    Error::Argument(format!("the rows were made at {found}; for the model {name}, set {option} to {wanted}"))
}
