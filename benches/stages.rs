//! The cost of each stage from samples to events, on the 11-second sample call. `features.rs` has the feature sets.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use voxcue::dsp::resample::Resampler;
use voxcue::features::pooling::{Normalisation, prepare};
use voxcue::features::{Extractor, FeatureConfig};
use voxcue::files::AudioReader;
use voxcue::{Engine, EngineOptions, Samples, StreamOptions};

const CALL: &[u8] = include_bytes!("../samples/call.wav");

fn decode() -> Vec<f32> {
    let (mut reader, mut samples) = (AudioReader::from_reader(CALL, "call.wav", None).unwrap(), Vec::new());
    while let Some(channels) = reader.read().unwrap() {
        samples.extend_from_slice(&channels[0]);
    }
    samples
}

fn resample(samples: &[f32], from_hz: u32, to_hz: u32) -> Vec<f32> {
    let mut out = Vec::new();
    Resampler::new(from_hz, to_hz).push(samples, &mut out);
    out
}

fn rows(samples: &[f32], config: FeatureConfig) -> Vec<f32> {
    let mut extractor = Extractor::new(config, 8000).unwrap();
    extractor.push(Samples::F32(samples)).unwrap();
    extractor.read(usize::MAX).to_vec()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (call, engine) = (decode(), Engine::new(EngineOptions::default()).unwrap());
    let mut group = criterion.benchmark_group("stages");
    // An element is a millisecond of audio, so Kelem/s reads as times real time.
    group.throughput(Throughput::Elements(call.len() as u64 / 8));
    let mut time = |name: &str, stage: &dyn Fn()| _ = group.bench_function(name, |bencher| bencher.iter(stage));

    time("decode", &|| drop(black_box(decode())));
    for rate_hz in [16_000, 44_100, 48_000] {
        // A living resampler keeps the rates' filter table, as a host's other streams would.
        let (wide, _table) = (resample(&call, 8000, rate_hz), Resampler::new(rate_hz, 8000));
        time(&format!("resample/{rate_hz}"), &|| drop(black_box(resample(&wide, rate_hz, 8000))));
    }
    let (anger, emphasis) = (engine.info().anger.unwrap(), engine.info().emphasis.unwrap());
    let (mel, prosody) = (rows(&call, anger.features), rows(&call, emphasis.features));
    time("normalise-and-pool", &|| drop(black_box(prepare(mel.clone(), anger.columns, Normalisation::Standard, 89))));
    time("model/anger", &|| _ = black_box(engine.score_anger(anger.features.set, &mel, anger.columns).unwrap()));
    time("model/emphasis", &|| {
        black_box(engine.score_emphasis(emphasis.features.set, &prosody, emphasis.columns).unwrap());
    });
    for (name, anger, emphasis) in
        [("gate", false, false), ("anger", true, false), ("emphasis", false, true), ("both", true, true)]
    {
        time(&format!("stream/{name}"), &|| {
            let stream = engine.stream(StreamOptions { anger, emphasis, ..<_>::default() }).unwrap();
            call.chunks(160).for_each(|packet| stream.push(Samples::F32(packet)).unwrap());
            stream.finish().unwrap();
        });
    }
    time("new-engine", &|| drop(black_box(Engine::new(EngineOptions::default()).unwrap())));
    group.finish();
    criterion.final_summary();
}
