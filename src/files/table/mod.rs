//! Labelled data for evaluation and training: clips or segments with a class or ratings, or words with emphasis.

mod annotated;
mod delimited;
mod labels;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use labels::Class;

use super::annotations::Annotations;
use super::text::{key, quoted, read_text};
use super::{in_file, refuse};
use crate::error::Result;

/// What a table's rows are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableKind {
    /// Clips, or segments of long recordings, labelled for anger.
    Clips,
    /// Words, labelled for emphasis.
    Words,
}

/// One clip, segment or word.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LabelRow {
    /// Its row in a spreadsheet, or its line in an annotation file. The first is 1.
    pub row: usize,
    /// The recording. A relative path in the table starts from the table's folder.
    pub path: PathBuf,
    /// The channel, from 0, if given.
    pub channel: Option<usize>,
    /// Where the segment or word begins, if given.
    pub start_s: Option<f64>,
    /// Where it ends, if given.
    pub end_s: Option<f64>,
    /// The label, or what Eq. 1 of Deng et al. makes of the ratings. Nothing where the row has neither.
    pub class: Option<Class>,
    /// The same for the two-class task (Eq. 2), which leaves out garbage and unsure ratings.
    pub two_class: Option<Class>,
    /// Each rater's value: 1 to 5, or 0 for garbage; for words 0 or 1.
    pub ratings: Vec<f32>,
    /// The word, in a word table.
    pub word: String,
    /// The word's label, or what all its raters say. Nothing means unknown.
    pub emphasized: Option<bool>,
    /// The speaker, or nothing.
    pub speaker: String,
    /// The split in lower case, or nothing.
    pub split: String,
    cells: csv::StringRecord,
}

impl LabelRow {
    /// The cells as typed, up to the last that is not empty.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }
}

/// What is wrong with a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    /// Its recording does not exist.
    MissingFile,
    /// Its label or a rating is none that we know.
    UnknownLabel,
    /// A time or the channel cannot be read, or the times are out of order.
    BadValue,
    /// Its speaker is in another split too. The row is kept.
    SpeakerCrossesSplit,
}

/// A fault in one row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// The kind of fault.
    pub kind: ProblemKind,
    /// As in [`LabelRow::row`].
    pub row: usize,
    /// For people. It names the file, the row and the cause.
    pub message: String,
}

/// A table's good rows, and what is wrong with the others.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelTable {
    /// What the rows are.
    pub kind: TableKind,
    /// The header, as typed.
    pub columns: Vec<String>,
    /// The rows that can be used.
    pub rows: Vec<LabelRow>,
    /// Every problem, so that all can be mended at once.
    pub problems: Vec<Problem>,
}

impl LabelTable {
    /// Reads a CSV table, a TextGrid or Audacity label file beside its recording, or a folder of such files.
    /// With no `kind`, a CSV with a word column and times holds words, and all else holds clips.
    pub fn read(path: &Path, kind: Option<TableKind>) -> Result<Self> {
        let mut table = Self {
            kind: kind.unwrap_or(TableKind::Clips),
            columns: Vec::new(),
            rows: Vec::new(),
            problems: Vec::new(),
        };
        if path.is_dir() {
            annotated::read_folder(path, &mut table)?;
        } else {
            in_file(path, || {
                let text = read_text(path)?;
                match Annotations::parse(&text)? {
                    Some(annotations) => annotated::read(path, &annotations, &mut table),
                    None => delimited::read(path, &text, kind, &mut table),
                }
            })?;
        }
        if table.rows.is_empty() && table.problems.is_empty() {
            return in_file(path, || refuse("it has no rows of labels"));
        }
        table.check_splits(path);
        Ok(table)
    }

    /// The cell of `row` under `column`, whatever the header's letter case; nothing if there is no such column.
    pub fn cell<'a>(&self, row: &'a LabelRow, column: &str) -> &'a str {
        let wanted = key(column);
        self.columns.iter().position(|name| key(name) == wanted).and_then(|index| row.cells.get(index)).unwrap_or("")
    }

    /// Names each speaker once for each further split.
    fn check_splits(&mut self, path: &Path) {
        let (mut firsts, mut named) = (HashMap::new(), HashSet::new());
        for row in self.rows.iter().filter(|row| !row.speaker.is_empty() && !row.split.is_empty()) {
            let first: &LabelRow = firsts.entry(&row.speaker).or_insert(row);
            if first.split != row.split && named.insert((&row.speaker, &row.split)) {
                let [speaker, here, there] = [&row.speaker, &row.split, &first.split].map(|text| quoted(text));
                let cause = format!("speaker {speaker} is in split {here}, and in {there} on row {}", first.row);
                self.problems.push(Problem::new(ProblemKind::SpeakerCrossesSplit, path, "row", row.row, &cause));
            }
        }
    }
}

impl Problem {
    fn new(kind: ProblemKind, file: &Path, unit: &str, row: usize, cause: &str) -> Self {
        Self { kind, row, message: format!("{}: {unit} {row}: {cause}", file.display()) }
    }
}
