//! Engines with workers: the same events as inline, visible overload, and ways to wait.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use voxcue::{DecidedBy, Engine, Error, Event, LogLevel, Overload, Samples, Stream, StreamOptions};

use crate::audio::*;
use crate::onnx::{Toy, saved};
use crate::*;

const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));

fn with_workers(workers: usize) -> Engine {
    Engine::new(EngineOptions { workers, ..<_>::default() }).unwrap()
}

fn patient() -> StreamOptions {
    StreamOptions { overload: Overload::Wait, ..<_>::default() }
}

#[test]
fn sixty_four_threads_get_the_events_of_a_serial_run() {
    let (serial, call) = (engine(), call());
    let clip = |thread: usize| &call[thread % 8 * 3001..][..48_000];
    let wanted: Vec<_> = (0..8).map(|thread| analyse(&serial, <_>::default(), clip(thread))).collect();
    for engine in [with_workers(3), with_workers(0)] {
        std::thread::scope(|scope| {
            for thread in 0..64 {
                let (engine, wanted, clip) = (&engine, &wanted, &clip);
                scope.spawn(move || {
                    let abandoned = engine.stream(patient()).unwrap();
                    abandoned.push(Samples::F32(&clip(thread)[..9000])).unwrap();
                    drop(abandoned);
                    let stream = engine.stream(patient()).unwrap();
                    clip(thread).chunks(160 + thread).for_each(|packet| stream.push(Samples::F32(packet)).unwrap());
                    assert_same(&finished(&stream), &wanted[thread % 8]);
                });
            }
        });
        let stats = engine.stats().unwrap();
        assert_eq!((stats.streams_open, stats.streams_total, stats.dropped_s), (0, 128, 0.0));
    }
}

/// An engine whose one worker is stuck in the logger until the sender is dropped.
fn stalled(options: EngineOptions) -> (Engine, mpsc::Sender<()>) {
    let ((release, released), (entered, has_entered)) = (mpsc::channel::<()>(), mpsc::channel());
    let released = Mutex::new(released);
    let log = move |level, message: &str| {
        if level == LogLevel::Warning && message.contains("stream 99 has lost audio") {
            entered.send(()).unwrap();
            released.lock().unwrap().recv().ok();
        }
    };
    let engine = Engine::new(EngineOptions { workers: 1, log: Some(Arc::new(log)), ..options }).unwrap();
    let blocker = engine.stream(StreamOptions { tag: 99, queue_ms: 100, ..<_>::default() }).unwrap();
    while blocker.push(Samples::I16(&[0; 800])).is_ok() {}
    has_entered.recv().unwrap();
    (engine, release)
}

#[test]
fn overload_is_reported_three_ways_and_shifts_no_time() {
    let (call, (engine, release)) = (call(), stalled(<_>::default()));
    let stream = engine.stream(StreamOptions { queue_ms: 990, idle_timeout_ms: 0, ..<_>::default() }).unwrap();
    let statuses: Vec<_> = call[..28_000].chunks(160).map(|packet| stream.push(Samples::F32(packet))).collect();
    assert_eq!(statuses, [vec![Ok(()); 50], vec![Err(Error::Overloaded); 125]].concat());
    drop(release);
    assert!(stream.drain(PATIENCE).unwrap());
    stream.push(Samples::F32(&call[28_000..])).unwrap();
    let events = finished(&stream);
    assert!(events.contains(&Event::Gap { start_s: 1.0, end_s: 3.5 }));
    assert_eq!(stream.stats().unwrap().tally.dropped_s, 2.5);
    let (found, wanted) = (finals(&events), finals(&analyse(&crate::engine(), <_>::default(), &call)));
    let (found, wanted) = (found.last().unwrap(), wanted.last().unwrap());
    assert!((found.start_s - wanted.start_s).abs() + (found.end_s - wanted.end_s).abs() < 0.021);
}

#[test]
fn streams_that_wait_together_share_batches_and_score_as_they_do_alone() {
    let (call, (engine, release)) = (call(), stalled(<_>::default()));
    let clips: Vec<_> = (0..12).map(|i| &call[i * 5003..][..20_000]).collect();
    let start = |clip: &&[f32]| {
        let stream = engine.stream(StreamOptions { idle_timeout_ms: 0, ..<_>::default() }).unwrap();
        stream.push(Samples::F32(clip)).unwrap();
        stream
    };
    let streams: Vec<Stream> = clips.iter().map(start).collect();
    drop(release);
    let alone = crate::engine();
    for (stream, clip) in streams.iter().zip(&clips) {
        assert_same(&finished(stream), &analyse(&alone, <_>::default(), clip));
    }
    let stats = engine.stats().unwrap();
    assert!(stats.batches < stats.inferences, "{stats:?}");
}

#[test]
fn when_the_workers_are_behind_the_first_models_answer_stands() {
    let second = saved(&Toy::loudness().with("step_rows", "").bytes());
    let (engine, release) = stalled(EngineOptions { second_opinion: Some(second), ..Toy::loudness().options() });
    let [live, recording] = [<_>::default(), patient()].map(|options| engine.stream(options).unwrap());
    for stream in [&live, &recording] {
        stream.push(Samples::F32(&chatter(1.0, 0.5))).unwrap();
        stream.end_utterance().unwrap();
    }
    std::thread::sleep(Duration::from_millis(300));
    drop(release);
    let decider = |stream| finals(&finished(stream))[0].anger.unwrap().decided_by;
    assert_eq!([decider(&live), decider(&recording)], [DecidedBy::First, DecidedBy::Second]);
}

#[test]
fn a_speaker_who_stops_sending_gets_a_final_score_and_wakes_the_host() {
    let engine = with_workers(1);
    let options = StreamOptions { tag: 7, early_scores: false, emphasis: false, idle_timeout_ms: 50, ..<_>::default() };
    let stream = engine.stream(options).unwrap();
    stream.push(Samples::F32(&call()[..15_840])).and(stream.push(Samples::F32(&call()[15_840..16_000]))).unwrap();
    let mut tags = [0; 4];
    assert_eq!((engine.wait(&mut tags, PATIENCE), tags[0]), (Ok(1), 7));
    assert_eq!(finals(&polled(&stream)).iter().map(|found| found.end_s).collect::<Vec<_>>(), [2.0]);
    assert_eq!(engine.wait(&mut tags, Some(Duration::ZERO)), Ok(0));
    engine.interrupt().unwrap();
    assert_eq!(engine.wait(&mut tags, None), Ok(0));
}

#[cfg(unix)]
#[test]
fn the_descriptor_is_readable_exactly_while_a_living_stream_has_events() {
    let engine = bare_engine(0);
    let mut entry = libc::pollfd { fd: engine.descriptor().unwrap(), events: libc::POLLIN, revents: 0 };
    // SAFETY: one valid entry.
    let mut readable = || unsafe { libc::poll(&mut entry, 1, 0) } == 1;
    let [a, b] = [(); 2].map(|()| engine.stream(<_>::default()).unwrap());
    assert!(!readable());
    a.finish().and(b.finish()).unwrap();
    polled(&a);
    assert!(readable());
    drop(b);
    assert!(!readable());
}

#[test]
fn a_queue_that_is_never_polled_drops_early_scores_then_the_oldest_events_and_counts_them() {
    let engine = Toy::loudness().engine();
    let turns = [chatter(2.5, 0.01), vec![0.0; 8000]].concat().repeat(6);
    let kept = |max_events, size| {
        let stream = engine.stream(StreamOptions { max_events, ..<_>::default() }).unwrap();
        turns.chunks(size).for_each(|packet| stream.push(Samples::F32(packet)).unwrap());
        (finished(&stream), stream.stats().unwrap().events_dropped)
    };
    let (mut all, none) = kept(100, 160);
    assert_eq!((all.len(), none), (19, 0));
    assert_eq!(kept(1, usize::MAX).1, 0, "one push loses none of its own events");
    all.retain(|event| !matches!(event, Event::Utterance(utterance) if !utterance.is_final));
    assert_eq!(kept(6, 160), (all.clone(), 12));
    assert_eq!(kept(2, 160), (all[4..].to_vec(), 16));
}

#[test]
fn a_stream_outlives_its_engine() {
    for workers in [0, 2] {
        let engine = bare_engine(workers);
        let stream = engine.stream(<_>::default()).unwrap();
        stream.push(Samples::F32(&call())).and(stream.drain(PATIENCE)).unwrap();
        drop(engine);
        assert!(matches!(stream.push(Samples::I16(&[0])), Err(Error::State(_))));
        assert_eq!(finals(&polled(&stream)).len(), 3);
    }
}

#[test]
fn a_host_that_pushes_long_blocks_has_not_fallen_silent_between_them() {
    let (engine, call) = (bare_engine(1), call());
    let stream = engine.stream(StreamOptions { idle_timeout_ms: 50, queue_ms: 60_000, ..<_>::default() }).unwrap();
    for block in call.chunks(35_000) {
        stream.push(Samples::F32(block)).unwrap();
        std::thread::sleep(Duration::from_millis(200));
    }
    assert_eq!(finished(&stream), analyse(&bare_engine(0), <_>::default(), &call));
}
