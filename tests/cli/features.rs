//! `voxcue features`: what goes into which file.

use voxcue::Samples;
use voxcue::features::{Extractor, FeatureConfig, FeatureSet};

use crate::audio::call;
use crate::support::*;

fn npy_values(desk: &Desk, name: &str) -> Vec<f32> {
    let bytes = std::fs::read(desk.path(name)).unwrap();
    let data = &bytes[10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]))..];
    data.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()
}

fn library_values(config: FeatureConfig, rate_hz: u32, words: &[std::ops::Range<f64>]) -> Vec<f32> {
    let mut extractor = Extractor::new(config, rate_hz).unwrap();
    if !words.is_empty() {
        extractor.add_words(words).unwrap();
    }
    extractor.push(Samples::F32(&call())).unwrap();
    extractor.finish();
    extractor.read(usize::MAX).to_vec()
}

#[test]
fn each_set_is_the_librarys_at_the_rate_of_the_contract() {
    use FeatureSet::*;
    let desk = Desk::new();
    for (set, rate_hz, analysed_hz) in [
        (LogMel, 8000, 8000),
        (LogMel, 11_025, 16_000),
        (Compare, 16_000, 16_000),
        (CompareFunctionals, 8000, 8000),
        (Prosody, 8000, 8000),
    ] {
        desk.write("a.wav", wav(rate_hz, &[&call()]));
        // Features need no ONNX Runtime.
        let mut command = desk.command(&format!("features --set {} a.wav -o a.npy", set.name()));
        Ran::from(command.env("ORT_DYLIB_PATH", "missing.so").output().unwrap()).clean();
        let config = FeatureConfig { rate_hz: analysed_hz, ..FeatureConfig::new(set, rate_hz) };
        assert!(npy_values(&desk, "a.npy") == library_values(config, rate_hz, &[]), "{set:?} at {rate_hz}");
    }
}

#[test]
fn prosody_takes_words_and_its_settings() {
    let desk = Desk::new();
    desk.record("a.wav", &[&call()]).write("w.csv", "word,start,end\nthat,4.6,5.0\n42,,\nnot,4.35,4.6\n");
    desk.run("features --set prosody --words w.csv --hop-ms 10 --mfccs 36 --analysis-rate 16000 a.wav -o a.npy")
        .clean();
    let config = FeatureConfig { set: FeatureSet::Prosody, rate_hz: 16_000, hop_ms: 10, mfccs: 36 };
    assert!(npy_values(&desk, "a.npy") == library_values(config, 8000, &[4.35..4.6, 4.6..5.0]));
}

#[test]
fn a_folder_gets_a_file_for_each_recording_and_channel() {
    let (desk, call) = (Desk::new(), call());
    desk.record("in/a.wav", &[&call]).write("in/a.sln", pcm(&[&call])).record("in/x.y.wav", &[&call]);
    desk.record("in/day/b.wav", &[&vec![0.0; call.len()], &call]).write("in/bad.wav", "");
    desk.run("features --set logmel in -o out").ended(1, &["in/bad.wav"]);
    assert_eq!(desk.list("out"), ["a.sln.npy", "a.wav.npy", "day", "x.y.npy"]);
    assert_eq!(desk.list("out/day"), ["b.ch0.npy", "b.ch1.npy"]);
    assert!(npy_values(&desk, "out/day/b.ch1.npy") == npy_values(&desk, "out/a.wav.npy"));

    desk.run("features --set logmel in/day/b.wav -o b.npy").ended(1, &["2 channels", "--channel"]);
    desk.run("features --set logmel in/day/b.wav --channel 1 -o b.npy").clean();
    assert!(npy_values(&desk, "b.npy") == npy_values(&desk, "out/a.wav.npy"));
}

#[test]
fn one_csv_takes_many_recordings_and_no_row_of_one_that_failed() {
    let desk = Desk::new();
    desk.record("in/a.wav", &[&turns("")])
        .write("in/b.wav", damaged(&turns("cA......")))
        .record("in/c.wav", &[&turns("c")]);
    desk.run("features --set logmel in -o all.csv").ended(1, &["in/b.wav"]);
    let alone = |name: &str| {
        desk.run(&format!("features --set logmel {name} -o one.csv")).clean();
        desk.read("one.csv").lines().skip(1).map(|row| format!("{name},0,{row}\n")).collect::<String>()
    };
    let all = desk.read("all.csv");
    assert!(all.split_once('\n').unwrap().1 == alone("in/a.wav") + &alone("in/c.wav"));
    assert!(all.lines().nth(2).unwrap().starts_with("in/a.wav,0,0.01,"));
}

#[test]
fn a_word_file_is_not_replaced_by_features() {
    let desk = Desk::new();
    desk.record("in/a.wav", &[&turns("")]).write("in/a.csv", WORDS).record("in/b.wav", &[&turns("")]);
    for _again in 0..2 {
        let ran = desk.run("features --set logmel --format csv in -o in").ended(1, &["in/a.csv holds word timings"]);
        assert_eq!(ran.err.lines().count(), 1);
    }
    assert_eq!(desk.read("in/a.csv"), WORDS);
}
