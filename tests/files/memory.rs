//! Counts what each thread allocates, and shows that long recordings take no more than short ones.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{Cursor, Read};

use voxcue::files::{AudioReader, FeatureWriter, RowOrigin};

use crate::support::*;

struct Counting;

thread_local! {
    /// The bytes held now, and the most so far.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

fn count(change: isize) {
    let (now, most) = HELD.get();
    HELD.set((now + change, most.max(now + change)));
}

// SAFETY: the system's allocator does the work, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The result of `work`, and the most bytes that it held at once.
pub fn peak_bytes<T>(work: impl FnOnce() -> T) -> (T, usize) {
    HELD.set((0, 0));
    let result = work();
    (result, HELD.get().1 as usize)
}

fn frames_of_piped(header: Vec<u8>, data_bytes: u64) -> u64 {
    let pipe = Cursor::new(header).chain(std::io::repeat(1).take(data_bytes));
    let mut reader = AudioReader::from_reader(pipe, "pipe", None).unwrap();
    std::iter::from_fn(|| reader.read().unwrap().map(|block| block[0].len() as u64)).sum()
}

#[test]
fn ten_hours_take_the_memory_of_one_minute() {
    let read = |seconds: u64| peak_bytes(|| frames_of_piped(with_sizes(pcm16(&[]), !0, !0), seconds * 16_000));
    let ((minute, short_bytes), (hours, long_bytes)) = (read(60), read(36_000));
    assert_eq!((minute, hours), (60 * 8000, 36_000 * 8000));
    assert_eq!(long_bytes, short_bytes);
    assert!(long_bytes < 256 << 10, "{long_bytes}");
}

#[test]
fn a_pipe_is_read_past_the_size_that_sox_makes_up() {
    let header = with_sizes(wav(&format(1, 1, 8000, 4, 32), &[]), 0x7fff_f024, 0x7fff_f000);
    assert_eq!(frames_of_piped(header, 0x8000_1000), 0x2000_0400);
}

#[test]
fn a_header_that_promises_gigabytes_allocates_nothing() {
    let (audio, bytes) = peak_bytes(|| decode(&with_sizes(pcm16(&[7; 10]), 0xf000_0024, 0xf000_0000), None));
    assert_eq!(audio.unwrap().channels[0].len(), 10);
    assert!(bytes < 256 << 10, "{bytes}");

    let grid = forms::SHORT_GRID.replace("\n3\n-0", "\n4000000000\n-0");
    let (result, bytes) = peak_bytes(|| words(grid));
    assert_refused(result, "the TextGrid is cut");
    assert!(bytes < 256 << 10, "{bytes}");
}

#[test]
fn feature_writers_hold_no_rows() {
    let (folder, columns) = (Folder::new(), ["a".to_string(), "b".to_string()]);
    let rows = vec![0.123_456_7; 400_000];
    for name in ["f.npy", "f.csv", "f.arff", "f.htk"] {
        let ((), bytes) = peak_bytes(|| {
            let mut writer = FeatureWriter::create(&folder.path(name), &columns, 0.01, &[]).unwrap();
            writer.write(&rows, RowOrigin::default()).unwrap();
            writer.commit().unwrap();
        });
        assert!(folder.path(name).metadata().unwrap().len() > 1_600_000);
        assert!(bytes < 400 << 10, "{name}: {bytes}");
    }
}
