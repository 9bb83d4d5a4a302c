//! The statistics that `evaluate` reports, each with a 95% interval.

use std::collections::HashMap;

use serde::Serialize;

/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_964;
const RESAMPLES: usize = 1000;
/// With fewer speakers than this, resampling them says too little, and recordings are resampled instead.
const FEWEST_SPEAKERS: usize = 8;
const CALIBRATION_BINS: usize = 10;

/// A figure with its interval. A share also has its counts.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Figure {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    #[serde(flatten)]
    pub counts: Option<Counts>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Counts {
    pub count: usize,
    pub of: usize,
}

/// The share of `outcomes` that are true, with Wilson's score interval. None if there are no outcomes.
pub fn share(outcomes: impl IntoIterator<Item = bool>) -> Option<Figure> {
    let (count, of) = outcomes.into_iter().fold((0, 0), |(count, of), outcome| (count + usize::from(outcome), of + 1));
    let n = of as f64;
    let value = count as f64 / n;
    let shrink = 1.0 + Z * Z / n;
    let centre = (value + Z * Z / (2.0 * n)) / shrink;
    let reach = Z * (value * (1.0 - value) / n + Z * Z / (4.0 * n * n)).sqrt() / shrink;
    let (low, high) = ((centre - reach).clamp(0.0, value.max(0.0)), (centre + reach).min(1.0).max(value));
    (of > 0).then_some(Figure { value, low, high, counts: Some(Counts { count, of }) })
}

/// One yes-or-no decision, on a clip or a word.
#[derive(Debug, Clone, Copy)]
pub struct Trial<'a> {
    pub truth: bool,
    pub decision: bool,
    pub score: f64,
    /// Empty if unknown.
    pub speaker: &'a str,
    pub recording: usize,
}

/// The figures that are no simple shares. Each is None where the trials lack a class that it needs.
#[derive(Debug, Default)]
pub struct Pooled {
    pub uar: Option<Figure>,
    pub auc: Option<Figure>,
    pub f1: Option<Figure>,
    pub calibration_error: Option<Figure>,
}

/// Measures `trials`. The intervals are percentiles of a bootstrap over speakers, since one speaker's errors go together.
pub fn pooled(mut trials: Vec<Trial<'_>>) -> Pooled {
    if !trials.iter().any(|trial| trial.truth) {
        return Pooled::default();
    }
    trials.sort_by(|a, b| a.score.total_cmp(&b.score));
    let (clusters, cluster_count) = clusters(&trials);
    let mut weights = vec![1.0; cluster_count];
    let values = measure(&trials, &clusters, &weights);
    let mut random = SplitMix(1);
    let resampled: Vec<_> = (0..RESAMPLES)
        .map(|_| {
            weights.fill(0.0);
            (0..cluster_count).for_each(|_| weights[random.below(cluster_count)] += 1.0);
            measure(&trials, &clusters, &weights)
        })
        .collect();
    let [uar, auc, f1, calibration_error] = std::array::from_fn(|i| {
        let mut spread: Vec<f64> = resampled.iter().map(|values| values[i]).filter(|value| !value.is_nan()).collect();
        spread.sort_by(f64::total_cmp);
        let tail = spread.len() / 40;
        Some(Figure { value: values[i], low: *spread.get(tail)?, high: spread[spread.len() - 1 - tail], counts: None })
    });
    Pooled { uar, auc, f1, calibration_error }
}

/// Numbers each trial's unit of resampling, and counts the units.
fn clusters(trials: &[Trial<'_>]) -> (Vec<usize>, usize) {
    let number = |by_speaker: bool| {
        let mut known = HashMap::new();
        let numbers = trials.iter().map(|trial| {
            let key = if by_speaker && !trial.speaker.is_empty() { Ok(trial.speaker) } else { Err(trial.recording) };
            let next = known.len();
            *known.entry(key).or_insert(next)
        });
        (numbers.collect(), known.len())
    };
    Some(number(true)).filter(|(_, count)| *count >= FEWEST_SPEAKERS).unwrap_or_else(|| number(false))
}

/// UAR, AUC, F1 and expected calibration error of trials sorted by score; NaN where undefined.
fn measure(trials: &[Trial<'_>], clusters: &[usize], weights: &[f64]) -> [f64; 4] {
    let mut confusion = [[0.0; 2]; 2];
    let mut excess = [0.0; CALIBRATION_BINS];
    let (mut ordered_pairs, mut negatives_below) = (0.0, 0.0);
    let mut clusters = clusters.iter();
    for ties in trials.chunk_by(|a, b| a.score == b.score) {
        let mut tied = [0.0; 2];
        for (trial, &cluster) in ties.iter().zip(&mut clusters) {
            let weight = weights[cluster];
            tied[usize::from(trial.truth)] += weight;
            confusion[usize::from(trial.truth)][usize::from(trial.decision)] += weight;
            let bin = ((trial.score * CALIBRATION_BINS as f64) as usize).min(CALIBRATION_BINS - 1);
            excess[bin] += weight * (trial.score - f64::from(trial.truth));
        }
        ordered_pairs += tied[1] * (negatives_below + tied[0] / 2.0);
        negatives_below += tied[0];
    }
    let [[rejected, false_alarms], [misses, hits]] = confusion;
    let (negatives, positives) = (rejected + false_alarms, misses + hits);
    [
        (hits / positives + rejected / negatives) / 2.0,
        ordered_pairs / (positives * negatives),
        2.0 * hits / (2.0 * hits + false_alarms + misses),
        excess.iter().map(|excess| excess.abs()).sum::<f64>() / (positives + negatives),
    ]
}

/// Steele, Lea and Flood's generator, with a fixed seed so that a run can be repeated to the digit.
struct SplitMix(u64);

impl SplitMix {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trials(cases: &[(bool, f64)]) -> Vec<Trial<'static>> {
        let trial =
            |(recording, &(truth, score))| Trial { truth, decision: score >= 0.5, score, speaker: "", recording };
        cases.iter().enumerate().map(trial).collect()
    }

    fn close(figure: Option<Figure>, expected: f64) {
        assert!((figure.unwrap().value - expected).abs() < 1e-9, "{figure:?} is not {expected}");
    }

    #[test]
    fn shares_have_the_intervals_of_newcombe_1998() {
        for (count, of, low, high) in [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0.0, 0.1611)] {
            let figure = share((0..of).map(|i| i < count)).unwrap();
            assert!((figure.low - low).abs() < 1e-4 && (figure.high - high).abs() < 1e-4, "{figure:?}");
        }
        assert!(share([]).is_none());
    }

    #[test]
    fn figures_match_a_worked_example_with_a_tie() {
        let cases =
            [(true, 0.95), (true, 0.65), (true, 0.25), (false, 0.65), (false, 0.15), (false, 0.15), (false, 0.05)];
        let figures = pooled(trials(&cases));
        close(figures.uar, (2.0 / 3.0 + 3.0 / 4.0) / 2.0);
        close(figures.auc, (4.0 + 3.5 + 3.0) / 12.0);
        close(figures.f1, 2.0 / 3.0);
        close(figures.calibration_error, (0.05 + 0.3 + 0.75 + 0.3 + 0.05) / 7.0);
    }

    #[test]
    fn one_class_has_no_uar_or_auc() {
        for truth in [false, true] {
            let figures = pooled(trials(&[(truth, 0.9), (truth, 0.1)]));
            assert!(figures.uar.is_none() && figures.auc.is_none());
        }
    }

    #[test]
    fn errors_that_cluster_by_speaker_widen_the_interval() {
        let speakers: Vec<String> = (0..10).map(|speaker| speaker.to_string()).collect();
        let case = |i: usize| (i.is_multiple_of(2), if i.is_multiple_of(2) == (i >= 200) { 0.9 } else { 0.1 });
        let mut cases = trials(&(0..1000).map(case).collect::<Vec<_>>());
        let width = |figure: Option<Figure>| figure.map(|figure| figure.high - figure.low).unwrap();
        let independent = width(pooled(cases.clone()).uar);
        let binomial = 2.0 * Z * (0.8_f64 * 0.2 / 1000.0).sqrt();
        assert!((independent / binomial - 1.0).abs() < 0.15, "{independent} against {binomial}");
        cases.iter_mut().for_each(|case| case.speaker = &speakers[case.recording / 100]);
        assert!(width(pooled(cases).uar) > 5.0 * independent);
    }
}
