//! A scratch folder to run the command in, and the recordings that the tests put there.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;

use crate::audio::{chatter, hiss};
use crate::onnx::Toy;

/// The arguments that score anger with the loudness model, and nothing else.
pub const TOY: &str = "--anger-model .toy.onnx --no-emphasis";

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write(".toy.onnx", Toy::loudness().bytes());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Saves 8 kHz audio as 16-bit WAV.
    pub fn record(&self, name: &str, channels: &[&[f32]]) -> &Self {
        self.write(name, wav(8000, channels))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, hidden ones too, except the toy model.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != ".toy.onnx");
        names.sort();
        names
    }

    /// The command with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_voxcue"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Starts the command with all three of its streams piped.
    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// The records of an `analyze` that must succeed.
    #[track_caller]
    pub fn analyze(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("analyze --format jsonl {arguments}")).clean().records()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub fn clean(self) -> Self {
        assert!(self.status == Some(0) && self.err.is_empty(), "{self:?}");
        self
    }

    /// Checks the exit status, and that standard error holds each of `said`.
    #[track_caller]
    pub fn ended(self, status: i32, said: &[&str]) -> Self {
        assert!(self.status == Some(status) && said.iter().all(|text| self.err.contains(text)), "{self:?}");
        self
    }

    pub fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// One field of the records of one type, as a JSON array.
pub fn column(records: &[Value], kind: &str, field: &str) -> Value {
    records.iter().filter(|record| record["type"] == kind).map(|record| record[field].clone()).collect()
}

pub fn numbers(records: &[Value], kind: &str, field: &str) -> Vec<f64> {
    serde_json::from_value(column(records, kind, field)).unwrap()
}

#[track_caller]
pub fn assert_near(found: &[f64], wanted: &[f64], tolerance: f64) {
    let near = found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "{found:?} is not {wanted:?}");
}

pub fn pcm(channels: &[&[f32]]) -> Vec<u8> {
    let frames = (0..channels[0].len()).flat_map(|i| channels.iter().map(move |channel| channel[i]));
    frames.flat_map(|sample| ((sample * 32768.0).round() as i16).to_le_bytes()).collect()
}

pub fn wav(rate_hz: u32, channels: &[&[f32]]) -> Vec<u8> {
    with_header(1, 16, rate_hz, channels.len() as u32, &pcm(channels))
}

/// Float audio that can be read for `good`, and then holds a NaN.
pub fn damaged(good: &[f32]) -> Vec<u8> {
    let data: Vec<u8> = good.iter().chain(&[f32::NAN]).flat_map(|sample| sample.to_le_bytes()).collect();
    with_header(3, 32, 8000, 1, &data)
}

fn with_header(codec: u32, bits: u32, rate_hz: u32, channels: u32, data: &[u8]) -> Vec<u8> {
    let (size, frame) = (data.len() as u32, channels * bits / 8);
    let format = [16, codec | channels << 16, rate_hz, rate_hz * frame, frame | bits << 16].map(u32::to_le_bytes);
    [b"RIFF", &(size + 36).to_le_bytes()[..], b"WAVEfmt ", &format.concat(), b"data", &size.to_le_bytes(), data]
        .concat()
}

/// A second of line noise, and then for each letter two seconds and another of noise: `c` is calm to the toy model,
/// `A` is angry, and `.` is silent. So turn n begins at 1 + 3n seconds.
pub fn turns(script: &str) -> Vec<f32> {
    let level = |letter| match letter {
        'A' => 0.5,
        'c' => 0.02,
        _ => 0.0,
    };
    let mut samples = vec![0.0; 8000];
    samples.extend(script.chars().flat_map(|letter| chatter(2.0, level(letter)).into_iter().chain([0.0; 8000])));
    samples.iter().zip(hiss(samples.len() as f64 / 8000.0, -80.0)).map(|(sample, noise)| sample + noise).collect()
}

/// Word timings for the second utterance of the sample call.
pub const WORDS: &str = "word,start,end\nit,4.1,4.2\nis,4.2,4.35\nnot,4.35,4.6\nthat,4.6,5.0\naccount,5.0,5.45\n";
