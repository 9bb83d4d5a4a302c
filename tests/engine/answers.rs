//! What the default models answer, and what must not change their answer.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use voxcue::dsp::g711::{alaw_to_i16, ulaw_to_i16};
use voxcue::{CallState, Error, Event, Label, Samples, StreamOptions};

use crate::audio::*;
use crate::*;

#[test]
fn the_sample_call_is_calm_then_stresses_a_word_then_shouts() {
    let events = analyse(&engine(), <_>::default(), &call());
    assert_eq!(labels(&events), [Label::NotAngry, Label::NotAngry, Label::Angry]);
    let (second, third) = (finals(&events)[1], finals(&events)[2]);
    let stressed =
        |event: &Event| matches!(event, Event::Emphasis(span) if (second.start_s..second.end_s).contains(&span.peak_s));
    assert!(events.iter().any(stressed));
    let alerts: Vec<_> =
        events.iter().filter_map(|e| if let Event::Alert(alert) = e { Some(alert) } else { None }).collect();
    assert!(matches!(alerts[..], [alert] if alert.state == CallState::Angry && alert.time_s > third.start_s));
}

#[test]
fn noise_and_telephone_tones_give_no_anger_and_no_emphasis() {
    let cadence =
        |hz: &[f64], on_s, off_s: f64| [tones(8000, on_s, 0.2, hz), vec![0.0; (off_s * 8000.0) as usize]].concat();
    let keys =
        [697.0, 770.0, 852.0, 941.0].map(|row| [1209.0, 1336.0, 1477.0].map(|to| cadence(&[row, to], 0.12, 0.08)));
    let mut sounds = vec![
        vec![0.0; 40_000],
        keys.concat().concat(),
        cadence(&[440.0, 480.0], 2.0, 4.0).repeat(2),
        cadence(&[425.0], 1.0, 4.0).repeat(2),
        cadence(&[480.0, 620.0], 0.5, 0.5).repeat(6),
        cadence(&[1100.0], 0.5, 3.0).repeat(2),
        cadence(&[2100.0], 3.0, 0.1),
    ];
    sounds.extend([-70.0, -50.0, -30.0, -10.0].map(|level_db| [vec![0.0; 8000], hiss(6.0, level_db)].concat()));
    let engine = engine();
    for (number, sound) in sounds.iter().enumerate() {
        for sound in [sound.clone(), added(sound, &hiss(1.0, -65.0), 1.0)] {
            let stream = engine.stream(<_>::default()).unwrap();
            stream.push(Samples::F32(&sound)).unwrap();
            finished(&stream);
            let tally = stream.stats().unwrap().tally;
            assert_eq!((tally.angry_s, tally.alerts, tally.emphases), (0.0, 0, 0), "sound {number}");
        }
    }
}

#[test]
fn gain_offset_and_rate_change_no_label() {
    let (engine, call) = (engine(), call());
    let wanted = labels(&analyse(&engine, <_>::default(), &call));
    for (gain, offset) in [(0.1, 0.0), (4.0, 0.0), (1.0, 0.2)] {
        let changed: Vec<f32> = call.iter().map(|sample| (sample * gain + offset).clamp(-1.0, 1.0)).collect();
        assert_eq!(labels(&analyse(&engine, <_>::default(), &changed)), wanted, "gain {gain}, offset {offset}");
    }
    for rate_hz in [11_025, 16_000, 44_100, 48_000, 192_000] {
        let events = analyse(&engine, StreamOptions { rate_hz, ..<_>::default() }, &resampled(&call, rate_hz));
        assert_eq!(labels(&events), wanted, "{rate_hz} Hz");
    }
}

#[test]
fn every_sample_format_gives_the_events_of_its_linear_values() {
    let engine = engine();
    let through = |samples| {
        let stream = engine.stream(<_>::default()).unwrap();
        stream.push(samples).unwrap();
        finished(&stream)
    };
    let (linear, floats) = (call_i16(), call());
    assert_eq!(through(Samples::I16(&linear)), through(Samples::F32(&floats)));
    let code = |expand: fn(u8) -> i16| {
        let nearest = |&sample: &i16| (0..=255).min_by_key(|&code| expand(code).abs_diff(sample)).unwrap();
        let codes: Vec<u8> = linear.iter().map(nearest).collect();
        (codes.iter().map(|&code| expand(code)).collect::<Vec<_>>(), codes)
    };
    let ((from_ulaw, ulaw), (from_alaw, alaw)) = (code(ulaw_to_i16), code(alaw_to_i16));
    assert_eq!(through(Samples::Ulaw(&ulaw)), through(Samples::I16(&from_ulaw)));
    assert_eq!(through(Samples::Alaw(&alaw)), through(Samples::I16(&from_alaw)));
    assert_eq!(labels(&through(Samples::Ulaw(&ulaw))), labels(&through(Samples::I16(&linear))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn chunking_changes_no_event(
        sizes in prop::collection::vec(prop_oneof![Just(0), Just(160), 1..5000_usize], 1..6),
        rate_hz in prop_oneof![Just(8000), Just(16_000), Just(44_100)],
        words in any::<bool>(),
        endpointing in any::<bool>(),
    ) {
        let (engine, call) = (engine(), resampled(&call(), rate_hz));
        let run = |sizes: &[usize]| {
            let stream = engine.stream(StreamOptions { rate_hz, words, endpointing, ..<_>::default() }).unwrap();
            if words {
                stream.add_words(&crate::words::spoken()).unwrap();
            }
            let (mut rest, mut sizes) = (&call[..], sizes.iter().chain(&[1]).cycle());
            while !rest.is_empty() {
                stream.push(Samples::F32(rest.split_off(..rest.len().min(*sizes.next().unwrap())).unwrap())).unwrap();
            }
            finished(&stream)
        };
        assert_same(&run(&sizes), &run(&[usize::MAX]));
    }
}

#[test]
fn floats_that_are_not_audio_are_refused_by_name_and_the_stream_goes_on() {
    let (engine, call) = (engine(), call());
    let stream = engine.stream(<_>::default()).unwrap();
    stream.push(Samples::F32(&call[..12_000])).unwrap();
    for (value, cause) in [(f32::NAN, "NaN"), (f32::INFINITY, "inf"), (-20_000.0, "32768")] {
        let refusal = stream.push(Samples::F32(&[0.0, value]));
        assert!(matches!(&refusal, Err(Error::Audio(message)) if message.contains(cause)), "{refusal:?}");
    }
    stream.push(Samples::F32(&call[12_000..])).unwrap();
    assert_same(&finished(&stream), &analyse(&engine, <_>::default(), &call));
}

#[test]
fn very_short_input_gives_finite_scores() {
    let (engine, call) = (engine(), call());
    for length in [0, 1, 2, 79, 80, 81, 199, 200, 201, 480, 800] {
        for (rate_hz, endpointing) in [(8000, true), (8000, false), (48_000, false)] {
            let options = StreamOptions { rate_hz, endpointing, ..<_>::default() };
            let events = analyse(&engine, options, &call[9000..9000 + length]);
            assert!(!format!("{events:?}").contains("NaN"));
            assert!(endpointing || finals(&events).len() == length.min(1));
            assert_eq!(events.last(), Some(&Event::End { time_s: length as f64 / f64::from(rate_hz) }));
        }
    }
}

#[test]
fn speech_from_the_first_sample_to_the_last_is_found_whole() {
    let found = finals(&analyse(&engine(), <_>::default(), &call()[8000..20_003]));
    assert_eq!(found.iter().map(|found| (found.start_s, found.end_s)).collect::<Vec<_>>(), [(0.0, 12_003.0 / 8000.0)]);
}

#[test]
fn early_scores_come_every_second_and_change_nothing_else() {
    let (engine, call) = (engine(), call());
    let mut events = analyse(&engine, <_>::default(), &call);
    let mut scored_to_s = 0.0_f64;
    for utterance in utterances(&events) {
        assert!(utterance.end_s - scored_to_s.max(utterance.start_s) < 1.0001);
        let anger = utterance.anger.unwrap();
        assert!((anger.angry + anger.not_angry + anger.garbage - 1.0).abs() < 1e-5);
        scored_to_s = utterance.end_s;
    }
    events.retain(|event| !matches!(event, Event::Utterance(utterance) if !utterance.is_final));
    assert_eq!(analyse(&engine, StreamOptions { early_scores: false, ..<_>::default() }, &call), events);
}

#[test]
fn a_detector_that_is_off_runs_no_model_and_the_other_answers_the_same() {
    let (engine, call) = (engine(), call());
    let run = |anger, emphasis| {
        let before = engine.stats().unwrap().inferences;
        let events = analyse(&engine, StreamOptions { anger, emphasis, ..<_>::default() }, &call);
        (events, engine.stats().unwrap().inferences - before)
    };
    let (both, anger, emphasis) = (run(true, true), run(true, false), run(false, true));
    assert_eq!((both.1, run(false, false).1), (anger.1 + emphasis.1, 0));
    assert_eq!(utterances(&both.0), utterances(&anger.0));
    let spans =
        |events: &[Event]| events.iter().filter(|e| matches!(e, Event::Emphasis(_))).copied().collect::<Vec<_>>();
    assert_eq!((spans(&both.0), spans(&anger.0)), (spans(&emphasis.0), vec![]));
}

#[test]
fn the_far_ends_echo_is_not_the_speaker() {
    let (engine, far) = (engine(), call());
    let delayed = [vec![0.0; 1600], far.clone()].concat();
    let heard = |echo_gain: f32, with_reference: bool| {
        let stream = engine.stream(<_>::default()).unwrap();
        for (far, near) in far.chunks(160).zip(added(&hiss(11.0, -70.0), &delayed, echo_gain).chunks(160)) {
            if with_reference {
                stream.push_reference(Samples::F32(far), 8000).unwrap();
            }
            stream.push(Samples::F32(near)).unwrap();
        }
        finals(&finished(&stream)).len()
    };
    // 25 dB down is an echo. As loud as the far end, it is someone talking over them.
    assert_eq!([heard(0.056, false), heard(0.056, true), heard(1.0, true)], [3, 0, 3]);
}

#[test]
fn echo_is_known_as_such_after_silence_suppression() {
    let (engine, far) = (bare_engine(0), tones(8000, 0.5, 0.5, &[500.0]));
    let heard = |with_reference: bool| {
        let stream = engine.stream(<_>::default()).unwrap();
        stream.push(Samples::F32(&hiss(1.0, -70.0))).unwrap();
        for packet in [vec![0.0; 20_000], far.clone()].concat().chunks(160).filter(|_| with_reference) {
            stream.push_reference(Samples::F32(packet), 8000).unwrap();
        }
        stream.push_gap(24_000).unwrap();
        stream.push(Samples::F32(&added(&hiss(0.4, -70.0), &far, 0.056))).unwrap();
        finals(&finished(&stream)).len()
    };
    assert_eq!([heard(false), heard(true)], [1, 0]);
}
