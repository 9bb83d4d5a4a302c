//! From a model's logits to probabilities and decisions.

use std::ops::Range;

use super::event::{Anger, DecidedBy, Label};
use crate::model::{Contract, Output, Thresholds};

/// A model's caution grows as a turn gets shorter, from none at the second length to its most at the first.
const CAUTIOUS_S: (f64, f64) = (0.4, 2.0);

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

    /// The softmax of the mean, and the decision on it, for a turn that has lasted `turn_s`.
    pub fn anger(&self, contract: &Contract, turn_s: f64) -> Anger {
        let thresholds = &contract.thresholds;
        let top = self.sums[..self.classes].iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let odds = |i: usize| if i < self.classes { ((self.sums[i] - top) / self.weight).exp() } else { 0.0 };
        let [calm, angry, garbage] = [0, 1, 2].map(odds);
        // Caution moves some of anger's share to not angry, and leaves that of garbage.
        let kept = angry * f64::from(-caution(contract, turn_s)).exp();
        let speech = |part: f64| part / (calm + kept).max(f64::MIN_POSITIVE) * (calm + angry);
        let [not_angry, angry, garbage] =
            [speech(calm), speech(kept), garbage].map(|share| (share / (calm + angry + garbage)) as f32);
        let label = match garbage > 0.0 && garbage >= thresholds.garbage {
            true => Label::Garbage,
            false => speech_label(angry, thresholds),
        };
        Anger { label, not_angry, angry, garbage, recent: angry, decided_by: DecidedBy::First }
    }
}

/// What is taken from the log-odds of anger. Short turns score more erratically, so more calm ones would pass.
fn caution(contract: &Contract, turn_s: f64) -> f32 {
    contract.caution * (turn_s.clamp(CAUTIOUS_S.0, CAUTIOUS_S.1).recip() - CAUTIOUS_S.1.recip()) as f32
}

fn speech_label(angry: f32, thresholds: &Thresholds) -> Label {
    if angry >= thresholds.angry { Label::Angry } else { Label::NotAngry }
}

/// A second model divides the probability of speech anew between angry and not angry.
pub fn second_opinion(first: &Anger, second: &Output, contract: &Contract, turn_s: f64) -> Anger {
    let thresholds = &contract.thresholds;
    let (own, share) = (second.logits[1] - second.logits[0] - caution(contract, turn_s), thresholds.blend);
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
