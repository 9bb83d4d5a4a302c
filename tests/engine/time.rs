//! Where utterances begin and end, and that times stay right over hours, gaps and changes of rate.

use voxcue::{Error, Event, Samples, Stream, StreamOptions};

use crate::audio::*;
use crate::*;

fn spans(events: &[Event]) -> Vec<(f64, f64)> {
    finals(events).iter().map(|utterance| (utterance.start_s, utterance.end_s)).collect()
}

/// One second of faint hiss, half a second of tone, and hiss again. The utterance is the tone and a pad of 0.1 s.
fn marker(rate_hz: u32) -> Vec<f32> {
    let tone = [vec![0.0; 8000], tones(8000, 0.5, 0.3, &[700.0]), vec![0.0; 8000]].concat();
    resampled(&added(&tone, &hiss(1.0, -60.0), 1.0), rate_hz)
}

#[track_caller]
fn assert_marker_follows(stream: &Stream, rate_hz: u32, time_s: f64) {
    stream.push(Samples::F32(&marker(rate_hz))).unwrap();
    let (start_s, end_s) = *spans(&polled(stream)).last().unwrap();
    assert!((start_s - time_s - 0.9).abs() < 0.0101 && (end_s - time_s - 1.6).abs() < 0.0101, "{start_s} to {end_s}");
}

#[test]
fn a_marker_after_three_hours_of_resampling_lands_within_a_hop() {
    let engine = bare_engine(0);
    let stream = engine.stream(StreamOptions { rate_hz: 11_025, ..<_>::default() }).unwrap();
    (0..3 * 3600).for_each(|_| stream.push(Samples::I16(&[0; 11_025])).unwrap());
    assert_marker_follows(&stream, 11_025, 3.0 * 3600.0);
}

#[test]
fn time_stays_right_past_two_to_the_32_samples() {
    let engine = engine();
    let stream = engine.stream(StreamOptions { rate_hz: 48_000, ..<_>::default() }).unwrap();
    assert_marker_follows(&stream, 48_000, 0.0);
    stream.push_gap((1 << 36) + 7).unwrap();
    assert_marker_follows(&stream, 48_000, 2.5 + ((1_u64 << 36) + 7) as f64 / 48_000.0);
    assert!(matches!(stream.push_gap(-160_i64 as u64), Err(Error::Argument(_))));
}

#[test]
fn thousands_of_rate_changes_gaps_and_odd_ends_do_not_shift_time() {
    let engine = engine();
    let (stream, mut time_s) = (engine.stream(<_>::default()).unwrap(), 0.0);
    for round in 0..3000 {
        let rate_hz = [44_100, 8000, 11_025, 16_000][round % 4];
        stream.set_rate(rate_hz).unwrap();
        stream.push(Samples::I16(&[0; 101])).unwrap();
        stream.push_gap(33).unwrap();
        if round % 700 == 0 {
            stream.end_utterance().unwrap();
        }
        time_s += 134.0 / f64::from(rate_hz);
    }
    assert_marker_follows(&stream, 16_000, time_s);
    assert!((stream.stats().unwrap().tally.duration_s - time_s - 2.5).abs() < 1e-6);
}

#[test]
fn an_utterance_goes_on_through_a_change_of_rate_and_a_lost_packet() {
    let (engine, call) = (engine(), call());
    let stream = engine.stream(<_>::default()).unwrap();
    stream.push(Samples::F32(&call[..12_000])).unwrap();
    stream.push_gap(160).unwrap();
    stream.set_rate(16_000).unwrap();
    stream.push(Samples::F32(&resampled(&call[12_160..], 16_000))).unwrap();
    let (found, wanted) = (finished(&stream), analyse(&engine, <_>::default(), &call));
    assert_eq!(labels(&found), labels(&wanted));
    assert!(spans(&found).iter().zip(spans(&wanted)).all(|(a, b)| (a.0 - b.0).abs() + (a.1 - b.1).abs() < 0.05));
}

#[test]
fn a_gap_ends_the_open_utterance_however_it_is_divided() {
    let (engine, call) = (engine(), call());
    let with_gaps = |gaps: &[u64]| {
        let stream = engine.stream(<_>::default()).unwrap();
        stream.push(Samples::F32(&call[..16_000])).unwrap();
        gaps.iter().for_each(|&gap| stream.push_gap(gap).unwrap());
        let before = polled(&stream);
        assert_eq!(finals(&before).len(), 1);
        stream.push(Samples::F32(&call[16_000..])).unwrap();
        [before, finished(&stream)].concat()
    };
    assert_same(&with_gaps(&[160; 100]), &with_gaps(&[16_000]));
}

#[test]
fn a_turn_with_no_pause_is_scored_in_adjoining_pieces_of_at_most_ten_seconds() {
    let engine = engine();
    for endpointing in [true, false] {
        let pieces = spans(&analyse(&engine, StreamOptions { endpointing, ..<_>::default() }, &chatter(35.0, 0.2)));
        assert_eq!((pieces.len(), pieces[0].0, pieces[3].1), (4, 0.0, 35.0));
        assert!(pieces.iter().all(|piece| piece.1 - piece.0 <= 10.0001));
        assert!(pieces.windows(2).all(|pair| pair[0].1 == pair[1].0));
    }
}

#[test]
fn a_hosts_own_utterances_keep_their_bounds_and_score_as_they_do_alone() {
    let (engine, call) = (engine(), call());
    let options = StreamOptions { endpointing: false, ..<_>::default() };
    let stream = engine.stream(options.clone()).unwrap();
    for clip in [0..30_011, 30_011..30_012, 30_012..call.len()] {
        stream.push(Samples::F32(&call[clip.clone()])).unwrap();
        stream.end_utterance().unwrap();
        stream.end_utterance().unwrap();
        let [found] = finals(&polled(&stream))[..] else { panic!("not one utterance") };
        assert!(
            (found.start_s * 8000.0 - clip.start as f64).abs() + (found.end_s * 8000.0 - clip.end as f64).abs() < 1e-6
        );
        assert_eq!(found.anger, finals(&analyse(&engine, options.clone(), &call[clip]))[0].anger);
    }
}

#[test]
fn mains_hum_as_loud_as_the_voice_hides_no_utterance() {
    let (engine, call) = (bare_engine(0), call());
    let clean = spans(&analyse(&engine, <_>::default(), &call));
    for hz in [50.0, 60.0] {
        let found = spans(&analyse(&engine, <_>::default(), &added(&call, &tones(8000, 1.0, 0.03, &[hz]), 1.0)));
        assert_eq!(found.len(), clean.len());
        assert!(
            found.iter().zip(&clean).all(|(found, clean)| found.1 - found.0 > 0.6 * (clean.1 - clean.0)),
            "{found:?}"
        );
    }
}
