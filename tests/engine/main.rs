//! Engines and streams through the Rust API, on real ONNX Runtime.

mod answers;
mod audio;
mod memory;
mod models;
mod onnx;
mod time;
mod words;
mod workers;

use voxcue::{Engine, EngineOptions, Event, Label, ModelSource, Samples, Stream, StreamOptions, Utterance};

fn engine() -> Engine {
    Engine::new(EngineOptions::default()).unwrap()
}

/// An engine that only finds utterances.
fn bare_engine(workers: usize) -> Engine {
    Engine::new(EngineOptions { workers, anger: ModelSource::Off, emphasis: ModelSource::Off, ..<_>::default() })
        .unwrap()
}

fn polled(stream: &Stream) -> Vec<Event> {
    std::iter::from_fn(|| stream.poll().unwrap()).collect()
}

fn finished(stream: &Stream) -> Vec<Event> {
    stream.finish().unwrap();
    assert!(stream.drain(None).unwrap());
    polled(stream)
}

fn analyse(engine: &Engine, options: StreamOptions, samples: &[f32]) -> Vec<Event> {
    let stream = engine.stream(options).unwrap();
    stream.push(Samples::F32(samples)).unwrap();
    finished(&stream)
}

fn utterances(events: &[Event]) -> Vec<Utterance> {
    events.iter().filter_map(|event| if let Event::Utterance(found) = event { Some(*found) } else { None }).collect()
}

fn finals(events: &[Event]) -> Vec<Utterance> {
    utterances(events).into_iter().filter(|utterance| utterance.is_final).collect()
}

fn labels(events: &[Event]) -> Vec<Label> {
    finals(events).iter().map(|utterance| utterance.anger.unwrap().label).collect()
}

/// The same events, with every number within 1e-4.
#[track_caller]
fn assert_same(found: &[Event], wanted: &[Event]) {
    let tokens = |events| format!("{events:?}").split([' ', ',', '(', ')']).map(String::from).collect::<Vec<_>>();
    let (a, b) = (tokens(found), tokens(wanted));
    let near = |(a, b): (&String, &String)| {
        a == b || a.parse::<f64>().ok().zip(b.parse::<f64>().ok()).is_some_and(|(a, b)| (a - b).abs() <= 1e-4)
    };
    assert!(a.len() == b.len() && a.iter().zip(&b).all(near), "{found:#?}\nis not\n{wanted:#?}");
}
