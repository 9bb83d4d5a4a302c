//! The emphasis paper's features: pitch, energy, MFCCs, word statistics and positions, one row a frame.
//!
//! Seven columns follow the paper's. They place a frame within its utterance and its word, so that a model
//! needs no scaling to (0, 1], which gives even flat speech a peak.

mod contours;
mod spectral;
mod stream;
mod syllables;

use std::ops::Range;

use super::logmel::{BANDS, FRAME_MS, MelFrame};
use super::set::{FeatureConfig, RowSource};
use crate::dsp::pitch::PitchFrame;
use crate::error::Result;
use contours::Contours;

/// Columns before the MFCCs.
const LEADING: [&str; 2] = ["log_f0", "log_energy"];
/// Columns that are constant within a word or a pause.
const PER_WORD: [&str; 9] = [
    "word_duration",
    "word_log_f0_mean",
    "word_log_f0_min",
    "word_log_f0_max",
    "word_log_f0_range",
    "word_log_energy_mean",
    "word_log_energy_min",
    "word_log_energy_max",
    "word_log_energy_range",
];
/// The paper's three positions, then the columns that it lacks.
const TRAILING: [&str; 10] = [
    "syllable_in_utterance",
    "frame_in_syllable",
    "frame_in_utterance",
    "voicing",
    "relative_log_f0",
    "relative_loudness",
    "frame_in_word",
    "word_number",
    "word_syllables",
    "words_given",
];

pub(super) fn source(config: &FeatureConfig) -> Result<Box<dyn RowSource>> {
    Ok(Box::new(stream::Prosody::new(config)))
}

/// The columns' names, in order.
pub fn columns(config: &FeatureConfig) -> Vec<String> {
    let mfccs = ["", "_de", "_de_de"]
        .into_iter()
        .flat_map(|suffix| (1..=spectral::MFCCS).map(move |n| format!("mfcc{suffix}[{n}]")))
        .take(config.mfccs as usize);
    let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
    [owned(&LEADING), mfccs.collect(), owned(&PER_WORD), owned(&TRAILING)].concat()
}

/// The frames whose centres lie in `seconds`, counted from time 0. A word shorter than a hop may have none.
pub fn frames_of(config: &FeatureConfig, seconds: &Range<f64>) -> Range<usize> {
    let frame = |s: f64| ((s * 1000.0 - f64::from(FRAME_MS) / 2.0) / f64::from(config.hop_ms)).ceil() as usize;
    frame(seconds.start)..frame(seconds.end)
}

/// The hop at which `rows` were made, if they show it: a word's duration over its number of frames.
pub fn hop_ms_of(rows: &[f32], mfccs: u32) -> Option<u32> {
    let duration = LEADING.len() + mfccs as usize;
    let trailing = duration + PER_WORD.len();
    let progress = trailing + TRAILING.iter().position(|&name| name == "frame_in_word")?;
    let rows = rows.chunks_exact(trailing + TRAILING.len());
    let (before, after) = rows.clone().zip(rows.skip(1)).find(|(before, after)| {
        before[duration] > 0.0 && before[duration] == after[duration] && before[progress] < after[progress]
    })?;
    let hop_ms = 1000.0 * before[duration] * (after[progress] - before[progress]);
    [5, 10].into_iter().find(|&known| (hop_ms - known as f32).abs() < 0.1)
}

/// Appends one row for each of an utterance's `mel` frames.
///
/// `mel` is at the hop of `config` and `pitch` at the tracker's own; both start at the utterance's first sample.
/// `words` are ordered ranges of mel frames. Without them, the syllables found in the signal stand in.
pub fn describe(
    config: &FeatureConfig,
    mel: &[MelFrame],
    pitch: &[PitchFrame],
    words: Option<&[Range<usize>]>,
    out: &mut Vec<f32>,
) {
    if mel.is_empty() {
        return;
    }
    let (frames, hop_s) = (mel.len(), config.hop_ms as f32 / 1000.0);
    let Contours { log_f0, median_log_f0, voicing } = Contours::new(pitch, frames, config.hop_ms);
    let energy: Vec<f32> = mel.iter().map(|frame| frame[BANDS]).collect();
    let mfccs = spectral::mfccs(mel, config.mfccs as usize);
    let loudness = spectral::loudness(mel, config.rate_hz);
    let syllables = syllables::find(&loudness, &voicing, config.hop_ms);
    let usual_loudness = if syllables.is_empty() {
        statistics(&loudness)[2]
    } else {
        syllables.iter().map(|syllable| loudness[syllable.nucleus]).sum::<f32>() / syllables.len() as f32
    };

    let own_words: Vec<_> = syllables.iter().map(|syllable| syllable.frames.clone()).collect();
    let nuclei_before = |frame| syllables.partition_point(|syllable| syllable.nucleus < frame);
    let mut begun = 0;
    let mut mfccs = mfccs.chunks_exact(config.mfccs as usize);
    out.reserve(frames * (LEADING.len() + config.mfccs as usize + PER_WORD.len() + TRAILING.len()));
    for (stretch, word_number) in stretches(words.unwrap_or(&own_words), frames) {
        let in_word = f32::from(word_number > 0);
        let duration_s = in_word * stretch.len() as f32 * hop_s;
        let nuclei = in_word * (nuclei_before(stretch.end) - nuclei_before(stretch.start)) as f32;
        let word_statistics = [statistics(&log_f0[stretch.clone()]), statistics(&energy[stretch.clone()])];
        for (t, mfccs) in stretch.clone().zip(&mut mfccs) {
            begun += usize::from(own_words.get(begun).is_some_and(|next| next.start == t));
            let trailing: [f32; TRAILING.len()] = [
                begun as f32 / syllables.len().max(1) as f32,
                own_words[..begun].last().map_or(0.0, |syllable| progress(t, syllable)),
                progress(t, &(0..frames)),
                voicing[t],
                log_f0[t] - median_log_f0,
                loudness[t] - usual_loudness,
                in_word * progress(t, &stretch),
                word_number as f32,
                nuclei,
                f32::from(words.is_some()),
            ];
            out.extend([log_f0[t], energy[t]]);
            out.extend_from_slice(mfccs);
            out.push(duration_s);
            out.extend_from_slice(word_statistics.as_flattened());
            out.extend(trailing);
        }
    }
}

/// Divides `0..frames` into words, numbered from 1, and the pauses around them, numbered 0.
fn stretches(words: &[Range<usize>], frames: usize) -> Vec<(Range<usize>, usize)> {
    let mut stretches = Vec::new();
    let (mut done, mut number) = (0, 0);
    for word in words {
        let word = word.start.max(done)..word.end.min(frames);
        if !word.is_empty() {
            number += 1;
            stretches.push((done..word.start, 0));
            done = word.end;
            stretches.push((word, number));
        }
    }
    stretches.push((done..frames, 0));
    stretches.retain(|(stretch, _)| !stretch.is_empty());
    stretches
}

/// Mean, minimum, maximum and range.
fn statistics(values: &[f32]) -> [f32; 4] {
    let low = values.iter().copied().fold(f32::INFINITY, f32::min);
    let high = values.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    [values.iter().sum::<f32>() / values.len() as f32, low, high, high - low]
}

/// How far frame `t` is through `range`, in (0, 1], or 0 outside it.
fn progress(t: usize, range: &Range<usize>) -> f32 {
    if range.contains(&t) { (t + 1 - range.start) as f32 / range.len() as f32 } else { 0.0 }
}

#[cfg(test)]
mod tests;
