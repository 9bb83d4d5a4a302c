//! From a model's logits to probabilities and decisions.

use std::ops::Range;

use super::event::{Anger, DecidedBy, Label};
use crate::model::{Output, Thresholds};

/// The probability for log-odds.
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The log-odds of `a` against `b`, finite also where one is 0.
pub fn log_odds(a: f32, b: f32) -> f32 {
    a.max(1e-12).ln() - b.max(1e-12).ln()
}

/// The weighted mean of the logits of a stepped model's answers.
#[derive(Debug, Clone, Copy, Default)]
pub struct Vote {
    sums: [f64; 3],
    weight: f64,
    classes: usize,
}

impl Vote {
    /// One answer, which stands for `rows` new rows.
    pub fn of(output: &Output, rows: usize) -> Self {
        let weight = f64::from(output.weight) * rows as f64;
        let sums = std::array::from_fn(|i| output.logits.get(i).map_or(0.0, |&logit| weight * f64::from(logit)));
        Self { sums, weight, classes: output.logits.len() }
    }

    /// All of `votes` together.
    pub fn total(votes: impl IntoIterator<Item = Self>) -> Self {
        votes.into_iter().fold(Self::default(), |total, vote| Self {
            sums: std::array::from_fn(|i| total.sums[i] + vote.sums[i]),
            weight: total.weight + vote.weight,
            classes: vote.classes,
        })
    }

    /// The softmax of the mean, and the decision on it.
    pub fn anger(&self, thresholds: &Thresholds) -> Anger {
        let top = self.sums[..self.classes].iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let odds = |i: usize| if i < self.classes { ((self.sums[i] - top) / self.weight).exp() } else { 0.0 };
        let odds = [0, 1, 2].map(odds);
        let [not_angry, angry, garbage] = odds.map(|share| (share / odds.iter().sum::<f64>()) as f32);
        let label = match garbage > 0.0 && garbage >= thresholds.garbage {
            true => Label::Garbage,
            false => speech_label(angry, thresholds),
        };
        Anger { label, not_angry, angry, garbage, recent: angry, decided_by: DecidedBy::First }
    }
}

fn speech_label(angry: f32, thresholds: &Thresholds) -> Label {
    if angry >= thresholds.angry { Label::Angry } else { Label::NotAngry }
}

/// A second model divides the probability of speech anew between angry and not angry.
pub fn second_opinion(first: &Anger, second: &Output, thresholds: &Thresholds) -> Anger {
    let (own, share) = (second.logits[1] - second.logits[0], thresholds.blend);
    let speech = 1.0 - first.garbage;
    let angry = speech * sigmoid((1.0 - share) * own + share * log_odds(first.angry, first.not_angry));
    let label = speech_label(angry, thresholds);
    Anger { label, angry, not_angry: speech - angry, decided_by: DecidedBy::Second, ..*first }
}

/// The mean of `probabilities`, of which there is at least one.
pub fn mean(probabilities: &[f32]) -> f32 {
    probabilities.iter().sum::<f32>() / probabilities.len() as f32
}

/// The runs of frames from `threshold` up, each with its centre of mass in frames.
pub fn spans(probabilities: &[f32], threshold: f32) -> impl Iterator<Item = (Range<usize>, f64)> {
    let mut end = 0;
    probabilities.chunk_by(move |a, b| (*a >= threshold) == (*b >= threshold)).filter_map(move |run| {
        let start = end;
        end += run.len();
        let mass = |p: &f32| f64::from(*p) + 1e-12;
        let moment: f64 = run.iter().enumerate().map(|(i, p)| (i as f64 + 0.5) * mass(p)).sum();
        (run[0] >= threshold).then(|| (start..end, start as f64 + moment / run.iter().map(mass).sum::<f64>()))
    })
}
