//! Building blocks that the compiler turns into SIMD code. They are inlined into callers marked
//! `#[multiversion]`, which picks the instruction set at run time.

use std::ops::Add;

/// Independent accumulators in a reduction: one AVX2 register, or two of SSE or NEON.
pub const LANES: usize = 8;

/// The instruction set that the kernels use on this processor.
pub fn simd_level() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    return if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") { "avx2" } else { "sse2" };
    #[cfg(not(target_arch = "x86_64"))]
    return if cfg!(target_arch = "aarch64") { "neon" } else { "portable" };
}

/// The sum of `term(a[i], b[i])` over two slices of equal length.
#[inline(always)]
pub fn sum_pairs<T: Copy + Default + Add<Output = T>>(a: &[T], b: &[T], term: impl Fn(T, T) -> T) -> T {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [T::default(); LANES];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..LANES {
            sums[lane] = sums[lane] + term(a[lane], b[lane]);
        }
    }
    a_rest.iter().zip(b_rest).fold(across(sums), |sum, (&a, &b)| sum + term(a, b))
}

/// The sum of one register's lanes.
#[inline(always)]
pub fn across<T: Copy + Add<Output = T>>(lanes: [T; LANES]) -> T {
    // Kept opaque, or the optimiser narrows the caller's loop to the shape of this tree.
    let v = std::hint::black_box(lanes);
    ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]))
}

/// [`across`] for several registers at once.
#[inline(always)]
pub fn across_each<const N: usize>(registers: [[f32; LANES]; N]) -> [f32; N] {
    let (registers, mut sums) = (std::hint::black_box(registers), [0.0; N]);
    for (sum, v) in sums.iter_mut().zip(&registers) {
        *sum = ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]));
    }
    sums
}

/// The sum of `values`.
#[inline(always)]
pub fn sum(values: &[f32]) -> f32 {
    sum_pairs(values, values, |x, _| x)
}

/// The inner product of two slices of equal length.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| a * b)
}

/// The highest of `values`, or 0 if none is positive.
#[inline(always)]
pub fn highest(values: &[f32]) -> f32 {
    // Positive floats order as their bits do, and a maximum of integers vectorises.
    let mut bits = 0;
    for value in values {
        bits = bits.max(value.to_bits() as i32);
    }
    f32::from_bits(bits as u32)
}

/// The natural logarithm of a positive, normal `x`, within 3e-6. Unlike `f32::ln`, it vectorises.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    // x = m * 2^e with m in [sqrt(1/2), sqrt(2)), and ln m = 2 atanh((m - 1) / (m + 1)).
    let bits = x.to_bits() as i32;
    let exponent = bits.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let z = s * s;
    s * (2.0 + z * (2.0 / 3.0 + z * (2.0 / 5.0 + z * (2.0 / 7.0)))) + exponent as f32 * std::f32::consts::LN_2
}

/// e to the power `x`, for `x` from -80 to 80, within a share of 1e-5. Unlike `f32::exp`, it vectorises.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // e^x = 2^n e^r with n whole and |r| <= ln(2) / 2. Adding 1.5 * 2^23 rounds n into the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 + r * (1.0 + r * (1.0 / 2.0 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// The place and height of the top of the parabola through three evenly spaced values. The place is counted
/// from the middle one, and goes no further than its neighbours.
#[inline(always)]
pub fn parabola_peak([before, middle, after]: [f32; 3]) -> (f32, f32) {
    let (slope, bend) = (0.5 * (after - before), 2.0 * middle - before - after);
    let offset = if bend > slope.abs() { slope / bend } else { slope.signum() };
    (offset, middle + offset * (slope - 0.5 * bend * offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ln_matches_the_standard_library() {
        for step in -2500..2500 {
            let x = 1.01_f32.powi(step);
            assert!((f64::from(ln(x)) - f64::from(x).ln()).abs() < 3e-6, "ln({x})");
        }
    }

    #[test]
    fn exp_matches_the_standard_library() {
        for step in -8000..=8000 {
            let x = step as f32 / 100.0;
            assert!((f64::from(exp(x)) / f64::from(x).exp() - 1.0).abs() < 1e-5, "exp({x})");
        }
    }

    #[test]
    fn sums_cover_lengths_that_are_no_multiple_of_the_lanes() {
        for n in 0..40_usize {
            let values: Vec<f32> = (1..=n).map(|i| i as f32).collect();
            assert_eq!(sum(&values), (n * (n + 1) / 2) as f32);
            assert_eq!(dot(&values, &values), (n * (n + 1) * (2 * n + 1) / 6) as f32);
        }
    }
}
