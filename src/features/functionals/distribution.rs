//! Statistics of how a contour's values are distributed.

use super::contour::{Contour, one_if, ratio};
use crate::dsp::vector;

#[inline(always)]
pub(super) fn positive_mean(contour: &Contour) -> f64 {
    ratio(contour.mean_of(&contour.values, |x| x.max(0.0)), contour.mean_of(&contour.values, |x| one_if(x > 0.0)))
}

/// The geometric over the arithmetic mean of the magnitudes that are not zero.
#[inline(always)]
pub(super) fn flatness(contour: &Contour) -> f64 {
    let mut logs = vec![0.0; contour.values.len()];
    for (log, value) in logs.iter_mut().zip(&contour.values) {
        let magnitude = value.abs() as f32;
        *log = f64::from(vector::ln(if magnitude > 0.0 { magnitude.max(f32::MIN_POSITIVE) } else { 1.0 }));
    }
    let share = contour.mean_of(&contour.values, |x| one_if(x != 0.0));
    let geometric = ratio(contour.mean_of(&logs, |x| x), share).exp();
    ratio(geometric * share, contour.mean_of(&contour.values, f64::abs)).min(1.0)
}

/// The range, and the times of the first maximum and minimum, from 0 to 1.
#[inline(always)]
pub(super) fn extremes(contour: &Contour) -> [f64; 3] {
    let time = |value| ratio(contour.values.iter().position(|&x| x == value).unwrap_or(0) as f64, contour.count - 1.0);
    [contour.range(), time(contour.highest), time(contour.lowest)]
}

/// The quartiles and their three ranges; the 1st and 99th percentiles and their range. All are interpolated linearly.
#[inline(always)]
pub(super) fn percentiles(contour: &Contour) -> [f64; 9] {
    // Flipping the magnitude of negative floats makes their bits order as they do. It is its own inverse.
    let flip = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let mut keys: Vec<i32> = contour.values.iter().map(|&x| flip((x as f32).to_bits() as i32)).collect();
    let ranks = [0.01, 0.25, 0.5, 0.75, 0.99].map(|share| share * (contour.count - 1.0));
    let mut places = ranks.map(|rank| [rank as usize, rank.ceil() as usize]);
    places.as_flattened_mut().sort_unstable();
    sort_places(&mut keys, 0, places.as_flattened());
    let [p1, q1, q2, q3, p99] = ranks.map(|rank| {
        let [low, high] = [rank, rank.ceil()].map(|place| f64::from(f32::from_bits(flip(keys[place as usize]) as u32)));
        low + rank.fract() * (high - low)
    });
    [q1, q2, q3, q2 - q1, q3 - q2, q3 - q1, p1, p99, p99 - p1]
}

/// Puts at each of the rising `places` the key that a full sort would. The first of `keys` has the place `first`.
fn sort_places(keys: &mut [i32], first: usize, places: &[usize]) {
    let Some(&middle) = places.get(places.len() / 2) else { return };
    let (below, _, above) = keys.select_nth_unstable(middle - first);
    sort_places(below, first, &places[..places.partition_point(|&place| place < middle)]);
    sort_places(above, middle + 1, &places[places.partition_point(|&place| place <= middle)..]);
}

/// The deviation, skewness and kurtosis of the population. A normal distribution has a kurtosis of 3.
#[inline(always)]
pub(super) fn moments(contour: &Contour) -> [f64; 3] {
    let deviation = contour.variance.sqrt();
    let (third, fourth) =
        (contour.mean_of(&contour.centred, |x| x * x * x), contour.mean_of(&contour.centred, |x| x * x * (x * x)));
    [deviation, ratio(third, deviation.powi(3)), ratio(fourth, deviation.powi(4))]
}
