//! Seeded mutation of valid files. No mutant may cause a panic, take much memory, or give samples that are not audio.
//! A mutant with a new kind of outcome is mutated further, which leads the search into the parsers' corners.
//!
//! `VOXCUE_FUZZ_SECONDS` keeps each parser's search going for that long, and `VOXCUE_FUZZ_SEED` gives other mutants.

use std::collections::HashSet;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use voxcue::files::{AudioReader, LabelTable, TableKind, Transcript, words_by_channel};
use voxcue::{Error, Result, Samples};

use crate::memory::peak_bytes;
use crate::support::*;

/// Ogg's packets may be 16 MiB long, and FLAC's blocks as well.
const MOST_BYTES: usize = 64 << 20;

/// Pieces that mean something to one of the parsers, parted by spaces.
const TOKENS: &[u8] = b"\0 \0\0\0\0 \xff\xff\xff\xff \xff\xff\xff\x7f \xfe\xff \x01\0 \x11\0 \x02\0 \x31\0 \x55\0 data ds64 LIST \
    RIFX RF64 \" \"\" , ; \t \n \r \\ : ! = * ? - . { } [ ] 0 -1 1e308 1e999 99999999999999999999 1,234 1:2:3 NaN -Infinity \
    null \xc3\xa9 \xef\xbb\xbf \xe2\x80\x83 <ALT> <absent> ch31 \"words\": \"text\": \"channel\": \"timestamp\": rating1 duration";

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ z >> 31) % bound.max(1) as u64) as usize
    }

    fn mutant(&mut self, pool: &[Vec<u8>], tokens: &[&[u8]]) -> Vec<u8> {
        let mut bytes = pool[self.below(pool.len())].clone();
        for _ in 0..=self.below(4) {
            // Headers stand at the front.
            let reach = if self.below(2) == 0 { bytes.len().min(64) } else { bytes.len() };
            let (at, other) = (self.below(reach + 1), &pool[self.below(pool.len())]);
            let token = tokens[self.below(tokens.len())].to_vec();
            let (removed, inserted) = match self.below(12) {
                0..3 => (token.len(), token),
                3..5 => (0, token),
                5..7 => (1, vec![self.below(128) as u8]),
                7 => (1, vec![bytes.get(at).unwrap_or(&0) ^ 1 << self.below(8)]),
                8 => (1 + self.below(16), Vec::new()),
                9 => (bytes.len(), Vec::new()),
                _ => (self.below(8), other[self.below(other.len())..].iter().take(self.below(80)).copied().collect()),
            };
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        bytes
    }
}

fn fuzz(rounds: u64, mut pool: Vec<Vec<u8>>, read: impl Fn(&[u8]) -> Result<usize>) {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (mut random, mut outcomes) = (Random(setting("VOXCUE_FUZZ_SEED", 1)), HashSet::new());
    let tokens: Vec<&[u8]> = TOKENS.split(|&byte| byte == b' ').collect();
    pool.iter().for_each(|seed| assert!(read(seed).unwrap() > 0));
    let (end, mut tried) = (Instant::now() + Duration::from_secs(setting("VOXCUE_FUZZ_SECONDS", 0)), 0);
    while tried < rounds || Instant::now() < end {
        tried += 1;
        let mutant = random.mutant(&pool, &tokens);
        let outcome = match peak_bytes(|| catch_unwind(AssertUnwindSafe(|| read(&mutant)))) {
            (Ok(Ok(count)), ..MOST_BYTES) => format!("{}", count.min(16 + count.max(1).ilog2() as usize)),
            (Ok(Err(error)), ..MOST_BYTES) if !matches!(error, Error::Internal(_)) => {
                let message = error.to_string();
                assert!(!message.contains(['\n', '\x1b']), "{message:?}");
                // The message without the file's own text and numbers.
                let (before, after) = (message.split('"').next(), message.rsplit('"').next());
                before.into_iter().chain(after).flat_map(str::chars).filter(|c| matches!(c, 'g'..='z')).collect()
            }
            (result, bytes) => panic!("{:?} with {bytes} bytes for b\"{}\"", result.ok(), mutant.escape_ascii()),
        };
        if outcomes.insert(outcome) {
            pool.push(mutant);
        }
    }
    println!("{tried} mutants had {} kinds of outcome", outcomes.len());
    assert!(outcomes.len() >= 5, "the mutants hardly differ: {outcomes:?}");
}

fn frames(bytes: Vec<u8>) -> Result<usize> {
    let (mut reader, mut frames) = (AudioReader::from_reader(Cursor::new(bytes), "mutant", None)?, 0);
    while let Some(block) = reader.read()? {
        assert!(block.iter().all(|samples| samples.len() == block[0].len() && Samples::F32(samples).check().is_ok()));
        frames += block[0].len();
    }
    Ok(frames)
}

pub fn wav_seeds() -> Vec<Vec<u8>> {
    let data: Vec<u8> = (0..600_u32).map(|i| (i * i % 5) as u8).collect();
    let formats = [(1, 2, 4, 16), (1, 3, 9, 24), (3, 1, 4, 32), (3, 1, 8, 64), (7, 1, 1, 8), (0x28f, 1, 1, 4)];
    let blocks = [(0x11, 1, 36, 4), (0x11, 2, 72, 4), (2, 1, 32, 4), (2, 2, 64, 4), (0x31, 1, 65, 0)];
    let file = |(tag, channels, block, bits)| wav(&format(tag, channels, 8000, block, bits), &data);
    let mut seeds: Vec<Vec<u8>> = formats.into_iter().chain(blocks).map(file).collect();
    let sizes = chunk(b"ds64", &[676_u64, 600, 150].map(u64::to_le_bytes).concat());
    seeds.push(
        [b"RF64\xff\xff\xff\xffWAVE", &sizes[..], &with_sizes(file(formats[0]), 0, !0)[12..], b"LIST\0\0\0\0"].concat(),
    );
    seeds.push(with_sizes(file(blocks[0]), 36 + 50, 50));
    seeds.push(wav(&[&format(0xfffe, 1, 8000, 2, 16)[..], &[22, 0, 16, 0, 0, 0, 0, 0, 1], &[0; 15]].concat(), &data));
    seeds
}

fn fuzz_words(seeds: &[&str]) {
    let folder = Folder::new();
    fuzz(3000, seeds.iter().map(|seed| seed.as_bytes().to_vec()).collect(), |bytes| {
        let words = Transcript::read(&folder.put("mutant", bytes), None)?.words(Some("call.wav".as_ref()))?;
        assert!(words.iter().flat_map(|word| [word.start_s, word.end_s]).flatten().all(f64::is_finite));
        Ok(words_by_channel(words, 2, Some(0))?.concat().len())
    });
}

#[test]
fn wav_parser() {
    fuzz(10_000, wav_seeds(), |bytes| frames(bytes.to_vec()));
}

#[test]
fn json_parser() {
    fuzz_words(&[forms::VOSK, forms::WHISPER, forms::WHISPERX, forms::TRANSFORMERS]);
}

#[test]
fn ctm_parser() {
    fuzz_words(&[forms::CTM, "call A 0 1 one\nother B 0,5 1 two\n"]);
}

#[test]
fn textgrid_parser() {
    fuzz_words(&[forms::SHORT_GRID, forms::LONG_GRID, &crate::annotations::written()[0].1]);
}

#[test]
fn audacity_parser() {
    fuzz_words(&[forms::AUDACITY, &crate::annotations::written()[1].1]);
}

#[test]
fn word_csv_parser() {
    fuzz_words(&[forms::CSV, "Title\n\nfile;text;start_ms;dur;ch\ncall.wav;\"a;b\";500;0:01,5;left\nb.wav;c;;;1\n"]);
}

#[test]
fn table_parser() {
    let folder = Folder::new();
    folder.put("a.wav", "");
    let [(_, grid), (_, labels)] = crate::annotations::written();
    let seeds = [
        "path,label,speaker,split,channel,start,end\na.wav,angry,ann,train,1,0.5,2\na.wav,garbage,ann,test\n",
        "Title;;\n\nFile;Rating 1;Ratings\n\"a.wav\";2,5;1 2 3\n",
        "path\tword\tstart\tend\tlabel\trater1\na.wav\tno\t0\t1\t1\t0\n",
        &grid,
        &labels,
    ];
    fuzz(3000, seeds.map(|seed| seed.as_bytes().to_vec()).into(), |bytes| {
        let path = folder.put("a.txt", bytes);
        let words = LabelTable::read(&path, Some(TableKind::Words)).map_or(0, |table| table.rows.len());
        LabelTable::read(&path, None).map(|table| words + table.rows.len() + 4 * table.problems.len())
    });
}

/// Mends the checksums of Ogg pages (RFC 3533, section 6), or no mutant would get past them.
fn with_ogg_checksums(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut rest = &mut bytes[..];
    while let Some(lacing) =
        rest.get(26).filter(|_| rest.starts_with(b"OggS")).and_then(|&n| rest.get(27..27 + n as usize))
    {
        let length = 27 + lacing.iter().map(|&size| 1 + usize::from(size)).sum::<usize>();
        let Some((page, later)) = rest.split_at_mut_checked(length) else { break };
        page[22..26].fill(0);
        let step = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
        let sum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, step));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        rest = later;
    }
    bytes
}

#[test]
#[ignore = "needs $VOXCUE_FORMATS"]
fn a_vorbis_codebook_that_promises_gigabytes_is_called_damage() {
    let mut file = std::fs::read(crate::public_files::formats("made/speech.ogg")).unwrap();
    let codebook = 3 + file.windows(3).position(|mark| mark == b"BCV").unwrap();
    // 65536 vectors of 65535 values (Vorbis I, section 3.2.1).
    file[codebook..][..9].copy_from_slice(b"\xff\xff\0\0\x01\x1f\0\xc0\0");
    let (result, bytes) = peak_bytes(|| frames(with_ogg_checksums(file)));
    assert!(matches!(result, Err(Error::Format(_))) && bytes < MOST_BYTES, "{result:?} with {bytes} bytes");
}

#[test]
#[ignore = "needs $VOXCUE_FORMATS"]
fn compressed_audio() {
    let seed = |name| std::fs::read(crate::public_files::formats(&format!("made/speech.{name}"))).unwrap();
    fuzz(300, ["flac", "mp3", "ogg", "opus"].map(seed).into(), |bytes| frames(with_ogg_checksums(bytes.to_vec())));
}
