//! Analysis windows and the power spectrum of a frame.

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use multiversion::multiversion;
use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

/// The symmetric Hamming window.
pub fn hamming(length: usize) -> Vec<f32> {
    (0..length).map(|n| (0.54 - 0.46 * (TAU * n as f64 / (length - 1) as f64).cos()) as f32).collect()
}

/// The forward FFT of `size` real points. Plans are shared by all streams.
pub fn real_fft(size: usize) -> Arc<dyn RealToComplex<f32>> {
    static PLANNER: LazyLock<Mutex<RealFftPlanner<f32>>> = LazyLock::new(Mutex::default);
    PLANNER.lock().unwrap_or_else(PoisonError::into_inner).plan_fft_forward(size)
}

/// Windows a frame, pads it with zeros to the next power of two, and takes its unscaled power spectrum.
pub struct PowerSpectrum {
    window: Vec<f32>,
    fft: Arc<dyn RealToComplex<f32>>,
    input: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    power: Vec<f32>,
}

impl PowerSpectrum {
    /// For frames as long as `window`.
    pub fn new(window: Vec<f32>) -> Self {
        let fft = real_fft(window.len().next_power_of_two());
        let (input, bins, scratch) = (fft.make_input_vec(), fft.make_output_vec(), fft.make_scratch_vec());
        Self { window, power: vec![0.0; bins.len()], fft, input, bins, scratch }
    }

    /// The number of points of the FFT.
    pub fn fft_size(&self) -> usize {
        self.input.len()
    }

    /// The power in each bin from DC to Nyquist, of `frame` less the constant `offset`.
    pub fn of(&mut self, frame: &[f32], offset: f32) -> &[f32] {
        apply_window(frame, offset, &self.window, &mut self.input);
        self.fft
            .process_with_scratch(&mut self.input, &mut self.bins, &mut self.scratch)
            .expect("the plan made these buffers");
        square(&self.bins, &mut self.power);
        &self.power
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

#[multiversion(targets("x86_64+avx2+fma"))]
fn square(bins: &[Complex32], power: &mut [f32]) {
    for (power, bin) in power.iter_mut().zip(bins) {
        *power = bin.re * bin.re + bin.im * bin.im;
    }
}
