//! The pitch tracker.

use voxcue::dsp::pitch::{PitchFrame, PitchTracker};

use crate::RATES_HZ;
use crate::signals::{harmonics, noise};

fn track(samples: &[f32], rate_hz: u32) -> Vec<PitchFrame> {
    let (mut tracker, mut frames) = (PitchTracker::new(rate_hz), Vec::new());
    tracker.push(samples, &mut frames);
    tracker.finish(&mut frames);
    assert_eq!(frames.len(), samples.len().div_ceil(rate_hz as usize / 100));
    frames
}

/// Checks each frame that lies wholly in the audio against the pitch at its centre.
fn assert_follows(samples: &[f32], rate_hz: u32, f0_hz: impl Fn(f64) -> f64, tolerance: f64) {
    let frames = track(samples, rate_hz);
    for (t, frame) in frames[..frames.len() - 5].iter().enumerate() {
        let expected = f0_hz(0.01 * t as f64 + 0.03);
        let error = (f64::from(frame.f0_hz) / expected - 1.0).abs();
        assert!(error < tolerance, "frame {t} at {rate_hz} Hz is {frame:?}, not {expected} Hz");
    }
}

#[test]
fn steady_voices_are_found_over_the_whole_range_with_and_without_their_low_harmonics() {
    for rate_hz in RATES_HZ {
        for (lowest_hz, first_hz) in [(0.0, 54.0_f64), (300.0, 60.0)] {
            for step in 0..=24 {
                let f0_hz = first_hz * (615.0 / first_hz).powf(f64::from(step) / 24.0);
                assert_follows(&harmonics(rate_hz, 0.25, lowest_hz, |_| f0_hz), rate_hz, |_| f0_hz, 0.006);
            }
        }
    }
}

#[test]
fn a_glide_of_two_octaves_a_second_is_followed_without_delay() {
    for rate_hz in RATES_HZ {
        let f0_hz = |time_s: f64| 110.0 * (2.0 * time_s).exp2();
        // Being one frame early or late would be an error of 1.4%.
        assert_follows(&harmonics(rate_hz, 1.0, 0.0, f0_hz), rate_hz, f0_hz, 0.007);
    }
}

#[test]
fn a_telephone_voice_is_followed_through_noise_as_loud_as_itself() {
    let voice = harmonics(8000, 1.0, 300.0, |_| 130.0);
    let scale = (3.0 * voice.iter().map(|x| x * x).sum::<f32>() / voice.len() as f32).sqrt();
    let noisy: Vec<f32> = voice.iter().zip(noise(1)).map(|(x, noise)| x + scale * noise as f32).collect();
    assert_follows(&noisy, 8000, |_| 130.0, 0.02);
}

#[test]
fn level_and_offset_do_not_matter() {
    for (gain, offset) in [(0.002, 0.0), (15.0, 0.0), (0.1, 0.5)] {
        let voice: Vec<f32> = harmonics(8000, 0.5, 0.0, |_| 150.0).iter().map(|x| gain * x + offset).collect();
        let frames = track(&voice, 8000);
        assert!(frames[1..40].iter().all(|frame| (frame.f0_hz - 150.0).abs() < 0.5), "gain {gain}: {frames:?}");
    }
}

#[test]
fn noise_and_silence_are_unvoiced() {
    for rate_hz in RATES_HZ {
        let hiss: Vec<f32> = noise(2).take(5 * rate_hz as usize).map(|x| 0.1 * x as f32).collect();
        assert!(track(&hiss, rate_hz).iter().all(|frame| frame.f0_hz == 0.0 && frame.voicing < 0.7));
        assert!(track(&[0.0; 4001], rate_hz).iter().all(|frame| *frame == PitchFrame::default()));
    }
}
