//! `voxcue features`: writes feature rows, to one file or to a file for each recording.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use voxcue::Samples;
use voxcue::features::{Extractor, FeatureConfig, FeatureSet};
use voxcue::files::{AudioReader, FeatureFormat, FeatureWriter, RowOrigin, Transcript, Word};

use crate::inputs::{Input, InputOptions, Inputs, channels_taken, make_folder_for, means_folder};
use crate::pool::{self, Outbox};
use crate::stop::{self, Failure, Failures, Result, complain};

const SETS: [FeatureSet; 4] =
    [FeatureSet::LogMel, FeatureSet::Compare, FeatureSet::CompareFunctionals, FeatureSet::Prosody];

#[derive(Args)]
pub struct Options {
    /// The feature set
    #[arg(long, value_parser = PossibleValuesParser::new(SETS.map(FeatureSet::name)).try_map(|name| name.parse::<FeatureSet>()))]
    set: FeatureSet,
    /// A .npy, .csv, .arff or .htk file, or a folder for one file a recording and channel
    ///
    /// A .csv or .arff file also takes several recordings or channels; each row then begins with its file and channel.
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::AnyPath)]
    output: PathBuf,
    /// The format of the files in an output folder [default: npy]
    #[arg(long, value_parser = ["npy", "csv", "arff", "htk"])]
    format: Option<String>,
    /// Analyse at 8000 or 16000 Hz [default: 8000 for 8 kHz audio, 16000 for all other]
    #[arg(long, value_name = "HZ")]
    analysis_rate: Option<u32>,
    /// The prosody set's time between frames: 5 or 10 [default: 5]
    #[arg(long, value_name = "MS")]
    hop_ms: Option<u32>,
    /// The prosody set's MFCC columns: 12, or 36 with deltas [default: 12]
    #[arg(long, value_name = "N")]
    mfccs: Option<u32>,
    #[command(flatten)]
    input: InputOptions,
}

impl Options {
    fn config(&self, input_rate_hz: u32) -> FeatureConfig {
        let usual = FeatureConfig::new(self.set, input_rate_hz);
        FeatureConfig {
            rate_hz: self.analysis_rate.unwrap_or(usual.rate_hz),
            hop_ms: self.hop_ms.unwrap_or(usual.hop_ms),
            mfccs: self.mfccs.unwrap_or(usual.mfccs),
            ..usual
        }
    }
}

/// What a job tells the main thread.
enum Part {
    Rows(Vec<f32>, RowOrigin),
    Warning(String),
}

pub fn run(options: &Options) -> Result<Failures> {
    let usage = |error: voxcue::Error| Failure::Usage(error.to_string());
    options.config(8000).check().map_err(usage)?;
    let prosody = options.set == FeatureSet::Prosody;
    if !prosody && (options.input.words.is_some() || options.mfccs.is_some()) {
        return Err(Failure::Usage("only --set prosody takes --words and --mfccs".into()));
    }
    let inputs = Inputs::find(&options.input, prosody)?;
    let output = &options.output;

    if means_folder(output) {
        let extension = options.format.as_deref().unwrap_or("npy");
        let outputs = inputs.mirrored(output, extension)?;
        return each(options, &inputs, None, |input, extraction, outbox| {
            let path = &outputs[input.path.as_path()];
            make_folder_for(path)?;
            let mono = extraction.reader.info().channels == 1;
            let create = |side: &Side| {
                let path =
                    if mono { path.clone() } else { path.with_extension(format!("ch{}.{extension}", side.channel)) };
                if extension == "csv" && holds_words(&path) {
                    return Err(Failure::Error(format!("{} holds word timings; write elsewhere", path.display())));
                }
                Ok(side.writer(&path, &[])?)
            };
            let mut writers = extraction.sides.iter().map(create).collect::<Result<Vec<_>>>()?;
            let first = extraction.sides[0].channel;
            extraction.run(outbox, |rows, origin| Ok(writers[origin.channel - first].write(rows, origin)?))?;
            Ok(writers.into_iter().try_for_each(FeatureWriter::commit)?)
        });
    }

    let format = FeatureFormat::of(output).map_err(usage)?;
    if options
        .format
        .as_ref()
        .is_some_and(|named| !output.extension().is_some_and(|own| own.eq_ignore_ascii_case(named)))
    {
        return Err(Failure::Usage(format!("--format disagrees with the name {}", output.display())));
    }
    inputs.protect(output)?;
    let names_rows = matches!(format, FeatureFormat::Csv | FeatureFormat::Arff);
    if inputs.is_single() {
        return each(options, &inputs, None, |input, extraction, outbox| {
            let names = match extraction.sides.len() {
                1 => Vec::new(),
                _ if names_rows => vec![input.name().into_owned()],
                channels => {
                    let advice = "pick one with --channel, or write to a folder, .csv or .arff";
                    return Err(Failure::Error(format!("it has {channels} channels; {advice}")));
                }
            };
            let mut writer = extraction.sides[0].writer(output, &names)?;
            extraction.run(outbox, |rows, origin| Ok(writer.write(rows, origin)?))?;
            Ok(writer.commit()?)
        });
    }

    if !names_rows {
        return Err(Failure::Usage(format!(
            "{} holds one recording; for several, write to a folder, .csv or .arff",
            output.display()
        )));
    }
    let names: Vec<String> = inputs.all.iter().map(|input| input.name().into_owned()).collect();
    let mut writer = Side::new(options, 8000, 0, None)?.writer(output, &names)?;
    let failures = each(options, &inputs, Some(&mut writer), |_, extraction, outbox| {
        extraction.run(outbox, |rows, origin| outbox.send(Part::Rows(rows.to_vec(), origin)))
    })?;
    if failures.0 < inputs.all.len() {
        writer.commit()?;
    }
    Ok(failures)
}

/// `call.csv` is the name both of a recording's features and of the word file beside it.
fn holds_words(path: &Path) -> bool {
    Transcript::read(path, None).and_then(|transcript| transcript.words(None)).is_ok_and(|words| !words.is_empty())
}

/// Runs `work` on each recording. Rows that it sends go to `shared`, and are taken back if the recording then fails.
fn each(
    options: &Options,
    inputs: &Inputs<'_>,
    mut shared: Option<&mut FeatureWriter>,
    work: impl Fn(&Input, Extraction, &Outbox<Part>) -> Result<()> + Sync,
) -> Result<Failures> {
    let (mut failures, mut file) = (Failures::default(), 0);
    let work = |input: &Input, outbox: &Outbox<Part>| work(input, Extraction::open(options, inputs, input)?, outbox);
    pool::in_order(&inputs.all, options.input.threads, work, |input, parts, progress| {
        for part in parts {
            match (part, &mut shared) {
                (Ok(Part::Warning(warning)), _) => {
                    progress.suspend(|| complain(&format!("{}: {warning}", input.name())))
                }
                (Ok(Part::Rows(rows, origin)), Some(writer)) => writer.write(&rows, RowOrigin { file, ..origin })?,
                (Ok(Part::Rows(..)), None) => unreachable!("rows are sent only to a shared file"),
                (Err(failure), shared) => {
                    failures.note(failure.naming(&input.path), progress)?;
                    shared.iter_mut().try_for_each(|writer| writer.roll_back())?;
                }
            }
        }
        shared.iter_mut().for_each(|writer| writer.checkpoint());
        file += 1;
        Ok(())
    })?;
    Ok(failures)
}

/// One channel's extractor.
struct Side {
    channel: usize,
    extractor: Extractor,
    rows: usize,
}

impl Side {
    fn new(options: &Options, rate_hz: u32, channel: usize, words: Option<&[Word]>) -> Result<Self> {
        let mut extractor = Extractor::new(options.config(rate_hz), rate_hz)?;
        if let Some(words) = words {
            let mut times: Vec<_> = words.iter().filter_map(Word::time_s).collect();
            times.sort_by(|a, b| a.start.total_cmp(&b.start));
            extractor.add_words(&times)?;
        }
        Ok(Self { channel, extractor, rows: 0 })
    }

    fn writer(&self, path: &Path, names: &[String]) -> voxcue::Result<FeatureWriter> {
        FeatureWriter::create(path, self.extractor.columns(), self.extractor.hop_s(), names)
    }

    fn drain(&mut self, emit: &mut impl FnMut(&[f32], RowOrigin) -> Result<()>) -> Result<()> {
        let rows = self.extractor.available();
        if rows == 0 {
            return Ok(());
        }
        let origin = RowOrigin { file: 0, channel: self.channel, time_s: self.rows as f64 * self.extractor.hop_s() };
        self.rows += rows;
        emit(self.extractor.read(rows), origin)
    }
}

/// An open recording with its channels' extractors.
struct Extraction {
    reader: AudioReader,
    sides: Vec<Side>,
}

impl Extraction {
    fn open(options: &Options, inputs: &Inputs<'_>, input: &Input) -> Result<Self> {
        let reader = inputs.open(input)?;
        let (info, taken) = (*reader.info(), options.input.channel);
        let channels = channels_taken(taken, info.channels)?;
        let words = inputs.words(input, info.channels, taken)?;
        let sides = channels.map(|channel| Side::new(options, info.rate_hz, channel, words[channel].as_deref()));
        Ok(Self { reader, sides: sides.collect::<Result<_>>()? })
    }

    fn run(mut self, outbox: &Outbox<Part>, mut emit: impl FnMut(&[f32], RowOrigin) -> Result<()>) -> Result<()> {
        while let Some(block) = self.reader.read()? {
            stop::check()?;
            for side in &mut self.sides {
                side.extractor.push(Samples::F32(&block[side.channel]))?;
                side.drain(&mut emit)?;
            }
        }
        // Ctrl-C also ends the program that feeds a pipe, and that must not pass for the end of the recording.
        stop::check()?;
        for side in &mut self.sides {
            side.extractor.finish();
            side.drain(&mut emit)?;
        }
        self.reader.warning().map_or(Ok(()), |warning| outbox.send(Part::Warning(warning.into())))
    }
}
