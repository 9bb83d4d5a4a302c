//! Scores for feature rows that the host has computed itself.

use std::sync::Arc;

use super::batch::run_jobs;
use super::handle::Engine;
use crate::detect::score::{Vote, sigmoid};
use crate::detect::{Anger, Job};
use crate::error::{Error, Result};
use crate::features::FeatureSet;
use crate::features::extractor::check_rows;
use crate::model::{Model, Output, Task};

/// Ten minutes of the widest frames, or an hour of samples.
const MAX_VALUES: usize = 1 << 26;

impl Engine {
    /// The anger of one utterance, from its `rows` of `columns` values of the feature set `set`, as an extractor
    /// gives them.
    pub fn score_anger(&self, set: FeatureSet, rows: &[f32], columns: usize) -> Result<Anger> {
        let model = self.model_for(Task::Anger, set, rows, columns)?;
        let (contract, count) = (model.contract(), rows.len() / columns);
        let (step, window) = contract.steps.map_or((count, count), |steps| (steps.step_rows, steps.window_rows));
        let steps = (0..count).step_by(step).map(|start| start..count.min(start + step));
        let votes = steps.map(|new| {
            let input = rows[new.end.saturating_sub(window) * columns..new.end * columns].to_vec();
            Ok(Vote::of(&self.answer(Job::on_rows(model, input))?, new.len()))
        });
        Ok(Vote::total(votes.collect::<Result<Vec<_>>>()?).anger(&contract.thresholds))
    }

    /// The probability of emphasis in each of one utterance's `rows`.
    pub fn score_emphasis(&self, set: FeatureSet, rows: &[f32], columns: usize) -> Result<Vec<f32>> {
        let model = self.model_for(Task::Emphasis, set, rows, columns)?;
        Ok(self.answer(Job::on_rows(model, rows.to_vec()))?.logits.into_iter().map(sigmoid).collect())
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
