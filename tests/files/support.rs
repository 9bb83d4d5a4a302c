//! Makes small files, and reads them whole.

use std::io::Cursor;
use std::path::PathBuf;

use voxcue::Result;
use voxcue::files::{AudioReader, RawFormat, Transcript, Word};

/// A folder that is removed with its files.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }
}

pub fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

/// The body of a fmt chunk.
pub fn format(tag: u16, channels: u16, rate_hz: u32, block_bytes: u16, bits: u16) -> Vec<u8> {
    let [tag, channels, block, bits] = [tag, channels, block_bytes, bits].map(u16::to_le_bytes);
    [
        &tag[..],
        &channels,
        &rate_hz.to_le_bytes(),
        &rate_hz.wrapping_mul(block_bytes.into()).to_le_bytes(),
        &block,
        &bits,
    ]
    .concat()
}

/// With a fmt body of 16 bytes, the RIFF size is at byte 4 and the data size at byte 40.
pub fn wav(format: &[u8], data: &[u8]) -> Vec<u8> {
    chunk(b"RIFF", &[&b"WAVE"[..], &chunk(b"fmt ", format), &chunk(b"data", data)].concat())
}

pub fn pcm16(samples: &[i16]) -> Vec<u8> {
    wav(&format(1, 1, 8000, 2, 16), &samples.iter().flat_map(|sample| sample.to_le_bytes()).collect::<Vec<_>>())
}

pub fn with_sizes(mut wav: Vec<u8>, riff: u32, data: u32) -> Vec<u8> {
    wav[4..8].copy_from_slice(&riff.to_le_bytes());
    wav[40..44].copy_from_slice(&data.to_le_bytes());
    wav
}

#[derive(Debug, PartialEq)]
pub struct Audio {
    pub rate_hz: u32,
    pub channels: Vec<Vec<f32>>,
    pub warning: Option<String>,
}

pub fn drain(mut reader: AudioReader) -> Result<Audio> {
    let mut channels = vec![Vec::new(); reader.info().channels];
    while let Some(block) = reader.read()? {
        channels.iter_mut().zip(block).for_each(|(all, block)| all.extend(block));
    }
    Ok(Audio { rate_hz: reader.info().rate_hz, channels, warning: reader.warning().map(String::from) })
}

pub fn decode(bytes: &[u8], raw: Option<RawFormat>) -> Result<Audio> {
    drain(AudioReader::from_reader(Cursor::new(bytes.to_vec()), "test", raw)?)
}

pub fn words(content: impl AsRef<[u8]>) -> Result<Vec<Word>> {
    Transcript::read(&Folder::new().put("words", content), None)?.words(None)
}

pub fn word(text: &str, start_s: f64, end_s: f64) -> Word {
    Word { text: text.into(), start_s: Some(start_s), end_s: Some(end_s), ..Word::default() }
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(bytes).collect()
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().unwrap_or_else(|| panic!("accepted, but should say {cause:?}")).to_string();
    assert!(message.contains(cause), "{message:?} should say {cause:?}");
}

/// The same two words in each form: "never" from 0.5 to 1.25 s, and "agaín" from there to 2 s.
pub mod forms {
    pub const VOSK: &str = r#"{"result": [{"conf": 1.0, "end": 1.25, "start": 0.5, "word": "never"}], "text": "never"}
{"partial": "aga", "partial_result": [{"conf": 1.0, "end": 1.5, "start": 1.25, "word": "aga"}]}
{"text": ""}
{"alternatives": [{"confidence": 9, "result": [{"end": 2, "start": 1.25, "word": "agaín"}], "text": "agaín"},
                  {"confidence": 1, "result": [{"end": 2, "start": 1.25, "word": "a gain"}], "text": "a gain"}]}"#;
    pub const WHISPER: &str = r#"{"text": " never agaín", "segments": [{"id": 0, "seek": 0, "start": 0.5, "end": 2.0,
"text": " never agaín", "tokens": [50364, 1128], "avg_logprob": -Infinity, "no_speech_prob": NaN, "words": [
{"word": " never", "start": 0.5, "end": 1.25, "probability": 0.9},
{"word": " aga\u00edn", "start": 1.25, "end": 2.0, "probability": 0.8}]}], "language": "en"}"#;
    pub const WHISPERX: &str = r#"{"segments": [{"start": 0.5, "end": 2, "text": "never agaín", "words": [
{"word": "never", "start": 0.5, "end": 1.25, "score": 0.9}, {"word": "agaín", "start": 1.25, "end": 2, "score": 0.8}]}],
"word_segments": [{"word": "never", "start": 0.5, "end": 1.25}, {"word": "agaín", "start": 1.25, "end": 2}]}"#;
    pub const TRANSFORMERS: &str = r#"{"text": " never agaín", "chunks": [
{"text": " never", "timestamp": [0.5, 1.25]}, {"text": " agaín", "timestamp": [1.25, 2.0]}]}"#;
    pub const CTM: &str = ";; a comment\ncall 1 0.50 0.75 never 0.9\ncall 1 * * <ALT_BEGIN>\ncall 1 1.25 0.75 agaín\n\
call 1 * * <ALT>\ncall 1 1.25 0.75 gain\ncall 1 * * <ALT_END>\n";
    pub const CSV: &str = "word,start,end\nnever,0.5,1.25\nagaín,1.25,2\n";
    pub const AUDACITY: &str = "0.500000\t1.250000\tnever\n\\\t100.0\t900.0\n1.250000\t2.000000\tagaín\n";
    pub const SHORT_GRID: &str = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n2\n<exists>\n2\n\
\"TextTier\"\n\"peaks\"\n0\n2\n1\n0.7\n\"a \"\"H*\"\"\"\n\
\"IntervalTier\"\n\"Words\"\n0\n2\n3\n-0\n0.5\n\"\"\n0.5\n1.25\n\"never\"\n1.25\n2\n\"agaín\"\n";
    pub const LONG_GRID: &str = r#"File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 2
tiers? <exists>
size = 1
item []:
    item [1]:
        class = "IntervalTier"
        name = "Ann - words"
        xmin = 0
        xmax = 2
        intervals: size = 2 ! not 3
        intervals [1]:
            xmin = 0.5
            xmax = 1.25
            text = "never"
        intervals [2]:
            xmin = 1.25
            xmax = 2
            text = "agaín"
"#;
    pub const ALL: [&str; 9] = [VOSK, WHISPER, WHISPERX, TRANSFORMERS, CTM, CSV, AUDACITY, SHORT_GRID, LONG_GRID];
}
