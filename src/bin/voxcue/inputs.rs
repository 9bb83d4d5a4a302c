//! Turns the paths on the command line into recordings, and opens them with their words.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, ValueHint};
use voxcue::files::{self, AudioReader, Encoding, RawFormat, Transcript, Word};
use walkdir::WalkDir;

use crate::stop::{Failure, Result, StoppableStdin, complain};

/// Audio that cannot be read without more ado. In a folder it fails by name, where other files are passed over.
const OTHER_AUDIO: [&str; 14] =
    ["aac", "aif", "aiff", "amr", "au", "caf", "g729", "m4a", "pcm", "raw", "sph", "w64", "webm", "wma"];

/// The options that `analyze` and `features` share.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// Recordings, folders to search for recordings, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath, help_heading = None)]
    pub paths: Vec<PathBuf>,
    /// Take only this channel, counted from 0
    #[arg(long, value_name = "N")]
    pub channel: Option<usize>,
    /// The encoding of audio that has no header
    #[arg(long, value_name = "ENCODING", ignore_case = true,
          value_parser = PossibleValuesParser::new(Encoding::ALL.map(Encoding::name)).try_map(|name| name.parse::<Encoding>()))]
    raw: Option<Encoding>,
    /// Its sample rate [default: 8000, or 16000 for g722]
    #[arg(long, value_name = "HZ", requires = "raw", value_parser = clap::value_parser!(u32).range(8000..=192_000))]
    raw_rate: Option<u32>,
    /// Its number of interleaved channels [default: 1]
    #[arg(long, value_name = "N", requires = "raw",
          value_parser = clap::value_parser!(u16).range(1..=files::limits::CHANNELS as i64))]
    raw_channels: Option<u16>,
    /// Word timings: Vosk, Whisper or WhisperX JSON, CTM, TextGrid, Audacity labels or CSV
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub words: Option<PathBuf>,
    /// The channel of words whose file names none
    #[arg(long, value_name = "N")]
    words_channel: Option<usize>,
    /// The TextGrid tier that holds the words
    #[arg(long, value_name = "NAME")]
    words_tier: Option<String>,
    /// When to look for a word file beside a recording
    #[arg(long, value_name = "WHEN", default_value = "folders", conflicts_with = "words")]
    words_beside: Beside,
    /// How many recordings to work on at once [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Beside {
    /// For recordings found in a folder
    Folders,
    /// Also for recordings named on the command line
    Always,
    Never,
}

/// One recording.
pub struct Input {
    /// As given, or under the folder as given.
    pub path: PathBuf,
    /// Its path within that folder.
    within: Option<PathBuf>,
    /// Why the search could not go on here.
    obstacle: Option<String>,
}

impl Input {
    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub fn name(&self) -> std::borrow::Cow<'_, str> {
        self.path.to_string_lossy()
    }
}

/// All the recordings of a run, and the way to read them.
pub struct Inputs<'a> {
    pub all: Vec<Input>,
    options: &'a InputOptions,
    transcript: Option<Transcript>,
    with_words: bool,
}

impl<'a> Inputs<'a> {
    /// Searches the folders, in the order of names. Without `with_words`, no word file is read.
    pub fn find(options: &'a InputOptions, with_words: bool) -> Result<Self> {
        let mut all = Vec::new();
        for path in &options.paths {
            let given = Input { path: path.clone(), within: None, obstacle: None };
            if given.is_stdin() && all.iter().any(Input::is_stdin) {
                return Err(Failure::Usage("standard input (-) can be read only once".into()));
            }
            if given.is_stdin() || !path.is_dir() {
                all.push(given);
                continue;
            }
            let before = all.len();
            all.extend(search(path));
            if all.len() == before {
                all.push(Input { obstacle: Some("the folder holds no recordings".into()), ..given });
            }
        }
        let words = options.words.as_deref().filter(|_| with_words);
        let transcript = words.map(|path| Transcript::read(path, options.words_tier.as_deref())).transpose()?;
        if all.len() > 1 && transcript.as_ref().is_some_and(|transcript| transcript.words(None).is_ok()) {
            complain("--words holds one recording's words, which are used for all; see --words-beside");
        }
        Ok(Self { all, options, transcript, with_words })
    }

    /// Whether the command line named one recording, rather than several or a folder.
    pub fn is_single(&self) -> bool {
        matches!(&self.all[..], [input] if input.within.is_none())
    }

    pub fn open(&self, input: &Input) -> Result<AudioReader> {
        if let Some(obstacle) = &input.obstacle {
            return Err(Failure::Error(obstacle.clone()));
        }
        let raw = self.options.raw.map(RawFormat::new).map(|usual| RawFormat {
            rate_hz: self.options.raw_rate.unwrap_or(usual.rate_hz),
            channels: self.options.raw_channels.map_or(usual.channels, usize::from),
            ..usual
        });
        Ok(match input.is_stdin() {
            true => AudioReader::from_reader(StoppableStdin::new(), "-", raw)?,
            false => AudioReader::open(&input.path, raw)?,
        })
    }

    /// Each channel's words, or None for a channel that has no transcript. `taken` is the one channel that is wanted.
    pub fn words(&self, input: &Input, channels: usize, taken: Option<usize>) -> Result<Vec<Option<Vec<Word>>>> {
        let beside = match self.options.words_beside {
            Beside::Folders => input.within.is_some(),
            Beside::Always => !input.is_stdin(),
            Beside::Never => false,
        };
        let words = match &self.transcript {
            Some(transcript) => Some(transcript.words(Some(&input.path))?),
            None if beside && self.with_words => {
                files::find_words(&input.path, channels, self.options.words_tier.as_deref())?
            }
            None => None,
        };
        let Some(words) = words else { return Ok(vec![None; channels]) };
        let (chosen, empty) = (self.options.words_channel.or(taken), words.is_empty());
        let hint = if chosen.is_none() && words.iter().any(|word| word.channel.is_none()) {
            " with --words-channel"
        } else {
            ""
        };
        let dealt = files::words_by_channel(words, channels, chosen)
            .map_err(|cause| Failure::Error(format!("{cause}{hint}")))?;
        Ok(dealt.into_iter().map(|words| Some(words).filter(|words| empty || !words.is_empty())).collect())
    }

    /// Where each recording's own output goes: the inputs' tree again under `folder`, with `extension`.
    /// Recordings that differ only in their own extension keep it, as in `call.gsm.npy`.
    pub fn mirrored(&self, folder: &Path, extension: &str) -> Result<HashMap<&Path, PathBuf>> {
        let place = |input: &Input| match &input.within {
            Some(within) => folder.join(within),
            None if input.is_stdin() => folder.join("stdin"),
            None => folder.join(input.path.file_name().unwrap_or_default()),
        };
        let readable = || self.all.iter().filter(|input| input.obstacle.is_none());
        let mut namesakes = HashMap::new();
        readable().for_each(|input| *namesakes.entry(place(input).with_extension("")).or_insert(0) += 1);
        let (mut outputs, mut taken) = (HashMap::new(), HashSet::new());
        for input in readable() {
            let stem = place(input).with_extension("");
            let mut output = OsString::from(if namesakes[&stem] == 1 { stem } else { place(input) });
            output.push(format!(".{extension}"));
            if !taken.insert(output.clone()) {
                let clash = format!("two recordings would both be written to {}", output.display());
                return Err(Failure::Usage(clash + "; name the folder that holds both instead"));
            }
            outputs.insert(input.path.as_path(), output.into());
        }
        Ok(outputs)
    }

    pub fn protect(&self, output: &Path) -> Result<()> {
        refuse_to_replace(output, self.options.words.as_slice())
    }
}

/// Refuses an output that is a recording or one of `inputs`, as when a name was left out after an option.
pub fn refuse_to_replace(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok();
    let is_input = real(output).is_some_and(|output| inputs.iter().any(|input| real(input).as_ref() == Some(&output)));
    if is_input || files::is_audio(output) {
        let kind = if is_input { "an input" } else { "a recording" };
        return Err(Failure::Usage(format!("{} is the name of {kind}; give the output another", output.display())));
    }
    Ok(())
}

/// Hidden names are passed over: they are the bookkeeping of other programs, such as macOS's `._call.wav`.
fn search(folder: &Path) -> impl Iterator<Item = Input> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let visible =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.filter_map(move |entry| {
        let (path, obstacle) = match entry {
            Ok(entry) if entry.file_type().is_file() && is_recording(entry.path()) => (entry.into_path(), None),
            Ok(_) => return None,
            // A link back up the tree has no I/O error, and leads to nothing new.
            Err(error) => (error.path().unwrap_or(folder).to_owned(), Some(error.io_error()?.to_string())),
        };
        let within = path.strip_prefix(folder).ok().map(Path::to_owned);
        (is_recording(&path) || path.is_dir()).then_some(Input { path, within, obstacle })
    })
}

fn is_recording(path: &Path) -> bool {
    let is = |name: &&str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name));
    files::is_audio(path) || OTHER_AUDIO.iter().any(is)
}

/// The channels to work on: the one `taken`, or all.
pub fn channels_taken(taken: Option<usize>, channels: usize) -> Result<std::ops::Range<usize>> {
    match taken {
        None => Ok(0..channels),
        Some(channel) if channel < channels => Ok(channel..channel + 1),
        Some(channel) => Err(Failure::Error(format!("it has no channel {channel}: it has {channels}, counted from 0"))),
    }
}

/// Whether an output path means a folder: it is one, ends in a slash, or has no extension.
pub fn means_folder(path: &Path) -> bool {
    let slashed = path.to_string_lossy().ends_with(std::path::is_separator);
    path.is_dir() || slashed || (path.extension().is_none() && !path.exists())
}

/// Makes the folder that `output` goes into.
pub fn make_folder_for(output: &Path) -> Result<()> {
    let folder = output.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).map_err(|error| Failure::from(error).naming(folder))
}
