//! Statistics of the stretches that a contour falls into: between levels, between peaks, and voiced. Times are seconds.

use super::contour::{Contour, ratio};
use crate::features::compare::HOP_S;

/// A peak or valley counts if the contour leaves it by this share of the range on both sides.
const PROMINENCE: f64 = 0.1;

/// A running summary of some numbers. All of it is 0 while there are none.
#[derive(Default)]
struct Tally {
    count: f64,
    /// The sums are of the differences from this, so that equal numbers have no deviation.
    first: f64,
    sum: f64,
    squares: f64,
    lowest: f64,
    highest: f64,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, x: f64) {
        if self.count == 0.0 {
            (self.first, self.lowest, self.highest) = (x, x, x);
        }
        self.count += 1.0;
        self.sum += x - self.first;
        self.squares += (x - self.first).powi(2);
        (self.lowest, self.highest) = (self.lowest.min(x), self.highest.max(x));
    }

    fn mean(&self) -> f64 {
        self.first + ratio(self.sum, self.count)
    }

    fn deviation(&self) -> f64 {
        (ratio(self.squares, self.count) - ratio(self.sum, self.count).powi(2)).max(0.0).sqrt()
    }

    fn range(&self) -> f64 {
        self.highest - self.lowest
    }
}

/// The mean, maximum, minimum and deviation of the times between crossings of 25% and 75% of the range.
/// The contour's ends count as crossings.
#[inline(always)]
pub(super) fn segments(contour: &Contour) -> [f64; 4] {
    let (low, high) = (contour.level(0.25), contour.level(0.75));
    let zone = |x: f64| u8::from(x > low) + u8::from(x > high);
    let mut lengths = Tally::default();
    for segment in contour.values.chunk_by(|&a, &b| zone(a) == zone(b)) {
        lengths.add(segment.len() as f64 * HOP_S);
    }
    [lengths.mean(), lengths.highest, lengths.lowest, lengths.deviation()]
}

/// Of a pitch contour: the voiced share, then the mean, maximum, minimum and deviation of the voiced runs' lengths.
pub(super) fn voiced(contour: &Contour) -> [f64; 5] {
    let mut lengths = Tally::default();
    for run in contour.values.split(|&f0_hz| f0_hz == 0.0).filter(|run| !run.is_empty()) {
        lengths.add(run.len() as f64 * HOP_S);
    }
    let share = contour.values.iter().filter(|&&f0_hz| f0_hz != 0.0).count() as f64 / contour.count;
    [share, lengths.mean(), lengths.highest, lengths.lowest, lengths.deviation()]
}

/// The mean and deviation of the peaks' spacing; the range of their heights, alone and over the contour's; their mean
/// height, alone, less the contour's mean, and over its mean magnitude; the valleys' range over the contour's; and the
/// mean and deviation of the slopes from valley to peak, and of those from peak to valley, both positive.
#[inline(always)]
pub(super) fn peaks(contour: &Contour) -> [f64; 12] {
    let x = &contour.values;
    let [mut spacings, mut peaks, mut valleys, mut rises, mut falls] = <[Tally; 5]>::default();
    let (mut last_turn, mut last_peak) = (None::<usize>, None);
    for_each_turn(x, PROMINENCE * contour.range(), |at, is_peak| {
        let (heights, slopes) = if is_peak { (&mut peaks, &mut rises) } else { (&mut valleys, &mut falls) };
        heights.add(x[at]);
        if let Some(last) = last_turn.replace(at) {
            slopes.add((x[at] - x[last]).abs() / ((at - last) as f64 * HOP_S));
        }
        if is_peak && let Some(last) = last_peak.replace(at) {
            spacings.add((at - last) as f64 * HOP_S);
        }
    });
    [
        spacings.mean(),
        spacings.deviation(),
        peaks.range(),
        ratio(peaks.range(), contour.range()),
        peaks.mean(),
        if last_peak.is_some() { peaks.mean() - contour.mean } else { 0.0 },
        ratio(peaks.mean(), contour.mean_of(x, f64::abs)),
        ratio(valleys.range(), contour.range()),
        rises.mean(),
        rises.deviation(),
        falls.mean(),
        falls.deviation(),
    ]
}

/// Calls `each` with the place of every peak (true) and valley (false) that stands out by more than `step`.
/// They alternate, and of equal values the first counts.
#[inline(always)]
fn for_each_turn(x: &[f64], step: f64, mut each: impl FnMut(usize, bool)) {
    // Until the contour first moves by a step it has no direction, and no turn has a side before it.
    let (mut lowest, mut highest) = (x[0], x[0]);
    let Some(start) = x.iter().position(|&value| {
        (lowest, highest) = (lowest.min(value), highest.max(value));
        highest - lowest > step
    }) else {
        return;
    };
    let mut sign = if x[start] == highest { 1.0 } else { -1.0 };
    let (mut best, mut best_at) = (sign * x[start], start);
    for (at, &value) in x.iter().enumerate().skip(start) {
        let height = sign * value;
        if best - height > step {
            each(best_at, sign > 0.0);
            (sign, best, best_at) = (-sign, -height, at);
        } else {
            best_at = std::hint::select_unpredictable(height > best, at, best_at);
            best = if height > best { height } else { best };
        }
    }
}
