//! `voxcue evaluate`: runs the models on labelled tables, as `analyze` would, and reports how right they were.

mod clips;
mod metrics;
mod show;
mod words;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};
use serde::Serialize;
use voxcue::files::{LabelRow, LabelTable, OutputFile, ProblemKind, TableKind};

use self::clips::ClipFigures;
use self::words::WordFigures;
use crate::inputs::{channels_taken, refuse_to_replace};
use crate::models::{ModelOptions, Models};
use crate::pool;
use crate::stop::{Failure, Failures, Result, complain};
use crate::text::{csv_cell, json};

#[derive(Args)]
pub struct Options {
    /// Clip tables (path, label) and word tables (path, word, start, end, label), or corrected label files
    #[arg(required = true, value_name = "TABLE.csv", value_hint = ValueHint::AnyPath)]
    tables: Vec<PathBuf>,
    /// Score only the rows with this value in the column "split" [default: all rows]
    #[arg(long, value_name = "NAME")]
    split: Option<String>,
    /// Also give figures for each value of these columns. "duration" groups clips by their length of speech
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',', default_value = "sex,detail")]
    by: Vec<String>,
    /// How to print the figures
    #[arg(long, default_value = "table")]
    format: Format,
    /// Also write each clip's and word's result
    #[arg(long, value_name = "OUT.csv", value_hint = ValueHint::FilePath)]
    scores: Option<PathBuf>,
    /// Take the rows of every table as clips or as words [default: words if it has a word column]
    #[arg(long, value_parser = ["clips", "words"])]
    kind: Option<String>,
    /// How many recordings to work on at once [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    models: ModelOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For people
    Table,
    /// One JSON object, on one line
    #[value(alias = "jsonl")]
    Json,
}

/// The figures of all rows, and of those that share a value in a column.
#[derive(Serialize)]
struct Grouped<F> {
    #[serde(flatten)]
    all: F,
    by: BTreeMap<String, BTreeMap<String, F>>,
}

impl<F> Grouped<F> {
    fn new<T>(results: &[T], columns: &[String], value: impl Fn(&T, &str) -> String, measure: fn(&[&T]) -> F) -> Self {
        let mut by = BTreeMap::new();
        for column in columns {
            let mut groups: BTreeMap<String, Vec<&T>> = BTreeMap::new();
            results
                .iter()
                .for_each(|result| groups.entry(value(result, column).to_lowercase()).or_default().push(result));
            groups.remove("");
            if !groups.is_empty() {
                by.insert(
                    column.clone(),
                    groups.into_iter().map(|(value, members)| (value, measure(&members))).collect(),
                );
            }
        }
        Self { all: measure(&results.iter().collect::<Vec<_>>()), by }
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Figures {
    Clips(Box<Grouped<ClipFigures>>),
    Words(Box<Grouped<WordFigures>>),
}

#[derive(Serialize)]
struct TableResult {
    table: String,
    /// Rows that are faulty and recordings that could not be read. The figures leave them out.
    failed: usize,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Evaluation<'a> {
    models: String,
    split: Option<&'a str>,
    tables: Vec<TableResult>,
    /// The plain means over the clip tables that hold both angry and other speech.
    mean_uar: Option<f64>,
    mean_auc: Option<f64>,
}

/// One table's run.
struct Scoring<'a> {
    options: &'a Options,
    models: &'a Models,
    table: &'a LabelTable,
}

impl<'a> Scoring<'a> {
    /// Gives `score` each recording's number and all its rows, if one of them counts. Joins the results, and
    /// counts the recordings that failed.
    fn by_recording<T: Send>(
        &self,
        score: impl Fn(usize, &[&'a LabelRow]) -> Result<Vec<T>> + Sync,
    ) -> Result<(Vec<T>, usize)> {
        let (mut recordings, mut numbers) = (Vec::new(), HashMap::new());
        for row in &self.table.rows {
            let number = *numbers.entry(&row.path).or_insert(recordings.len());
            if number == recordings.len() {
                recordings.push((number, Vec::new()));
            }
            recordings[number].1.push(row);
        }
        recordings.retain(|(_, rows)| rows.iter().any(|row| self.options.counts(row)));
        let (mut results, mut failures) = (Vec::new(), Failures::default());
        let work =
            |(number, rows): &(usize, Vec<&'a LabelRow>), outbox: &pool::Outbox<_>| outbox.send(score(*number, rows)?);
        pool::in_order(&recordings, self.options.threads, work, |(_, rows), parts, progress| {
            for part in parts {
                match part {
                    Ok(scored) => results.extend(scored),
                    Err(failure) => failures.note(failure.naming(&rows[0].path), progress)?,
                }
            }
            Ok(())
        })?;
        Ok((results, failures.0))
    }
}

/// A line of `--scores`.
struct Scored<'a> {
    row: &'a LabelRow,
    truth: &'static str,
    decision: &'static str,
    score: Option<f32>,
    /// For a word: the score of the span that peaks in it.
    span_score: Option<f32>,
}

pub fn run(options: &Options) -> Result<Failures> {
    let mut failures = Failures::default();
    let mut tables = Vec::new();
    for path in &options.tables {
        match read(path, options) {
            Ok(table) => tables.push((path, table)),
            Err(failure) => failures.note(failure.naming(path), &indicatif::ProgressBar::hidden())?,
        }
    }
    if tables.is_empty() {
        return Ok(failures);
    }
    options.scores.iter().try_for_each(|path| refuse_to_replace(path, &options.tables))?;
    let scores = options.scores.as_deref().map(OutputFile::create).transpose()?;
    let mut lines = String::from("table,row,path,word,start,end,truth,decision,score,span_score\n");
    // Anger does not depend on emphasis, so clip tables alone are spared it. Emphasis does depend on anger's garbage.
    let no_emphasis = options.models.no_emphasis || tables.iter().all(|(_, table)| table.kind == TableKind::Clips);
    let models = Models::load(&ModelOptions { no_emphasis, ..options.models.clone() })?;

    let mut results = Vec::new();
    for (path, table) in &tables {
        let faulty = table.problems.iter().filter(|problem| problem.kind != ProblemKind::SpeakerCrossesSplit);
        let faulty = faulty.inspect(|problem| complain(&problem.message)).count();
        let scoring = Scoring { options, models: &models, table };
        let (figures, scored, unread) = match table.kind {
            TableKind::Clips => clips::evaluate(&scoring)?,
            TableKind::Words => words::evaluate(&scoring)?,
        };
        failures.0 += faulty + unread;
        lines.extend(scored.iter().filter(|_| scores.is_some()).map(|scored| score_line(path, scored)));
        results.push(TableResult { table: path.to_string_lossy().into(), failed: faulty + unread, figures });
    }
    if let Some(mut file) = scores {
        file.write_all(lines.as_bytes()).map_err(|error| Failure::from(error).naming(file.path()))?;
        file.commit()?;
    }

    let mean = |figure: fn(&ClipFigures) -> Option<metrics::Figure>| {
        let of_clips = |result: &TableResult| match &result.figures {
            Figures::Clips(figures) => figure(&figures.all).map(|figure| figure.value),
            Figures::Words(_) => None,
        };
        let values: Vec<f64> = results.iter().filter_map(of_clips).collect();
        (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
    };
    let (mean_uar, mean_auc) = (mean(|figures| figures.uar), mean(|figures| figures.auc));
    let evaluation =
        Evaluation { models: models.names(), split: options.split.as_deref(), tables: results, mean_uar, mean_auc };
    let text = match options.format {
        Format::Table => show::evaluation(&evaluation),
        Format::Json => json(&evaluation) + "\n",
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(failures)
}

/// Reads a table, and refuses one that would give no figures.
fn read(path: &Path, options: &Options) -> Result<LabelTable> {
    let kind = options.kind.as_deref().map(|kind| if kind == "clips" { TableKind::Clips } else { TableKind::Words });
    let table = LabelTable::read(path, kind)?;
    let cause = match table.kind {
        TableKind::Clips if options.models.no_anger => "its clips cannot be scored with --no-anger".into(),
        TableKind::Words if options.models.no_emphasis => "its words cannot be scored with --no-emphasis".into(),
        _ if table.rows.iter().any(|row| options.counts(row)) => return Ok(table),
        _ if table.rows.is_empty() => {
            table.problems.iter().for_each(|problem| complain(&problem.message));
            "none of its rows can be used".into()
        }
        _ => match &options.split {
            Some(split) => format!("it has no labelled rows whose split is \"{split}\""),
            None => "it has no labelled rows".into(),
        },
    };
    Err(Failure::Error(cause))
}

impl Options {
    /// Whether a row has a label and lies in the chosen split.
    fn counts(&self, row: &LabelRow) -> bool {
        let labelled = row.class.is_some() || row.emphasized.is_some();
        labelled && self.split.as_ref().is_none_or(|split| row.split == split.to_lowercase())
    }
}

fn score_line(table: &Path, Scored { row, truth, decision, score, span_score }: &Scored<'_>) -> String {
    let [table, path] = [table, &row.path].map(|path| csv_cell(&path.to_string_lossy()));
    let [start, end] = [row.start_s, row.end_s].map(|time| time.map_or(String::new(), |time| time.to_string()));
    let [score, span] = [score, span_score].map(|score| score.map_or(String::new(), |score| score.to_string()));
    format!("{table},{},{path},{},{start},{end},{truth},{decision},{score},{span}\n", row.row, csv_cell(&row.word))
}

/// Each channel is one speaker, so a label on a recording of several must say whose it is.
fn channel_of(row: &LabelRow, channels: usize) -> Result<usize> {
    let unnamed =
        || Failure::Error(format!("it has {channels} channels, so row {} needs a column \"channel\"", row.row));
    let channel = row.channel.or((channels == 1).then_some(0)).ok_or_else(unnamed)?;
    Ok(channels_taken(Some(channel), channels)?.start)
}
