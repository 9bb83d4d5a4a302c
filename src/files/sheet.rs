//! Delimited text as spreadsheets save it: finds the separator and the header, and gives numbered rows.

use csv::{ReaderBuilder, StringRecord};

use super::text::{self, Clock, key, quoted};
use super::{at, limits, refuse};
use crate::error::{Error, Result};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header may stand, below titles and notes.
const TITLE_ROWS: usize = 50;

// The names that a column goes by, as `key` gives them, best first.
pub const PATH: &[&str] =
    &["path", "file", "filename", "filepath", "audio", "audiofile", "audiopath", "recording", "wav"];
pub const WORD: &[&str] = &["word", "words", "token"];
pub const CHANNEL: &[&str] = &["channel", "chan", "ch"];
const START: &[&str] = &["start", "starttime", "begin", "begintime", "onset", "tmin", "xmin", "from"];
const END: &[&str] = &["end", "endtime", "stop", "stoptime", "tmax", "xmax", "to"];
const DURATION: &[&str] = &["duration", "dur"];
/// What may follow the name of a time column, and the units in a second.
const UNITS: [(&str, f64); 7] =
    [("", 1.0), ("s", 1.0), ("sec", 1.0), ("secs", 1.0), ("seconds", 1.0), ("ms", 1e3), ("milliseconds", 1e3)];

/// A header and the rows below it.
pub struct Sheet<'a> {
    /// The header's cells, as typed.
    pub header: Vec<String>,
    /// The header's cells, as `key` gives them.
    pub keys: Vec<String>,
    records: Records<'a>,
    count: usize,
}

/// One row that is not empty.
pub struct Row {
    /// Its number in a spreadsheet, where the first is 1.
    pub number: usize,
    cells: StringRecord,
}

impl<'a> Sheet<'a> {
    /// Takes as the header the first row whose keys `is_header` accepts, if there is one.
    pub fn open(text: &'a str, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Self>> {
        let longest = text.lines().map(str::len).max().unwrap_or(0);
        limits::check(longest, limits::LINE_BYTES, "bytes in one line")?;
        let candidates = SEPARATORS.into_iter().filter_map(|separator| {
            let mut records = Records::new(text, separator);
            let (header, keys) = records.by_ref().take(TITLE_ROWS).flatten().find_map(|row| {
                let keys: Vec<String> = row.cells().map(key).collect();
                is_header(&keys).then(|| (row.cells().map(String::from).collect(), keys))
            })?;
            Some(Self { header, keys, records, count: 0 })
        });
        let sheet = candidates.min_by_key(|sheet| (sheet.records.row, usize::MAX - sheet.header.len()));
        limits::check(sheet.as_ref().map_or(0, |sheet| sheet.header.len()), limits::COLUMNS, "columns")?;
        Ok(sheet)
    }

    /// The column with the best of `names`.
    pub fn column(&self, names: &[&str]) -> Result<Option<usize>> {
        let found = names.iter().find_map(|name| self.keys.iter().position(|key| key == name));
        match found {
            Some(index) if self.keys[index + 1..].contains(&self.keys[index]) => {
                refuse(format!("two columns are named {}; rename one", quoted(&self.header[index])))
            }
            _ => Ok(found),
        }
    }

    /// The columns that give each row's start and end.
    pub fn times(&self) -> Result<Times> {
        let find = |names| match time_column(&self.keys, names) {
            Some((index, units)) => self.column(&[&self.keys[index]]).map(|_| Some((index, units))),
            None => Ok(None),
        };
        Ok(Times { start: find(START)?, end: find(END)?, duration: find(DURATION)?, clock: Clock::default() })
    }

    /// The next row. A repeated header, a row of units under the header and the fence of a pasted block are no rows.
    pub fn next_row(&mut self) -> Result<Option<Row>> {
        for row in self.records.by_ref() {
            let row = row?;
            let same = |(cell, name): (&str, &String)| cell.trim_start_matches('\u{feff}').eq_ignore_ascii_case(name);
            let is_header = row.cells.len() == self.header.len() && row.cells().zip(&self.header).all(same);
            let is_units = self.count == 0 && row.cells().all(is_second_or_dash);
            if is_header || is_units || row.cells().eq(["```"]) {
                continue;
            }
            self.count += 1;
            limits::check(self.count, limits::WORDS, "rows")?;
            if row.cells.len() > self.header.len() {
                let (cells, columns) = (row.cells.len(), self.header.len());
                return row.check(refuse(format!(
                    "it has {cells} cells but the header has {columns}; quote any cell that holds the separator"
                )));
            }
            return Ok(Some(row));
        }
        Ok(None)
    }
}

/// Only seconds count: in a row that says "ms", the times are then refused rather than misread.
fn is_second_or_dash(cell: &str) -> bool {
    let unit = key(cell);
    UNITS.contains(&(&unit, 1.0))
}

/// Whether `keys` has one of `names`.
pub fn has(keys: &[String], names: &[&str]) -> bool {
    keys.iter().any(|key| names.contains(&key.as_str()))
}

/// Whether `keys` has a start, and an end or a duration.
pub fn has_times(keys: &[String]) -> bool {
    time_column(keys, START).is_some() && time_column(keys, END).or(time_column(keys, DURATION)).is_some()
}

fn time_column(keys: &[String], names: &[&str]) -> Option<(usize, f64)> {
    names.iter().find_map(|name| {
        keys.iter().enumerate().find_map(|(index, key)| {
            let unit = key.strip_prefix(name)?;
            UNITS.iter().find(|(known, _)| *known == unit).map(|&(_, units)| (index, units))
        })
    })
}

impl Row {
    /// The cells, up to the last that is not empty.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }

    /// The cell in `column`, or nothing. No column that we read can hold a line break, so one there is a stray quote.
    pub fn cell(&self, column: Option<usize>) -> Result<&str> {
        match column.and_then(|column| self.cells.get(column)).unwrap_or("") {
            cell if cell.contains('\n') => refuse(format!("a quotation mark joins several lines in {}", quoted(cell))),
            cell => Ok(cell),
        }
    }

    /// The channel in `column`.
    pub fn channel(&self, column: Option<usize>) -> Result<Option<usize>> {
        text::channel(self.cell(column)?)
    }

    /// Names this row in the error of `result`.
    pub fn check<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| at(format_args!("row {}", self.number), error))
    }

    /// The cells, for keeping.
    pub fn into_cells(self) -> StringRecord {
        self.cells
    }
}

/// A sheet's time columns, each with its units in a second.
pub struct Times {
    start: Option<(usize, f64)>,
    end: Option<(usize, f64)>,
    duration: Option<(usize, f64)>,
    clock: Clock,
}

impl Times {
    /// The start and the end of `row`, in seconds.
    pub fn of(&mut self, row: &Row) -> Result<(Option<f64>, Option<f64>)> {
        let mut read = |column: Option<(usize, f64)>| -> Result<Option<f64>> {
            let Some((index, units)) = column else { return Ok(None) };
            Ok(self.clock.seconds(row.cell(Some(index))?)?.map(|time| time / units))
        };
        match (read(self.start)?, self.end) {
            (Some(start), None) => Ok((Some(start), read(self.duration)?.map(|duration| end_of(start, duration)))),
            (start, end) => Ok((start, read(end)?)),
        }
    }
}

/// The sum of two decimal times, without the error of binary addition.
pub fn end_of(start_s: f64, duration_s: f64) -> f64 {
    (((start_s + duration_s) * 1e9).round() / 1e9).clamp(f64::MIN, f64::MAX)
}

/// The rows that are not empty, trimmed.
struct Records<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    row: usize,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let reader =
            ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { text, reader, record: StringRecord::new(), row: 0 }
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        loop {
            let from = self.reader.position().byte() as usize;
            match self.reader.read_record(&mut self.record) {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(Error::Format(error.to_string()))),
            }
            // The csv crate passes over empty lines, and a spreadsheet counts them.
            let source = &self.text.as_bytes()[from..self.reader.position().byte() as usize];
            self.row += 1 + source.iter().take_while(|&&byte| byte == b'\n').count();
            let unpaired = || source.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            if self.record.as_slice().contains('\n') && unpaired() {
                return Some(refuse(format!("row {}: a quotation mark is never closed", self.row)));
            }
            let used = self.record.iter().rev().skip_while(|cell| cell.trim().is_empty()).count();
            if used > 0 {
                let mut cells = StringRecord::with_capacity(self.record.as_slice().len(), used);
                cells.extend(self.record.iter().take(used).map(str::trim));
                return Some(Ok(Row { number: self.row, cells }));
            }
        }
    }
}
