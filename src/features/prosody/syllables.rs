//! Finds syllables without a lexicon: voiced peaks of loudness with a dip on each side (de Jong and Wempe 2009).

use std::ops::Range;

/// One decibel in the natural logarithm of power.
const DB: f32 = std::f32::consts::LN_10 / 10.0;
/// The fall on each side that makes a peak, as in de Jong and Wempe.
const DIP: f32 = 2.0 * DB;
/// Frames this far under the loudest nucleus are pause, and so are those this far under their own.
const PAUSE: f32 = 32.0 * DB;
const OWN_PAUSE: f32 = 22.0 * DB;
/// Loudness is smoothed over this much on each side, which evens out single pitch periods.
const SMOOTHING_MS: u32 = 20;
/// A nucleus needs a voiced frame this near.
const VOICED_WITHIN_MS: u32 = 20;
/// A syllable reaches no further from its nucleus, so that background noise does not lengthen it.
const REACH_MS: u32 = 350;

pub struct Syllable {
    pub frames: Range<usize>,
    /// Its loudest frame.
    pub nucleus: usize,
}

/// The syllables in order. Neighbours meet at the quietest frame between their nuclei, unless a pause parts them.
pub fn find(loudness: &[f32], voicing: &[f32], hop_ms: u32) -> Vec<Syllable> {
    let frames = |ms: u32| (ms / hop_ms) as usize;
    let around = |t: usize, ms: u32| t.saturating_sub(frames(ms))..(t + frames(ms) + 1).min(loudness.len());
    let smooth: Vec<f32> = (0..loudness.len())
        .map(|t| {
            let weights =
                around(t, SMOOTHING_MS).map(|i| (loudness[i], (frames(SMOOTHING_MS) + 1 - i.abs_diff(t)) as f32));
            let (sum, total) = weights.fold((0.0, 0.0), |(sum, total), (value, w)| (sum + w * value, total + w));
            sum / total
        })
        .collect();

    let mut nuclei = peaks(&smooth);
    nuclei.retain(|&t| voicing[around(t, VOICED_WITHIN_MS)].iter().any(|&strength| strength > 0.0));
    let floor = nuclei.iter().map(|&t| smooth[t]).fold(f32::NEG_INFINITY, f32::max) - PAUSE;
    nuclei.retain(|&t| smooth[t] > floor);

    let quietest = |pair: &[usize]| (pair[0] + 1..pair[1]).min_by(|&a, &b| smooth[a].total_cmp(&smooth[b]));
    let borders: Vec<usize> =
        [0].into_iter().chain(nuclei.windows(2).filter_map(quietest)).chain([smooth.len()]).collect();
    let syllable = |(&nucleus, borders): (&usize, &[usize])| {
        let (reach, floor) = (around(nucleus, REACH_MS), floor.max(smooth[nucleus] - OWN_PAUSE));
        let before = (borders[0].max(reach.start)..nucleus).rev().take_while(|&t| smooth[t] > floor).count();
        let after = (nucleus..borders[1].min(reach.end)).take_while(|&t| smooth[t] > floor).count();
        Syllable { frames: nucleus - before..nucleus + after, nucleus }
    };
    nuclei.iter().zip(borders.windows(2)).map(syllable).collect()
}

/// The maxima with a fall of [`DIP`] on each side. The ends of `values` count as such a fall.
fn peaks(values: &[f32]) -> Vec<usize> {
    let mut peaks = Vec::new();
    let (mut rising, mut extreme) = (true, 0);
    for (t, &value) in values.iter().enumerate() {
        let gain = if rising { value - values[extreme] } else { values[extreme] - value };
        if gain < -DIP {
            peaks.extend(rising.then_some(extreme));
            (rising, extreme) = (!rising, t);
        } else if gain > 0.0 {
            extreme = t;
        }
    }
    peaks.extend(rising.then_some(extreme));
    peaks
}
