//! The feature sets and the pitch tracker, on signals whose answers are known. `tests/reference` compares them with
//! librosa, Praat, NumPy and SciPy.

mod compare;
mod pitch;
mod signals;
mod streaming;
mod voice_quality;

use voxcue::Samples;
use voxcue::features::{Extractor, FeatureConfig, FeatureSet};

const RATES_HZ: [u32; 2] = [8000, 16000];

fn extractor(set: FeatureSet, rate_hz: u32) -> Extractor {
    Extractor::new(FeatureConfig::new(set, rate_hz), rate_hz).unwrap()
}

/// The rows of one recording that is pushed in `chunks`.
fn rows_of<'a>(extractor: &mut Extractor, chunks: impl IntoIterator<Item = &'a [f32]>) -> Vec<Vec<f32>> {
    let mut values = Vec::new();
    for chunk in chunks {
        extractor.push(Samples::F32(chunk)).unwrap();
        values.extend_from_slice(extractor.read(usize::MAX));
    }
    extractor.finish();
    values.extend_from_slice(extractor.read(usize::MAX));
    values.chunks(extractor.columns().len()).map(<[f32]>::to_vec).collect()
}

/// One ComParE column of a recording.
fn descriptor(name: &str, samples: &[f32], rate_hz: u32) -> Vec<f32> {
    let mut extractor = extractor(FeatureSet::Compare, rate_hz);
    let column = extractor.columns().iter().position(|column| column == name).unwrap();
    rows_of(&mut extractor, [samples]).iter().map(|row| row[column]).collect()
}
