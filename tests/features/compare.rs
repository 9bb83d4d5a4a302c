//! The ComParE sets' names, and how they behave at the edges and over hours.

use std::collections::HashSet;

use voxcue::Samples;
use voxcue::features::FeatureSet;

use crate::signals::{babble, harmonics};
use crate::{descriptor, extractor, rows_of};

#[test]
fn the_columns_have_the_usual_names_and_order() {
    let columns = extractor(FeatureSet::Compare, 8000).columns().to_vec();
    for (place, name) in [
        (0, "F0final_sma"),
        (5, "logHNR_sma"),
        (6, "audspec_lengthL1norm_sma"),
        (9, "pcm_zcr_sma"),
        (10, "audSpec_Rfilt_sma[0]"),
        (36, "pcm_fftMag_fband250-650_sma"),
        (42, "pcm_fftMag_spectralFlux_sma"),
        (50, "pcm_fftMag_spectralHarmonicity_sma"),
        (64, "mfcc_sma[14]"),
        (65, "F0final_sma_de"),
        (116, "mfcc_sma_de[1]"),
    ] {
        assert_eq!(columns[place], name);
    }
    for (set, count) in [(FeatureSet::Compare, 130), (FeatureSet::CompareFunctionals, 6373)] {
        let extractor = extractor(set, 16000);
        assert_eq!(extractor.columns().len(), count);
        assert_eq!(extractor.columns().iter().collect::<HashSet<_>>().len(), count);
    }
}

#[test]
fn digital_silence_has_no_crossings_and_no_voice() {
    for name in ["pcm_zcr_sma", "F0final_sma", "logHNR_sma", "pcm_fftMag_spectralCentroid_sma"] {
        assert_eq!(descriptor(name, &[0.0; 800], 8000), [0.0; 10], "{name}");
    }
}

#[test]
fn the_edges_of_a_voiced_run_are_not_blended_with_silence() {
    let samples = [vec![0.0; 2000], harmonics(8000, 0.3, 0.0, |_| 200.0), vec![0.0; 2000]].concat();
    let (f0_hz, deltas) = (descriptor("F0final_sma", &samples, 8000), descriptor("F0final_sma_de", &samples, 8000));
    assert!((28..=34).contains(&f0_hz.iter().filter(|&&hz| hz > 0.0).count()));
    assert!(f0_hz.iter().all(|&hz| hz == 0.0 || (hz - 200.0).abs() < 4.0), "{f0_hz:?}");
    assert!(deltas.iter().all(|delta| delta.abs() < 1.0), "{deltas:?}");
}

#[test]
fn the_rows_of_a_repeated_passage_are_the_same_after_two_hours() {
    let passage = [babble(8000, 40_000, 5), vec![0.0; 40_000]].concat();
    let mut extractor = extractor(FeatureSet::Compare, 8000);
    let mut play = || {
        extractor.push(Samples::F32(&passage)).unwrap();
        extractor.read(usize::MAX).to_vec()
    };
    // The first round starts from nothing, and lacks the rows that wait for their look-ahead.
    play();
    let early = play();
    assert!(early.chunks(130).any(|row| row[65].abs() > 0.1));
    for _ in 2..720 {
        play();
    }
    assert!(early == play());
}

#[test]
fn a_long_recording_gives_a_row_of_functionals_for_every_ten_minutes() {
    let [low, high] = [100.0, 200.0].map(|f0_hz| harmonics(8000, 1.0, 0.0, |_| f0_hz));
    let mut extractor = extractor(FeatureSet::CompareFunctionals, 8000);
    let median = extractor.columns().iter().position(|name| name == "F0final_sma_quartile2").unwrap();
    let rows = rows_of(&mut extractor, (0..603).map(|second| if second < 600 { &low[..] } else { &high[..] }));
    assert_eq!(rows.iter().map(|row| row[median].round()).collect::<Vec<_>>(), [100.0, 200.0]);
    assert_eq!(extractor.hop_s(), 600.0);
}
