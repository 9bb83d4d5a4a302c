//! A label table in CSV.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::labels::{label_clip, label_word};
use super::{LabelRow, LabelTable, Problem, ProblemKind, TableKind};
use crate::error::Result;
use crate::files::refuse;
use crate::files::sheet::{self, Row, Sheet, Times};
use crate::files::text::{is_blank, listed, quoted};

const CLIP_LABEL: &[&str] = &["label", "class", "emotion", "angry", "anger"];
const WORD_LABEL: &[&str] = &["label", "emphasized", "emphasised", "emphasis", "class"];
const SPEAKER: &[&str] = &["speaker", "speakerid", "spk", "caller"];
const SPLIT: &[&str] = &["split", "set", "subset", "partition"];
/// The names of the raters' columns begin so.
const RATERS: [&str; 2] = ["rating", "rater"];

struct Columns {
    kind: TableKind,
    path: Option<usize>,
    word: Option<usize>,
    label: Option<usize>,
    raters: Vec<usize>,
    speaker: Option<usize>,
    split: Option<usize>,
    channel: Option<usize>,
    times: Times,
    /// The first spelling of each speaker, so that "Bob" and "bob" are one.
    spellings: HashMap<String, String>,
}

pub fn read(file: &Path, text: &str, kind: Option<TableKind>, table: &mut LabelTable) -> Result<()> {
    let is_labelled = |keys: &[String]| sheet::has(keys, CLIP_LABEL) || sheet::has(keys, WORD_LABEL);
    let is_header = |keys: &[String]| sheet::has(keys, sheet::PATH) && (is_labelled(keys) || keys.iter().any(is_rater));
    let Some(mut sheet) = Sheet::open(text, is_header)? else {
        return refuse("no row names the columns path and label (or rating1, rating2 and so on)");
    };
    let mut columns = Columns::of(&sheet, kind)?;
    (table.kind, table.columns) = (columns.kind, sheet.header.clone());
    let mut recordings: HashMap<String, Option<PathBuf>> = HashMap::new();
    while let Some(source) = sheet.next_row()? {
        let mut row = LabelRow { row: source.number, ..LabelRow::default() };
        let name = source.check(source.cell(columns.path))?;
        if !recordings.contains_key(name) {
            recordings.insert(name.into(), locate(file, name));
        }
        let known = table.problems.len();
        let mut report = |kind, cause: &str| table.problems.push(Problem::new(kind, file, "row", source.number, cause));
        match &recordings[name] {
            Some(path) => row.path.clone_from(path),
            None if name.is_empty() => report(ProblemKind::MissingFile, "it names no file"),
            None => report(ProblemKind::MissingFile, &format!("there is no file {}", quoted(name))),
        }
        if let Err(error) = columns.place(&source, &mut row) {
            report(ProblemKind::BadValue, &error.to_string());
        }
        if let Err(error) = columns.label(&source, &mut row) {
            report(ProblemKind::UnknownLabel, &error.to_string());
        }
        if table.problems.len() == known {
            table.rows.push(LabelRow { cells: source.into_cells(), ..row });
        }
    }
    Ok(())
}

/// "rating", "ratings", "Rater 2" or "rating_ann", but not a column about the raters.
fn is_rater(key: &String) -> bool {
    let about = ["id", "name", "names", "count", "date", "comment", "comments", "note", "notes", "mean"];
    RATERS.iter().any(|name| key.strip_prefix(name).is_some_and(|rest| !about.contains(&rest))) && key != "rater"
}

/// The recording that `table` calls `name`, perhaps with the backslashes of Windows.
fn locate(table: &Path, name: &str) -> Option<PathBuf> {
    let folder = table.parent().unwrap_or(Path::new(""));
    [folder.join(name), folder.join(name.replace('\\', "/"))].into_iter().find(|path| path.is_file())
}

impl Columns {
    fn of(sheet: &Sheet<'_>, wanted: Option<TableKind>) -> Result<Self> {
        let word = sheet.column(sheet::WORD)?.filter(|_| sheet::has_times(&sheet.keys));
        let kind = if word.is_some() { TableKind::Words } else { TableKind::Clips };
        let header = || listed(sheet.header.iter().map(String::as_str));
        match (wanted, kind) {
            (Some(TableKind::Words), TableKind::Clips) => {
                return refuse(format!("a word table needs the columns word, start and end; this has {}", header()));
            }
            (Some(TableKind::Clips), TableKind::Words) => return refuse("it is a table of words, not of clips"),
            _ => {}
        }
        let label = sheet.column(if word.is_some() { WORD_LABEL } else { CLIP_LABEL })?;
        let raters: Vec<usize> = (0..sheet.keys.len()).filter(|&index| is_rater(&sheet.keys[index])).collect();
        if label.is_none() && raters.is_empty() {
            return refuse(format!("it has no label column, only {}", header()));
        }
        Ok(Self {
            kind,
            path: sheet.column(sheet::PATH)?,
            word,
            label,
            raters,
            speaker: sheet.column(SPEAKER)?,
            split: sheet.column(SPLIT)?,
            channel: sheet.column(sheet::CHANNEL)?,
            times: sheet.times()?,
            spellings: HashMap::new(),
        })
    }

    /// Reads who speaks, where and when.
    fn place(&mut self, source: &Row, row: &mut LabelRow) -> Result<()> {
        row.word = source.cell(self.word)?.into();
        let speaker = source.cell(self.speaker)?;
        row.speaker = self.spellings.entry(speaker.to_lowercase()).or_insert_with(|| speaker.into()).clone();
        row.split = source.cell(self.split)?.to_lowercase();
        row.channel = source.channel(self.channel)?;
        (row.start_s, row.end_s) = self.times.of(source)?;
        if self.kind == TableKind::Clips && row.start_s.is_some() != row.end_s.is_some() {
            return refuse("it has only one of start and end; give both for a segment, or neither for a whole clip");
        }
        // A word of no length is only unscored, as in any transcript.
        match (row.start_s.unwrap_or(0.0), row.end_s.unwrap_or(f64::INFINITY)) {
            (start, _) if start < 0.0 => refuse(format!("it starts at {start} s, before the recording")),
            (start, end) if end < start || end == start && self.kind == TableKind::Clips => {
                refuse(format!("it ends at {end} s, which is not after its start at {start} s"))
            }
            _ => Ok(()),
        }
    }

    fn label(&self, source: &Row, row: &mut LabelRow) -> Result<()> {
        let mut ratings = Vec::new();
        for &column in &self.raters {
            // One cell may list several ratings. A single comma is a decimal mark.
            let cell = source.cell(Some(column))?;
            let is_list =
                |c: char| " ;|".contains(c) || c == ',' && (cell.contains(", ") || cell.split(',').count() > 2);
            let has_digits = cell.contains(|c: char| c.is_ascii_digit());
            ratings.extend(cell.split(|c| has_digits && is_list(c)).filter(|rating| !is_blank(rating)));
        }
        let set = if self.kind == TableKind::Words { label_word } else { label_clip };
        set(row, source.cell(self.label)?, &ratings)
    }
}
