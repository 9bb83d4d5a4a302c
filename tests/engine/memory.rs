//! A stream's memory does not grow with its length. Inline work allocates on the test's own thread, which is counted.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use voxcue::{Samples, StreamOptions};

use crate::audio::*;
use crate::onnx::Toy;
use crate::*;

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes every request on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The most bytes that a stream holds between packets in each of `rounds` passes over `audio`.
fn peaks(engine: &Engine, options: StreamOptions, audio: &[f32], rounds: usize, poll: bool) -> Vec<isize> {
    let mut peaks = Vec::with_capacity(rounds);
    let before = LIVE_BYTES.get();
    let stream = engine.stream(options).unwrap();
    let push = |packet| {
        stream.push(Samples::F32(packet)).unwrap();
        while poll && stream.poll().unwrap().is_some() {}
        LIVE_BYTES.get() - before
    };
    peaks.extend((0..rounds).map(|_| audio.chunks(160).map(push).max().unwrap()));
    peaks
}

#[track_caller]
fn assert_flat(peaks: &[isize], settled_after: usize) {
    let (early, late) = peaks.split_at(settled_after);
    let (early, late) = (early.iter().max().unwrap(), late.iter().max().unwrap());
    assert!(*late <= early + early / 20, "{early} bytes grew to {late}");
}

#[test]
fn two_hours_with_no_pause_take_the_memory_of_a_minute_and_under_512_kb() {
    let peaks = peaks(&engine(), <_>::default(), &chatter(60.0, 0.2), 120, true);
    assert_flat(&peaks, 1);
    assert!(peaks[0] < 512_000, "{} bytes", peaks[0]);
}

#[test]
fn the_history_for_words_is_bounded() {
    assert_flat(&peaks(&engine(), StreamOptions { words: true, ..<_>::default() }, &call(), 60, true), 6);
}

#[test]
#[ignore = "takes a day of audio"]
fn a_day_that_is_never_polled_takes_flat_memory() {
    let (call, engine) = (call(), Toy::loudness().engine());
    let rounds = 24 * 3600 * 8000 / call.len();
    assert_flat(&peaks(&engine, <_>::default(), &call, rounds, false), rounds / 24);
}

#[test]
fn frames_are_made_with_no_allocation() {
    let (engine, audio) = (Toy::loudness().engine(), chatter(30.0, 0.2));
    let stream = engine.stream(<_>::default()).unwrap();
    let allocates = |packet| {
        let before = ALLOCATIONS.get();
        stream.push(Samples::F32(packet)).unwrap();
        ALLOCATIONS.get() > before
    };
    // Only the pushes that run the model do, which is one a second.
    assert!(audio.chunks(160).map(allocates).skip(750).filter(|&did| did).count() <= 20);
}
