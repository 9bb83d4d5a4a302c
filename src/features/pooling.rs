//! What happens to an utterance's rows before a model sees them: normalisation, then k-mean pooling.

use multiversion::multiversion;

use crate::error::{Error, Result};

/// Keeps a constant column from being divided by zero.
const VARIANCE_FLOOR: f64 = 1e-8;
/// Keeps the minimum of a column scaled to (0, 1] above zero.
const RANGE_FLOOR: f32 = 1e-4;

/// How each column is scaled within an utterance.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Normalisation {
    /// The values stay as they are.
    #[default]
    None,
    /// Zero mean and unit variance, as in the anger paper.
    Standard,
    /// Into (0, 1], as in the emphasis paper.
    Unit,
}

impl std::str::FromStr for Normalisation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "none" => Ok(Self::None),
            "standard" => Ok(Self::Standard),
            "unit" => Ok(Self::Unit),
            _ => Err(Error::Argument(format!("{name:?} is no normalisation; choose none, standard or unit"))),
        }
    }
}

/// Refuses a `k` past the frames of the longest utterance, many times over.
pub fn check_k(k: usize) -> Result<()> {
    const MAX_K: usize = 10_000;
    if k <= MAX_K { Ok(()) } else { Err(Error::Argument(format!("k is {k}; it must be at most {MAX_K}"))) }
}

/// Normalises one utterance's `rows` of `width` values, then pools them to `k` rows unless `k` is 0.
pub fn prepare(mut rows: Vec<f32>, width: usize, normalisation: Normalisation, k: usize) -> Vec<f32> {
    match normalisation {
        Normalisation::None => {}
        Normalisation::Standard => standardise(&mut rows, width),
        Normalisation::Unit => scale_to_unit(&mut rows, width),
    }
    if k == 0 || rows.is_empty() { rows } else { k_mean(&rows, width, k) }
}

#[inline(always)]
fn fold_columns<T: Copy>(rows: &[f32], width: usize, start: T, step: impl Fn(T, f32) -> T) -> Vec<T> {
    let mut totals = vec![start; width];
    for row in rows.chunks_exact(width) {
        for (total, &value) in totals.iter_mut().zip(row) {
            *total = step(*total, value);
        }
    }
    totals
}

#[inline(always)]
fn shift_and_scale(rows: &mut [f32], shifts: &[f32], scales: &[f32], lift: f32) {
    for row in rows.chunks_exact_mut(shifts.len()) {
        for ((value, shift), scale) in row.iter_mut().zip(shifts).zip(scales) {
            *value = (*value - shift + lift) / scale;
        }
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn standardise(rows: &mut [f32], width: usize) {
    let count = (rows.len() / width) as f64;
    let sums = fold_columns(rows, width, 0.0, |sum, value| sum + f64::from(value));
    let squares = fold_columns(rows, width, 0.0, |sum, value| sum + f64::from(value).powi(2));
    let deviation =
        |(sum, square): (&f64, f64)| (square / count - (sum / count).powi(2)).max(VARIANCE_FLOOR).sqrt() as f32;
    let deviations: Vec<f32> = sums.iter().zip(squares).map(deviation).collect();
    let means: Vec<f32> = sums.iter().map(|sum| (sum / count) as f32).collect();
    shift_and_scale(rows, &means, &deviations, 0.0);
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn scale_to_unit(rows: &mut [f32], width: usize) {
    let lows = fold_columns(rows, width, f32::INFINITY, f32::min);
    let highs = fold_columns(rows, width, f32::NEG_INFINITY, f32::max);
    let ranges: Vec<f32> = highs.iter().zip(&lows).map(|(high, low)| high - low + RANGE_FLOOR).collect();
    shift_and_scale(rows, &lows, &ranges, RANGE_FLOOR);
}

/// Bin i is the mean of frames floor(iT/k) up to ceil((i+1)T/k), so a short turn repeats frames.
#[multiversion(targets("x86_64+avx2+fma"))]
fn k_mean(rows: &[f32], width: usize, k: usize) -> Vec<f32> {
    let frames = rows.len() / width;
    let mut pooled = vec![0.0; k * width];
    for (i, bin) in pooled.chunks_exact_mut(width).enumerate() {
        let (first, end) = (i * frames / k, ((i + 1) * frames).div_ceil(k));
        for row in rows[first * width..end * width].chunks_exact(width) {
            for (mean, value) in bin.iter_mut().zip(row) {
                *mean += value / (end - first) as f32;
            }
        }
    }
    pooled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pooling_averages_long_turns_and_repeats_short_ones() {
        assert_eq!(prepare(vec![1.0, 3.0, 5.0, 7.0], 1, Normalisation::None, 2), [2.0, 6.0]);
        assert_eq!(prepare(vec![1.0, 3.0], 1, Normalisation::None, 3), [1.0, 2.0, 3.0]);
    }

    #[test]
    fn each_column_is_normalised_alone_and_a_constant_one_stays_finite() {
        let rows = vec![1.0, 5.0, 3.0, 5.0];
        assert_eq!(prepare(rows.clone(), 2, Normalisation::Standard, 0), [-1.0, 0.0, 1.0, 0.0]);
        let unit = prepare(rows, 2, Normalisation::Unit, 0);
        assert!(unit[0] > 0.0 && unit[0] < 1e-3);
        assert_eq!(unit[1..], [1.0, 1.0, 1.0]);
    }
}
