//! Input at a stated limit is read, and input past it is refused.

use voxcue::files::{Transcript, limits};
use voxcue::{Error, Result};

use crate::memory::peak_bytes;
use crate::support::*;

#[track_caller]
fn assert_limit<T>(limit: usize, things: &str, read: impl Fn(usize) -> Result<T>) {
    assert_eq!(read(limit).err(), None);
    let refusal = read(limit + 1).err();
    assert!(matches!(&refusal, Some(Error::Limit(message)) if message.contains(things)), "{refusal:?}");
}

#[test]
fn channels_and_rates() {
    let read = |channels, rate_hz| decode(&wav(&format(7, channels as u16, rate_hz as u32, 1, 8), &[0; 64]), None);
    assert_limit(limits::CHANNELS, "32 channels", |channels| read(channels, 8000));
    assert_limit(192_000, "192001 Hz", |rate_hz| read(1, rate_hz));
    assert_refused(read(1, 7999), "from 8000");
}

#[test]
fn nesting_columns_and_lines() {
    assert_limit(limits::NESTING, "nesting", |depth| words("[".repeat(depth) + &"]".repeat(depth)));
    assert_limit(limits::COLUMNS, "columns", |count| words(format!("word,start,end{}", ",x".repeat(count - 3))));
    assert_limit(limits::LINE_BYTES, "one line", |bytes| words(format!("word,start,end\n{}", "x".repeat(bytes))));
    assert_refused(words(forms::SHORT_GRID.replace(">\n2", ">\n257")), "256 tiers");
}

#[test]
fn words_in_a_file() {
    assert_limit(limits::WORDS, "1000000 words", |count| words(r#"{"word":""}"#.repeat(count)));
    assert_refused(words("c 1 0 1 a\n".repeat(limits::WORDS + 1)), "1000000 words");
    assert_refused(words("word,start,end\n".to_string() + &"a\n".repeat(limits::WORDS + 1)), "1000000 rows");
}

#[test]
fn a_huge_text_file_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge")).unwrap().set_len(limits::TEXT_BYTES as u64 + 1).unwrap();
    let (result, bytes) = peak_bytes(|| Transcript::read(&folder.path("huge"), None));
    assert_refused(result, "more than 134217728 bytes");
    assert!(bytes < 4096, "{bytes}");
}
