//! Statistics of a contour's course in time: shares of time, linear prediction and regression.

use super::contour::{Contour, one_if, ratio};
use crate::dsp::vector;

const LPC_ORDER: usize = 5;

/// The shares of time above 25, 50, 75 and 90% of the range, rising, and curving upwards.
#[inline(always)]
pub(super) fn times(contour: &Contour) -> [f64; 6] {
    let (x, mut shares) = (&contour.values, [0.0; 6]);
    for (out, share) in shares.iter_mut().zip([0.25, 0.5, 0.75, 0.9]) {
        let level = contour.level(share);
        *out = x.iter().filter(|&&x| x > level).count() as f64 / contour.count;
    }
    if x.len() > 1 {
        shares[4] = vector::sum_pairs(&x[..x.len() - 1], &x[1..], |a, b| one_if(b > a)) / (contour.count - 1.0);
        let curving = x.iter().zip(&x[1..]).zip(&x[2..]).filter(|((a, b), c)| *c - *b > *b - *a);
        shares[5] = ratio(curving.count() as f64, contour.count - 2.0);
    }
    shares
}

/// The residual power, then a1 to a5 of the filter 1 + a1/z + ... that whitens the centred contour, by the
/// autocorrelation method and Levinson's recursion.
#[inline(always)]
pub(super) fn linear_prediction(contour: &Contour) -> [f64; LPC_ORDER + 1] {
    let (x, mut r) = (&contour.centred, [0.0; LPC_ORDER + 1]);
    for (lag, r) in r.iter_mut().enumerate().take(x.len()) {
        *r = vector::sum_pairs(&x[..x.len() - lag], &x[lag..], |a, b| a * b) / contour.count;
    }
    let (mut a, mut error) = ([0.0; LPC_ORDER + 1], r[0]);
    a[0] = 1.0;
    for order in 1..=LPC_ORDER {
        let reflection = -ratio((0..order).map(|i| a[i] * r[order - i]).sum(), error).clamp(-1.0, 1.0);
        let before = a;
        for i in 1..=order {
            a[i] += reflection * before[order - i];
        }
        error *= 1.0 - reflection * reflection;
    }
    a[0] = error;
    a
}

/// With time t from 0 to 1: the line's slope, offset and mean squared error; the parabola's factors of t squared,
/// t and 1, and its mean squared error; the centroid in time of the magnitudes.
#[inline(always)]
pub(super) fn regression(contour: &Contour) -> [f64; 8] {
    // With u = t - 0.5, the terms 1, u and u * u - mean(u * u) are orthogonal, so each is fitted alone.
    let (x, u) = (&contour.centred, &contour.times);
    let u2 = contour.mean_of(u, |u| u * u);
    let bow2 = contour.mean_of(u, |u| (u * u - u2) * (u * u - u2));
    let slope = ratio(vector::sum_pairs(x, u, |x, u| x * u) / contour.count, u2);
    let bow = ratio(vector::sum_pairs(x, u, |x, u| x * (u * u - u2)) / contour.count, bow2);
    let line_error = (contour.variance - slope * slope * u2).max(0.0);
    let offset = contour.mean - slope / 2.0;
    let moment = vector::sum_pairs(&contour.values, u, |x, u| x.abs() * (u + 0.5)) / contour.count;
    [
        slope,
        offset,
        line_error,
        bow,
        slope - bow,
        offset + bow * (0.25 - u2),
        (line_error - bow * bow * bow2).max(0.0),
        ratio(moment, contour.mean_of(&contour.values, f64::abs)),
    ]
}
