//! What every feature set promises of a stream: chunking changes nothing, rows come in time, and values are finite.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use voxcue::Samples;
use voxcue::features::{Extractor, FeatureConfig, FeatureSet};

use crate::signals::{babble, harmonics, noise};
use crate::{RATES_HZ, extractor, rows_of};

/// `samples` in parts of the given sizes, over and over.
fn cut<'a>(mut samples: &'a [f32], sizes: &'a [usize]) -> impl Iterator<Item = &'a [f32]> {
    let sizes = sizes.iter().chain(&[1]).cycle();
    sizes.map_while(move |&size| (!samples.is_empty()).then(|| samples.split_off(..size.min(samples.len())).unwrap()))
}

/// Up to 0.3 s that no microphone would give.
fn extreme_passage() -> impl Strategy<Value = Vec<f32>> {
    let levels = select(&[0.0, 1e-42, 1e-30, 1e-19, 1e-11, 3e-5, 1.0, 16.0_f32]);
    (0..6_u8, levels, 0..2400_usize, 2..320_usize).prop_map(|(shape, level, length, period)| {
        let sample = |(n, noise): (usize, f64)| match shape {
            0 => 1.0,
            1 => f32::from(n % period == 0),
            2 => [1.0, -1.0][n % 2],
            3 => [1.0, -1.0][2 * (n % period) / period],
            4 => (std::f32::consts::TAU * n as f32 / period as f32).sin(),
            _ => noise as f32,
        };
        noise(9).take(length).enumerate().map(sample).map(|x| level * x).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn chunking_and_earlier_recordings_never_change_a_row(
        input_rate_hz in select(&[8000, 16000, 44100]),
        length in prop_oneof![0..700_usize, 0..16_000_usize],
        seed: u64,
        sizes in prop::collection::vec(prop_oneof![0..3_usize, Just(160), 0..3000_usize], 1..6),
    ) {
        let samples = babble(input_rate_hz, length, seed);
        for set in FeatureSet::ALL {
            let mut extractor = Extractor::new(FeatureConfig::new(set, input_rate_hz), input_rate_hz).unwrap();
            let whole = rows_of(&mut extractor, [&samples[..]]);
            prop_assert!(whole == rows_of(&mut extractor, cut(&samples, &sizes)), "{set:?}");
        }
    }

    #[test]
    fn every_value_is_finite(rate_hz in select(&RATES_HZ), passages in prop::collection::vec(extreme_passage(), 1..8)) {
        for set in FeatureSet::ALL {
            let mut extractor = extractor(set, rate_hz);
            // Each passage is a recording, and then all of them are one.
            for recording in passages.chunks(1).chain([&passages[..]]) {
                for row in rows_of(&mut extractor, recording.iter().map(Vec::as_slice)) {
                    let bad = row.iter().position(|value| !value.is_finite());
                    prop_assert!(bad.is_none(), "{set:?}: {:?}", bad.map(|column| &extractor.columns()[column]));
                }
            }
        }
    }
}

#[test]
fn the_shortest_inputs_give_one_finite_row_for_each_hop_begun() {
    for rate_hz in RATES_HZ {
        let voice = harmonics(rate_hz, 0.1, 0.0, |_| 140.0);
        for set in [FeatureSet::LogMel, FeatureSet::Compare, FeatureSet::CompareFunctionals, FeatureSet::Prosody] {
            let mut extractor = extractor(set, rate_hz);
            let hop = (extractor.hop_s() * f64::from(rate_hz)).round() as usize;
            for length in [0, 1, 2, 79, 80, 81, 160, 161, 240, 400, 479, 480, 481, 800] {
                let rows = rows_of(&mut extractor, [&voice[..length]]);
                assert_eq!(rows.len(), length.div_ceil(hop), "{set:?} of {length} samples");
                assert!(rows.concat().iter().all(|value| value.is_finite()), "{set:?} of {length} samples");
            }
        }
    }
}

#[test]
fn rows_come_within_the_stated_lookahead_and_not_much_sooner() {
    for rate_hz in [8000, 16000, 48000] {
        for set in [FeatureSet::LogMel, FeatureSet::Compare] {
            let mut extractor = extractor(set, rate_hz);
            for (n, sample) in babble(rate_hz, rate_hz as usize / 2, 3).into_iter().enumerate() {
                let row = extractor.available();
                extractor.push(Samples::F32(&[sample])).unwrap();
                if extractor.available() > row {
                    let waited_s = (n + 1) as f64 / f64::from(rate_hz) - row as f64 * extractor.hop_s();
                    let spare_s = extractor.lookahead_s() - waited_s;
                    assert!((-1e-4..0.002).contains(&spare_s), "{set:?} at {rate_hz} Hz waited {waited_s} s");
                }
            }
            assert!(extractor.available() > 30);
        }
    }
}
