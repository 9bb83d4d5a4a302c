//! Emphasis with the host's word timings.

use std::ops::Range;

use voxcue::{Emphasis, Error, Event, Samples, Stream, StreamOptions};

use crate::audio::*;
use crate::*;

/// Evenly spaced words over the sample call's three utterances.
pub fn spoken() -> Vec<Range<f64>> {
    let words =
        |start_s: f64, count| (0..count).map(move |i| start_s + 0.3 * f64::from(i)..start_s + 0.3 * f64::from(i + 1));
    words(0.85, 7).chain(words(4.1, 4)).chain(words(6.5, 10)).collect()
}

fn word_stream(engine: &Engine) -> Stream {
    engine.stream(StreamOptions { words: true, ..<_>::default() }).unwrap()
}

fn records(events: &[Event]) -> Vec<Emphasis> {
    let found: Vec<_> =
        events.iter().filter_map(|e| if let Event::Emphasis(word) = e { Some(*word) } else { None }).collect();
    assert!(found.windows(2).all(|pair| pair[0].word_index.unwrap() + 1 == pair[1].word_index.unwrap()));
    found
}

fn scores(events: &[Event]) -> Vec<Option<f32>> {
    records(events).iter().map(|word| word.score).collect()
}

fn given_first(engine: &Engine, words: &[Range<f64>]) -> Vec<Event> {
    let stream = word_stream(engine);
    stream.add_words(words).unwrap();
    stream.push(Samples::F32(&call())).unwrap();
    finished(&stream)
}

#[test]
fn words_score_the_same_before_their_audio_and_long_after_it() {
    let engine = engine();
    let wanted = given_first(&engine, &spoken());
    assert_eq!(scores(&wanted).iter().flatten().count(), spoken().len());
    assert_eq!(utterances(&wanted), utterances(&analyse(&engine, <_>::default(), &call())));
    let stream = word_stream(&engine);
    stream.push(Samples::F32(&call())).unwrap();
    stream.push_gap(15 * 8000).unwrap();
    stream.push(Samples::F32(&hiss(3.0, -70.0))).unwrap();
    stream.add_words(&spoken()).unwrap();
    assert_eq!(records(&polled(&stream)), records(&wanted));
}

#[test]
fn a_word_older_than_the_history_is_unscored() {
    let engine = engine();
    let stream = engine.stream(StreamOptions { words: true, word_history_s: 5.0, ..<_>::default() }).unwrap();
    stream.push(Samples::F32(&call()[..84_000])).unwrap();
    stream.add_words(&spoken()).unwrap();
    let scored: Vec<bool> = scores(&finished(&stream)).iter().map(Option::is_some).collect();
    assert_eq!(scored, spoken().iter().map(|word| word.start >= 5.5).collect::<Vec<_>>());
}

#[test]
fn a_bad_word_is_unscored_and_costs_the_others_nothing() {
    let engine = engine();
    let wanted = scores(&given_first(&engine, &spoken()));
    let nan = f64::NAN;
    let bad = [
        (nan, nan),
        (5.0, nan),
        (-1.0, 0.2),
        (4.5, 4.5),
        (4.6, 4.2),
        (0.0, 0.1),
        (9999.0, 9999.3),
        (4.2, 9.0),
        (1.0, f64::INFINITY),
    ];
    for (start, end) in bad {
        let (mut words, mut wanted) = (spoken(), wanted.clone());
        words.insert(9, start..end);
        wanted.insert(9, None);
        assert_eq!(scores(&given_first(&engine, &words)), wanted, "{start} to {end}");
    }
    let past_the_end = [spoken(), vec![50.0..50.4, 1e300..1e300]].concat();
    assert_eq!(scores(&given_first(&engine, &past_the_end)), [wanted, vec![None; 2]].concat());
}

#[test]
fn words_given_one_by_one_are_scored_while_the_call_goes_on() {
    let (engine, call) = (engine(), call());
    let (stream, mut words) = (word_stream(&engine), spoken().into_iter().peekable());
    let mut events = Vec::new();
    for (packet, samples) in call.chunks(160).enumerate() {
        stream.push(Samples::F32(samples)).unwrap();
        if let Some(word) = words.next_if(|word| word.end + 0.5 < packet as f64 * 0.02) {
            stream.add_words(std::slice::from_ref(&word)).unwrap();
            events.extend(polled(&stream));
            assert_eq!(
                records(&events).last().map(|last| (last.start_s, last.score.is_some())),
                Some((word.start, true))
            );
        }
    }
    assert_eq!(records(&events).len(), spoken().len());
}

#[test]
fn words_of_an_ended_utterance_need_no_more_audio() {
    let engine = engine();
    let stream = word_stream(&engine);
    stream.push(Samples::F32(&call()[..22_500])).unwrap();
    stream.end_utterance().unwrap();
    stream.add_words(&spoken()[..7]).unwrap();
    assert_eq!(scores(&polled(&stream)).iter().flatten().count(), 7);
}

#[test]
fn a_stream_without_the_option_refuses_words() {
    let engine = engine();
    assert!(matches!(engine.stream(<_>::default()).unwrap().add_words(&spoken()), Err(Error::State(_))));
}

#[test]
fn words_in_lost_audio_are_unscored() {
    let (engine, call) = (engine(), call());
    let stream = word_stream(&engine);
    stream.push(Samples::F32(&call[..28_000])).and(stream.push_gap(20_000)).unwrap();
    stream.push(Samples::F32(&call[48_000..])).and(stream.add_words(&spoken())).unwrap();
    let scored: Vec<bool> = scores(&finished(&stream)).iter().map(Option::is_some).collect();
    assert_eq!(scored, [vec![true; 7], vec![false; 4], vec![true; 10]].concat());
}

#[test]
fn a_pause_inside_a_words_times_does_not_make_it_long() {
    let engine = engine();
    let first_word = |start_s| {
        let words = [vec![start_s..1.15], spoken()[1..7].to_vec()].concat();
        scores(&given_first(&engine, &words))[0].unwrap()
    };
    let (tight, loose) = (first_word(0.85), first_word(0.1));
    assert!((loose - tight).abs() < 0.1, "{tight} became {loose}");
}
