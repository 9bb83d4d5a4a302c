//! One descriptor's values over time, with what several families of statistics need of them.

use crate::dsp::vector::{self, LANES};

/// Sums are in double precision, since a contour can be long and its fourth power large.
#[derive(Default)]
pub(super) struct Contour {
    /// One or more.
    pub values: Vec<f64>,
    /// The values less their mean.
    pub centred: Vec<f64>,
    /// Each value's time, evenly from -0.5 to 0.5.
    pub times: Vec<f64>,
    pub count: f64,
    pub mean: f64,
    pub variance: f64,
    pub lowest: f64,
    pub highest: f64,
}

impl Contour {
    /// Takes new `values`, in the buffers of the old ones.
    #[inline(always)]
    pub(super) fn load(&mut self, values: &[f32]) {
        self.count = values.len() as f64;
        self.values.resize(values.len(), 0.0);
        self.centred.resize(values.len(), 0.0);
        for (wide, &value) in self.values.iter_mut().zip(values) {
            *wide = f64::from(value);
        }
        self.mean = vector::sum_pairs(&self.values, &self.values, |x, _| x) / self.count;
        for (centred, value) in self.centred.iter_mut().zip(&self.values) {
            *centred = value - self.mean;
        }
        self.variance = self.mean_of(&self.centred, |x| x * x);
        (self.lowest, self.highest) = bounds(values);
        if self.times.len() != values.len() {
            let middle = (self.count - 1.0) / 2.0;
            self.times = (0..values.len()).map(|i| ratio(i as f64 - middle, self.count - 1.0)).collect();
        }
    }

    /// The mean of `term` over one of this contour's buffers.
    #[inline(always)]
    pub(super) fn mean_of(&self, values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
        vector::sum_pairs(values, values, |x, _| term(x)) / self.count
    }

    pub(super) fn range(&self) -> f64 {
        self.highest - self.lowest
    }

    /// The value at `share` of the range.
    pub(super) fn level(&self, share: f64) -> f64 {
        self.lowest + share * self.range()
    }
}

#[inline(always)]
fn bounds(values: &[f32]) -> (f64, f64) {
    let (mut lows, mut highs) = ([values[0]; LANES], [values[0]; LANES]);
    let (blocks, rest) = values.as_chunks::<LANES>();
    for block in blocks {
        for lane in 0..LANES {
            lows[lane] = if block[lane] < lows[lane] { block[lane] } else { lows[lane] };
            highs[lane] = if block[lane] > highs[lane] { block[lane] } else { highs[lane] };
        }
    }
    let lowest = lows.iter().chain(rest).fold(values[0], |a, &b| a.min(b));
    (lowest.into(), highs.iter().chain(rest).fold(values[0], |a, &b| a.max(b)).into())
}

/// The quotient, or 0 where it is undefined.
#[inline(always)]
pub(super) fn ratio(above: f64, below: f64) -> f64 {
    if below == 0.0 { 0.0 } else { above / below }
}

/// 1 where `condition` holds, for counting in a sum.
#[inline(always)]
pub(super) fn one_if(condition: bool) -> f64 {
    if condition { 1.0 } else { 0.0 }
}
