//! The cost of each feature set and of the pitch tracker, for one second of audio pushed in 20 ms packets.

#[allow(dead_code)]
#[path = "../tests/features/signals.rs"]
mod signals;

use std::hint::black_box;

use criterion::Criterion;
use voxcue::Samples;
use voxcue::dsp::pitch::PitchTracker;
use voxcue::features::{Extractor, FeatureConfig, FeatureSet};

/// Recordings of this length are timed, and the time is divided by it.
const SECONDS: u32 = 10;

fn per_second(criterion: &mut Criterion, name: &str, rate_hz: u32, mut recording: impl FnMut()) {
    criterion.bench_function(&format!("{name}/{rate_hz}"), |bencher| {
        bencher.iter_custom(|rounds| {
            let start = std::time::Instant::now();
            (0..rounds).for_each(|_| recording());
            start.elapsed() / SECONDS
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for rate_hz in [8000, 16000] {
        let audio = signals::babble(rate_hz, (SECONDS * rate_hz) as usize, 1);
        let packets = || audio.chunks(rate_hz as usize / 50);

        let (mut tracker, mut frames) = (PitchTracker::new(rate_hz), Vec::new());
        per_second(&mut criterion, "pitch", rate_hz, || {
            packets().for_each(|packet| tracker.push(packet, &mut frames));
            tracker.finish(&mut frames);
            black_box(&mut frames).clear();
        });
        for set in [FeatureSet::LogMel, FeatureSet::Compare, FeatureSet::CompareFunctionals, FeatureSet::Prosody] {
            let mut extractor = Extractor::new(FeatureConfig::new(set, rate_hz), rate_hz).unwrap();
            per_second(&mut criterion, set.name(), rate_hz, || {
                for packet in packets() {
                    extractor.push(Samples::F32(packet)).unwrap();
                    black_box(extractor.read(usize::MAX));
                }
                extractor.finish();
                black_box(extractor.read(usize::MAX));
            });
        }
    }
    criterion.final_summary();
}
