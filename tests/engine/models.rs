//! The model contract, providers, models of every kind, and the second opinion.

use voxcue::features::{Extractor, FeatureConfig, FeatureSet};
use voxcue::{CallState, DecidedBy, Engine, Error, Event, Label, Provider, Samples, StreamOptions};

use crate::audio::*;
use crate::onnx::{Toy, anger_only, saved};
use crate::*;

fn whole() -> StreamOptions {
    StreamOptions { endpointing: false, ..<_>::default() }
}

fn rows(set: FeatureSet, samples: &[f32]) -> Vec<f32> {
    rows_by(FeatureConfig::new(set, 8000), samples)
}

fn rows_by(config: FeatureConfig, samples: &[f32]) -> Vec<f32> {
    let mut extractor = Extractor::new(config, 8000).unwrap();
    extractor.push(Samples::F32(samples)).unwrap();
    extractor.finish();
    extractor.read(usize::MAX).to_vec()
}

#[test]
fn a_bad_model_is_refused_with_its_cause_and_the_next_one_loads() {
    let toy = Toy::loudness;
    let cases = [
        (Vec::new(), "empty"),
        (toy().bytes()[..300].to_vec(), "refuses"),
        (b"<html>not found</html>".to_vec(), "refuses"),
        (Toy { columns: 81, ..toy() }.bytes(), "81 columns"),
        (Toy { classes: 4, ..toy() }.bytes(), "logits has shape"),
        (Toy { gain: f32::NAN, ..toy() }.bytes(), "NaN"),
        (toy().with("caution", "-1").bytes(), "voxcue.caution"),
        (voxcue::model::Task::Emphasis.embedded_model().to_vec(), "voxcue.task"),
    ];
    let fields = [
        ("contract", ""),
        ("contract", "2"),
        ("feature_set", "mfcc"),
        ("feature_version", "9"),
        ("sample_rate", "44100"),
        ("hop_ms", "5"),
        ("normalisation", "zscore"),
        ("k", "-1"),
        ("k", "1000000"),
        ("labels", "angry,not_angry"),
        ("thresholds", "angry=1.5"),
        ("thresholds", "doubt=0.5"),
        ("corpora", ""),
        ("step_rows", "99999"),
    ];
    let by_field = fields.map(|(field, value)| (toy().with(field, value).bytes(), field));
    for (onnx, cause) in cases.into_iter().chain(by_field) {
        let refusal = Engine::new(anger_only(&onnx)).err();
        assert!(
            matches!(&refusal, Some(Error::Model(why)) if why.contains(cause) && why.contains(".onnx")),
            "{cause}: {refusal:?}"
        );
    }
    assert_eq!(toy().engine().info().anger.unwrap().name, "toy");
}

#[test]
fn cuda_agrees_with_the_cpu_or_says_why_it_cannot_run() {
    match Engine::new(EngineOptions { provider: Provider::Cuda, ..<_>::default() }) {
        Ok(cuda) => {
            assert_eq!(cuda.info().provider, Provider::Cuda);
            assert_same(&analyse(&cuda, <_>::default(), &call()), &analyse(&engine(), <_>::default(), &call()));
        }
        Err(refusal) => assert!(matches!(&refusal, Error::Provider(why) if why.contains("CUDA")), "{refusal:?}"),
    }
}

#[test]
fn a_steady_tone_gets_the_score_that_its_level_implies() {
    // A sine of amplitude 0.04 has a mean square of 0.0008.
    let wanted = 1.0 / (1.0 + (-2.0 * (0.0008_f32.ln() + 8.0)).exp());
    for toy in
        [Toy::loudness(), Toy::loudness().with("step_rows", ""), Toy::loudness().with("step_rows", "0").with("k", "89")]
    {
        let found = utterances(&analyse(&toy.engine(), whole(), &tones(8000, 4.5, 0.04, &[400.0])));
        assert_eq!(found.iter().map(|found| found.end_s).collect::<Vec<_>>(), [1.0, 2.0, 3.0, 4.0, 4.5]);
        assert!(found.iter().all(|found| (found.anger.unwrap().angry - wanted).abs() < 0.005), "{found:?}");
    }
}

#[test]
fn a_hosts_rows_score_as_their_audio_does() {
    let speech = &call()[6000..26_037];
    let kind = |set: FeatureSet, columns| {
        let toy = Toy { columns, column: 0, gain: 0.01, ..Toy::loudness() };
        (toy.with("step_rows", "").with("feature_set", set.name()).engine(), set, columns)
    };
    let others =
        [kind(FeatureSet::Compare, 130), kind(FeatureSet::CompareFunctionals, 6373), kind(FeatureSet::Waveform, 1)];
    for (engine, set, columns) in others.into_iter().chain([(engine(), FeatureSet::LogMel, 82)]) {
        let streamed = finals(&analyse(&engine, whole(), speech))[0].anger.unwrap();
        let scored = engine.score_anger(set, &rows(set, speech), columns).unwrap();
        assert!((scored.angry / streamed.angry - 1.0).abs() < 1e-3, "{set:?}: {scored:?} and {streamed:?}");
    }
}

#[test]
fn caution_lowers_the_odds_of_short_turns_only() {
    let toy = || Toy { gain: 0.01, ..Toy::loudness() };
    let engines = [toy().engine(), toy().with("caution", "1.5").engine()];
    for (samples, lowered) in [(2400, 3.0), (8000, 0.75), (16_000, 0.0), (24_000, 0.0)] {
        let [plain, cautious] = engines.each_ref().map(|engine| {
            let anger = finals(&analyse(engine, whole(), &call()[6000..][..samples]))[0].anger.unwrap();
            ((anger.angry / anger.not_angry).ln(), anger.garbage)
        });
        assert!((plain.0 - cautious.0 - lowered).abs() < 1e-3, "{samples}: {plain:?} and {cautious:?}");
        assert_eq!(plain.1, cautious.1);
    }
}

#[test]
fn rows_of_another_set_or_width_are_refused() {
    let engine = engine();
    for (set, columns, value, cause) in [
        (FeatureSet::Compare, 130, 0.0, "takes 82 columns of logmel, not 130 columns of compare"),
        (FeatureSet::LogMel, 41, 0.0, "not 41 columns"),
        (FeatureSet::LogMel, 82, f32::NAN, "NaN"),
    ] {
        let refusal = engine.score_anger(set, &vec![value; 2 * columns], columns);
        assert!(matches!(&refusal, Err(Error::Argument(why)) if why.contains(cause)), "{refusal:?}");
    }
}

#[test]
fn wideband_rows_are_refused_by_a_narrowband_model() {
    let wide = rows_by(FeatureConfig::new(FeatureSet::LogMel, 16_000), &call()[..40_000]);
    let refusal = engine().score_anger(FeatureSet::LogMel, &wide, 82);
    assert!(matches!(&refusal, Err(Error::Argument(why)) if why.contains("analysis_rate_hz to 8000")), "{refusal:?}");
}

#[test]
fn prosody_rows_score_alike_at_either_hop() {
    let (engine, set) = (engine(), FeatureSet::Prosody);
    let [fine, coarse] = [5, 10].map(|hop_ms| {
        let rows = rows_by(FeatureConfig { hop_ms, ..FeatureConfig::new(set, 8000) }, &call()[6000..26_000]);
        engine.score_emphasis(set, &rows, 33).unwrap()
    });
    assert_eq!(fine.len(), 2 * coarse.len());
    let apart: f32 = fine.iter().step_by(2).zip(&coarse).map(|(a, b)| (a - b).abs()).sum();
    assert!(apart < 0.15 * coarse.iter().sum::<f32>(), "{apart} of {}", coarse.iter().sum::<f32>());
}

#[test]
fn only_doubtful_or_angry_utterances_get_the_second_opinion() {
    let second = Toy { columns: 1, column: 0, gain: 1.0, pivot: 2.0, ..Toy::loudness() };
    let second = second.with("step_rows", "").with("feature_set", "waveform").with("sample_rate", "16000");
    let judged = |second: &Toy, amplitude| {
        let options = EngineOptions { second_opinion: Some(saved(&second.bytes())), ..Toy::loudness().options() };
        let events = analyse(&Engine::new(options).unwrap(), whole(), &tones(8000, 2.0, amplitude, &[400.0]));
        let anger = finals(&events)[0].anger.unwrap();
        (anger.decided_by, anger.label, (anger.angry * 100.0).round())
    };
    assert_eq!(judged(&second, 0.001), (DecidedBy::First, Label::NotAngry, 0.0));
    // The mean sample is 0, so the second model's logit is -2, whose probability is 12%.
    assert_eq!(judged(&second, 0.04), (DecidedBy::Second, Label::NotAngry, 12.0));
    // The first model's logit is 1.73, and the mean of the two gives 47%.
    assert_eq!(
        judged(&second.with("thresholds", "angry=0.4,blend=0.5"), 0.04),
        (DecidedBy::Second, Label::Angry, 47.0)
    );
}

#[test]
fn an_alert_begins_during_the_shouting_and_ends_after_calm_speech() {
    let stream = Toy::loudness().engine();
    let stream = (stream.stream(<_>::default()).unwrap(), stream);
    let turns = [chatter(4.0, 0.01), chatter(6.0, 0.5), chatter(15.0, 0.01)];
    for turn in turns {
        stream.0.push(Samples::F32(&turn)).unwrap();
        stream.0.push_gap(5 * 8000).unwrap();
    }
    let events = finished(&stream.0);
    let alerts: Vec<_> =
        events.iter().filter_map(|e| if let Event::Alert(alert) = e { Some(alert) } else { None }).collect();
    assert_eq!(alerts.iter().map(|alert| alert.state).collect::<Vec<_>>(), [CallState::Angry, CallState::Calm]);
    assert!((9.0..=12.0).contains(&alerts[0].time_s) && (20.0..30.0).contains(&alerts[1].time_s), "{alerts:?}");
    let tally = stream.0.stats().unwrap().tally;
    assert_eq!(
        (tally.alerts, tally.state, tally.angry_s.round(), tally.speech_s.round()),
        (1, CallState::Calm, 6.0, 25.0)
    );
    assert!(tally.peak_anger.unwrap() > 0.9 && tally.last_anger.unwrap() < 0.1);
}
