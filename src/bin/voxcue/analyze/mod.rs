//! `voxcue analyze`: its options, and the loop that takes each recording's results to the outputs.

mod labels;
mod lines;
mod recording;
mod table;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use indicatif::ProgressBar;

use self::labels::{LabelFiles, LabelOptions};
use self::recording::{Analysis, Part};
use crate::inputs::{Input, InputOptions, Inputs};
use crate::models::{ModelOptions, Models};
use crate::pool;
use crate::record::{Finding, Record};
use crate::report::{Report, SoundBudget};
use crate::stop::{Failure, Failures, Result, complain};

#[derive(Args)]
pub struct Options {
    /// How to print the results
    #[arg(long, default_value = "table")]
    format: Format,
    /// Print only each channel's summary
    #[arg(long)]
    summary: bool,
    /// How many of the angriest calls the table ranks, when there are several recordings
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Also write a page that shows and plays the calls
    #[arg(long, value_name = "OUT.html", value_hint = ValueHint::FilePath)]
    report: Option<PathBuf>,
    /// Put the audio into the report, rather than links to the recordings
    #[arg(long, requires = "report")]
    embed_audio: bool,
    #[command(flatten)]
    labels: LabelOptions,
    #[command(flatten)]
    input: InputOptions,
    /// Take only the customer's channel of a call, and use the other to ignore the agent's echo
    #[arg(long, value_name = "0|1", conflicts_with = "channel", value_parser = clap::value_parser!(u8).range(0..=1))]
    customer: Option<u8>,
    #[command(flatten)]
    models: ModelOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For people
    Table,
    /// One JSON record a line
    Jsonl,
    /// One record a row
    Csv,
}

/// A format on standard output. It appends text to `out`.
trait Printer {
    /// A recording of `channels` channels has been opened.
    fn begin(&mut self, input: &Input, channels: usize, out: &mut String);

    fn print(&mut self, records: &[Record], out: &mut String);

    /// After the last recording.
    fn finish(&mut self, _failed: usize, _out: &mut String) {}
}

pub fn run(options: &Options) -> Result<Failures> {
    if options.models.no_emphasis && options.input.words.is_some() {
        complain("--words has no effect with --no-emphasis");
    }
    let inputs = Inputs::find(&options.input, !options.models.no_emphasis)?;
    let labels = LabelFiles::plan(&options.labels, &inputs)?;
    options.report.iter().try_for_each(|path| inputs.protect(path))?;
    let models = Models::load(&options.models)?;
    let analysis = Analysis { options, inputs: &inputs, models: &models, labels, sound: SoundBudget::default() };
    match print_all(&analysis) {
        Err(Failure::PipeClosed) if options.report.is_some() || analysis.labels.are_wanted() => {
            Err(Failure::Error("standard output was closed before the report or the label files were complete".into()))
        }
        outcome => outcome,
    }
}

fn print_all(analysis: &Analysis<'_>) -> Result<Failures> {
    let Analysis { options, inputs, models, .. } = analysis;
    let mut report = options.report.as_deref().map(|path| Report::create(path, models)).transpose()?;
    let mut out = String::new();
    let mut printer: Box<dyn Printer> = match options.format {
        Format::Table => Box::new(table::Table::new(!inputs.is_single(), options.top, !options.models.no_anger)),
        Format::Jsonl => Box::new(lines::JsonLines::default()),
        Format::Csv => Box::new(lines::Csv::new(&mut out)),
    };
    let mut failures = Failures::default();
    let mut unread = 0;
    let work = |input: &Input, outbox: &_| analysis.run(input, outbox);
    let outcome = pool::in_order(&inputs.all, options.input.threads, work, |input, parts, progress| {
        report.iter_mut().try_for_each(Report::begin)?;
        let mut error = None;
        for part in parts {
            match part {
                Ok(Part::Opened { channels }) => printer.begin(input, channels, &mut out),
                Ok(Part::Records(mut records)) => {
                    report.iter_mut().try_for_each(|report| report.add(&records))?;
                    records.retain(|record| !options.summary || matches!(record.finding, Finding::Summary(_)));
                    printer.print(&records, &mut out);
                    flush(&mut out, progress)?;
                }
                Ok(Part::Warning(warning)) => progress.suspend(|| complain(&format!("{}: {warning}", input.name()))),
                Ok(Part::Problem(failure)) => failures.note(failure, progress)?,
                Err(failure) => {
                    if let Failure::Error(cause) = &failure {
                        error = Some(cause.strip_prefix(&format!("{}: ", input.name())).unwrap_or(cause).to_owned());
                    }
                    failures.note(failure.naming(&input.path), progress)?;
                    unread += 1;
                }
            }
        }
        report.iter_mut().try_for_each(|report| report.end(input, error.as_deref()))
    });
    let outcome = outcome.and_then(|()| {
        printer.finish(unread, &mut out);
        flush(&mut out, &ProgressBar::hidden())
    });
    match outcome {
        Err(Failure::PipeClosed) if failures.0 > 0 => return Ok(failures),
        outcome => outcome?,
    }
    // With nothing read there is nothing to report, and an older report is worth more than an empty one.
    report.filter(|_| unread < inputs.all.len()).map_or(Ok(()), Report::commit)?;
    Ok(failures)
}

/// Prints whole lines, and keeps them clear of the progress bar.
fn flush(out: &mut String, progress: &ProgressBar) -> Result<()> {
    let write = || io::stdout().write_all(out.as_bytes());
    let shares_screen = !progress.is_hidden() && io::stdout().is_terminal();
    let written = if shares_screen { progress.suspend(write) } else { write() };
    out.clear();
    written.map_err(|error| Failure::from(error).naming("standard output".as_ref()))
}
