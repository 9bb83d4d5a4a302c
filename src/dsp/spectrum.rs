//! Analysis windows and the power spectrum of a frame.

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use multiversion::multiversion;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

/// The symmetric Hamming window.
pub fn hamming(length: usize) -> Vec<f32> {
    (0..length).map(|n| (0.54 - 0.46 * (TAU * n as f64 / (length - 1) as f64).cos()) as f32).collect()
}

/// The symmetric Gaussian window. `sigma` is in units of half its length.
pub fn gaussian(length: usize, sigma: f64) -> Vec<f32> {
    let half = (length - 1) as f64 / 2.0;
    (0..length).map(|n| (-0.5 * ((n as f64 - half) / (sigma * half)).powi(2)).exp() as f32).collect()
}

/// The tables of a power spectrum, which streams can share. A frame is windowed and padded with zeros to the next
/// power of two. Its real FFT is a complex one of half the size, unpacked straight into power.
pub struct SpectrumPlan {
    window: Vec<f32>,
    fft: Arc<dyn Fft<f32>>,
    /// cos and sin of 2 pi k / size, for k under a quarter of the size.
    cosines: Vec<f32>,
    sines: Vec<f32>,
}

impl SpectrumPlan {
    /// For frames as long as `window`, which must have at least 3 samples.
    pub fn new(window: Vec<f32>) -> Self {
        static PLANNER: LazyLock<Mutex<FftPlanner<f32>>> = LazyLock::new(|| Mutex::new(FftPlanner::new()));
        let size = window.len().next_power_of_two();
        let fft = PLANNER.lock().unwrap_or_else(PoisonError::into_inner).plan_fft_forward(size / 2);
        let (sines, cosines) = (0..size / 4)
            .map(|k| (TAU * k as f64 / size as f64).sin_cos())
            .map(|(sin, cos)| (sin as f32, cos as f32))
            .unzip();
        Self { window, fft, cosines, sines }
    }

    /// The number of points of the FFT.
    pub fn fft_size(&self) -> usize {
        2 * self.fft.len()
    }

    /// Writes the unscaled power in each bin from DC to Nyquist, of `frame` less the constant `offset`.
    /// `scratch` holds [`Self::fft_size`] values.
    pub fn power(&self, frame: &[f32], offset: f32, scratch: &mut [Complex32], power: &mut [f32]) {
        let (packed, spare) = scratch.split_at_mut(scratch.len() / 2);
        // SAFETY: Complex32 is repr(C) with two f32 fields, and `packed` is not used while `reals` lives.
        let reals = unsafe { std::slice::from_raw_parts_mut(packed.as_mut_ptr().cast::<f32>(), 2 * packed.len()) };
        apply_window(frame, offset, &self.window, reals);
        self.fft.process_with_scratch(packed, spare);
        // The transform is periodic: its first value also follows its last.
        spare[0] = packed[0];
        let (low, high) = power.split_at_mut(self.cosines.len() + 1);
        unpack(scratch, &self.cosines, &self.sines, low, high);
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn apply_window(frame: &[f32], offset: f32, window: &[f32], out: &mut [f32]) {
    let (used, padding) = out.split_at_mut(window.len());
    for ((out, &sample), &weight) in used.iter_mut().zip(frame).zip(window) {
        *out = (sample - offset) * weight;
    }
    padding.fill(0.0);
}

/// With Z the FFT of the even samples plus i times the odd ones, and M its size, bins k and M - k are
/// (Z[k] + Z*[M - k]) / 2 plus and minus (Z[k] - Z*[M - k]) / 2i times exp(-i pi k / M).
/// The halves of the output are separate arguments, or the loop would not vectorise.
#[multiversion(targets("x86_64+avx2+fma"))]
fn unpack(packed: &[Complex32], cosines: &[f32], sines: &[f32], low: &mut [f32], high: &mut [f32]) {
    let quarter = cosines.len();
    let mirrored = packed[..quarter].iter().zip(packed[quarter + 1..][..quarter].iter().rev());
    let outputs = low[..quarter].iter_mut().zip(high[..quarter].iter_mut().rev());
    for (((a, b), (cos, sin)), (low, high)) in mirrored.zip(cosines.iter().zip(sines)).zip(outputs) {
        let (even_re, even_im, odd_re, odd_im) = (a.re + b.re, a.im - b.im, a.im + b.im, b.re - a.re);
        let (re, im) = (odd_re * cos + odd_im * sin, odd_im * cos - odd_re * sin);
        *low = 0.25 * ((even_re + re).powi(2) + (even_im + im).powi(2));
        *high = 0.25 * ((even_re - re).powi(2) + (even_im - im).powi(2));
    }
    low[quarter] = packed[quarter].norm_sqr();
}
