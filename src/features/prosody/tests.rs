//! The prosody set on made-up syllables, whose pitch, level and times are known.

use std::f32::consts::{PI, TAU};

use proptest::prelude::*;

use super::*;
use crate::features::set::FeatureSet;

const RATE: usize = 8000;
const PITCHES_HZ: [f32; 3] = [120.0, 180.0, 110.0];
const WORDS_S: [Range<f64>; 2] = [0.2..0.7, 0.8..1.1];

fn config(hop_ms: u32, mfccs: u32) -> FeatureConfig {
    FeatureConfig { set: FeatureSet::Prosody, rate_hz: RATE as u32, hop_ms, mfccs }
}

/// 1.3 s: syllables of 0.2 s at 0.2, 0.5 and 0.8 s, the second twice as strong, over a faint hiss.
fn phrase() -> Vec<f32> {
    let hiss = |i: u32| (i.wrapping_mul(i).wrapping_mul(2_654_435_761) >> 16) as f32 / 65536.0 - 0.5;
    let mut samples: Vec<f32> = (0..RATE as u32 * 13 / 10).map(|i| 1e-3 * hiss(i)).collect();
    for (n, hz) in PITCHES_HZ.into_iter().enumerate() {
        for (i, sample) in samples[(2 + 3 * n) * RATE / 10..][..RATE / 5].iter_mut().enumerate() {
            let s = i as f32 / RATE as f32;
            let voice: f32 = (1..=15).map(|k| (TAU * hz * k as f32 * s).sin() / k as f32).sum();
            *sample += [0.1, 0.2, 0.1][n] * (PI * s / 0.2).sin() * voice;
        }
    }
    samples
}

struct Table {
    names: Vec<String>,
    rows: Vec<f32>,
    hop_s: f32,
}

impl Table {
    fn new(config: FeatureConfig, samples: &[f32], words_s: &[Range<f64>], chunk: usize) -> Self {
        let (mut source, mut rows) = (config.source().unwrap(), Vec::new());
        source.add_words(words_s).unwrap();
        samples.chunks(chunk).for_each(|part| source.push(part, &mut rows));
        source.finish(&mut rows);
        Self { names: source.columns(), rows, hop_s: source.hop_s() as f32 }
    }

    fn column(&self, name: &str) -> Vec<f32> {
        let index = self.names.iter().position(|known| known == name).unwrap();
        self.rows.iter().skip(index).step_by(self.names.len()).copied().collect()
    }

    fn at(&self, name: &str, s: f32) -> f32 {
        self.column(name)[((s - 0.0125) / self.hop_s).round() as usize]
    }
}

#[track_caller]
fn assert_near(got: f32, wanted: f32, tolerance: f32) {
    assert!((got - wanted).abs() <= tolerance, "got {got}, wanted {wanted}");
}

#[test]
fn pitch_is_read_at_each_syllable_and_interpolated_between_them() {
    for hop_ms in [5, 10] {
        let table = Table::new(config(hop_ms, 12), &phrase(), &[], 160);
        for (s, hz) in [0.3, 0.6, 0.9].into_iter().zip(PITCHES_HZ) {
            assert_near(table.at("log_f0", s), hz.ln(), 0.02);
            assert_near(table.at("relative_log_f0", s), (hz / 120.0).ln(), 0.03);
        }
        assert_eq!(table.at("voicing", 0.45), 0.0);
        assert_near(table.at("log_f0", 0.45), (120.0_f32 * 180.0).sqrt().ln(), 0.08);
    }
}

#[test]
fn without_words_the_syllables_stand_in() {
    let table = Table::new(config(10, 12), &phrase(), &[], 160);
    let numbers = [0.1, 0.3, 0.45, 0.6, 0.9, 1.2].map(|s| table.at("word_number", s));
    assert_eq!(numbers, [0.0, 1.0, 0.0, 2.0, 3.0, 0.0]);
    assert_near(table.at("word_duration", 0.6), 0.2, 0.03);
    assert_near(table.at("frame_in_syllable", 0.6), 0.5, 0.1);
    assert_near(table.at("syllable_in_utterance", 0.6), 2.0 / 3.0, 1e-6);
    assert_eq!(table.at("words_given", 0.6), 0.0);
}

#[test]
fn given_words_set_duration_and_statistics() {
    let table = Table::new(config(5, 12), &phrase(), &WORDS_S, 160);
    assert_eq!([0.1, 0.45, 0.75, 0.9].map(|s| table.at("word_number", s)), [0.0, 1.0, 0.0, 2.0]);
    assert_eq!([0.45, 0.75, 0.9].map(|s| table.at("word_syllables", s)), [2.0, 0.0, 1.0]);
    assert_near(table.at("word_duration", 0.3), 0.5, 0.006);
    assert_near(table.at("word_log_f0_range", 0.3), 1.5_f32.ln(), 0.05);
    assert_near(table.at("word_log_energy_max", 0.3) - table.at("word_log_energy_max", 0.9), 4.0_f32.ln(), 0.2);
    assert_near(table.at("frame_in_word", 0.45), 0.5, 0.02);
}

#[test]
fn the_level_moves_only_the_energy_columns() {
    let quiet: Vec<f32> = phrase().iter().map(|sample| sample / 4.0).collect();
    let [loud, quiet] = [phrase(), quiet].map(|samples| Table::new(config(10, 12), &samples, &WORDS_S, 160));
    for name in &loud.names {
        let shift = if name.contains("energy") && !name.ends_with("range") { 16.0_f32.ln() } else { 0.0 };
        for s in [0.3, 0.6, 0.9] {
            assert_near(loud.at(name, s) - quiet.at(name, s), shift, 0.05);
        }
    }
}

#[test]
fn mfccs_and_their_deltas_follow_a_cosine_that_grows() {
    // Bands of t^2 cos(3 pi (b + 1/2) / 40) have one coefficient, sqrt(20) t^2.
    let frame = |t: usize| std::array::from_fn(|b| (t * t) as f32 * (3.0 * PI * (b as f32 + 0.5) / 40.0).cos());
    let mel: Vec<MelFrame> = (0..9).map(frame).collect();
    for (i, &value) in spectral::mfccs(&mel, 36)[4 * 36..5 * 36].iter().enumerate() {
        assert_near(value, if i % 12 == 2 { [16.0, 8.0, 2.0][i / 12] * 20.0_f32.sqrt() } else { 0.0 }, 1e-3);
    }
}

#[test]
fn loudness_is_the_squared_sum_of_the_telephone_band() {
    for level in [-23.0, -7.3, 0.0, 4.1] {
        // At 8 kHz, bands 7 to 37 peak between 300 and 3400 Hz.
        assert_near(spectral::loudness(&[[level; BANDS + 1]], 8000)[0], level + 2.0 * 31.0_f32.ln(), 1e-3);
    }
}

#[test]
fn a_long_recording_comes_in_segments_that_chunking_does_not_move_and_that_split_no_word() {
    let samples = phrase().repeat(50);
    let words: Vec<_> = (0..50).map(|n| 1.3 * f64::from(n) + 0.05..1.3 * f64::from(n) + 1.25).collect();
    let whole = Table::new(config(5, 12), &samples, &words, samples.len());
    assert_eq!(whole.rows, Table::new(config(5, 12), &samples, &words, 77).rows);
    let places = whole.column("frame_in_utterance");
    assert_eq!(places.len(), samples.len() / 40);
    let lengths: Vec<usize> = places.split_inclusive(|&place| place == 1.0).map(<[f32]>::len).collect();
    assert!(lengths.len() == 3 && lengths.iter().all(|&rows| rows <= 6000), "{lengths:?}");
    assert!(whole.column("word_duration").iter().all(|&s| s == 0.0 || (s - 1.2).abs() < 0.006));
}

#[test]
fn bad_words_are_refused_by_number_and_none_of_their_batch_is_taken() {
    let mut source = config(10, 12).source().unwrap();
    for bad in [0.3..0.9, f64::NAN..1.0, 2.0..1.0, -1.0..1.0, 1.0..f64::INFINITY] {
        assert!(source.add_words(&[0.0..0.5, bad]).unwrap_err().to_string().contains("word 1"));
    }
    source.add_words(&[0.0..0.5, 0.5..1e300]).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_frames_and_words_give_one_finite_row_a_frame(
        levels in prop::collection::vec(-23.0_f32..10.0, 0..60),
        pitches in prop::collection::vec(prop_oneof![Just(0.0), 52.0_f32..620.0], 0..60),
        words in prop::option::of(prop::collection::vec((0_usize..70, 0_usize..70), 0..6)),
        (hop_ms, mfccs) in prop_oneof![Just((5, 36)), Just((10, 12))],
    ) {
        let mel: Vec<MelFrame> = levels.iter().map(|&level| [level; BANDS + 1]).collect();
        let pitch: Vec<_> = pitches.iter().map(|&f0_hz| PitchFrame { f0_hz, voicing: 0.8 }).collect();
        let words: Option<Vec<_>> = words.map(|words| words.into_iter().map(|(start, end)| start..end).collect());
        let (config, mut rows) = (config(hop_ms, mfccs), Vec::new());
        describe(&config, &mel, &pitch, words.as_deref(), &mut rows);
        prop_assert_eq!(rows.len(), mel.len() * columns(&config).len());
        prop_assert!(rows.iter().all(|value| value.is_finite()));
    }
}
