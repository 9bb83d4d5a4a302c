//! Writes feature rows as NumPy, CSV, ARFF or HTK, in constant memory.

use std::fmt::Write as _;
use std::io::{Seek, Write};
use std::path::Path;

use super::output::{OutputFile, csv_text};
use super::{at, extension, in_file};
use crate::error::{Error, Result};

/// Room for any shape, and a multiple of 64 as the NumPy format asks.
const NPY_HEADER_BYTES: usize = 128;
/// HTK's parameter kind for user-defined features (HTK Book, section 5.10.1).
const HTK_USER: i16 = 9;
/// Bytes gathered before they go to the file.
const BATCH_BYTES: usize = 64 << 10;

/// A kind of feature file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FeatureFormat {
    /// A NumPy array of float32, one row a frame.
    Npy,
    /// Comma-separated text with a header.
    Csv,
    /// Weka's attribute-relation format.
    Arff,
    /// An HTK parameter file of kind USER.
    Htk,
}

impl FeatureFormat {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "npy" => Ok(Self::Npy),
            "csv" => Ok(Self::Csv),
            "arff" => Ok(Self::Arff),
            "htk" => Ok(Self::Htk),
            _ => Err(at(path.display(), Error::Argument("the name must end in .npy, .csv, .arff or .htk".into()))),
        }
    }
}

/// Where rows come from. Only CSV and ARFF record it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RowOrigin {
    /// An index into the writer's `files`.
    pub file: usize,
    /// The channel, from 0.
    pub channel: usize,
    /// The time of the first row.
    pub time_s: f64,
}

/// A feature file, which is absent until [`commit`](Self::commit).
pub struct FeatureWriter {
    out: OutputFile,
    format: FeatureFormat,
    width: usize,
    hop_s: f64,
    /// The recordings' names, escaped for the format.
    files: Vec<String>,
    written: Extent,
    kept: Extent,
    batch: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    rows: u64,
    bytes: u64,
}

impl FeatureWriter {
    /// Starts a file in the format that `path` names. CSV and ARFF rows lead with `time`, and if `files` names the
    /// recordings, with `file` and `channel` before that.
    pub fn create(path: &Path, columns: &[String], hop_s: f64, files: &[String]) -> Result<Self> {
        let format = FeatureFormat::of(path)?;
        let widest = if format == FeatureFormat::Htk { i16::MAX as usize / 4 } else { usize::MAX };
        if !(1..=widest).contains(&columns.len()) {
            return Err(at(path.display(), Error::Argument(format!("it cannot hold {} columns", columns.len()))));
        }
        let escape =
            |name: &String| if format == FeatureFormat::Arff { arff_name(name) } else { csv_text(name).into() };
        let mut writer = Self {
            out: OutputFile::create(path)?,
            format,
            width: columns.len(),
            hop_s,
            files: files.iter().map(escape).collect(),
            written: Extent::default(),
            kept: Extent::default(),
            batch: Vec::new(),
        };
        let columns: Vec<String> = columns.iter().map(escape).collect();
        writer.batch = match format {
            FeatureFormat::Npy | FeatureFormat::Htk => writer.counted_header()?,
            FeatureFormat::Csv => {
                format!("{}time,{}\n", if files.is_empty() { "" } else { "file,channel," }, columns.join(",")).into()
            }
            FeatureFormat::Arff => arff_header(&writer.files, &columns).into(),
        };
        writer.send()?;
        writer.checkpoint();
        Ok(writer)
    }

    /// Appends whole rows.
    pub fn write(&mut self, rows: &[f32], origin: RowOrigin) -> Result<()> {
        if !rows.len().is_multiple_of(self.width) {
            return Err(Error::Argument(format!("{} values are not rows of {} columns", rows.len(), self.width)));
        }
        let lead = match self.files.get(origin.file) {
            Some(file) => format!("{file},{},", origin.channel),
            None if self.files.is_empty() => String::new(),
            None => return Err(Error::Argument(format!("the writer has no file number {}", origin.file))),
        };
        let mut digits = zmij::Buffer::new();
        for (index, row) in rows.chunks_exact(self.width).enumerate() {
            match self.format {
                FeatureFormat::Npy => self.batch.extend(row.iter().flat_map(|value| value.to_le_bytes())),
                FeatureFormat::Htk => self.batch.extend(row.iter().flat_map(|value| value.to_be_bytes())),
                FeatureFormat::Csv | FeatureFormat::Arff => {
                    let time_s = ((origin.time_s + index as f64 * self.hop_s) * 1e7).round() / 1e7;
                    self.batch.extend(lead.as_bytes());
                    self.batch.extend(digits.format(time_s).as_bytes());
                    for &value in row {
                        self.batch.push(b',');
                        self.batch.extend(digits.format(value).as_bytes());
                    }
                    self.batch.push(b'\n');
                }
            }
            self.written.rows += 1;
            if self.batch.len() >= BATCH_BYTES {
                self.send()?;
            }
        }
        self.send()
    }

    /// Keeps the rows so far from [`roll_back`](Self::roll_back).
    pub fn checkpoint(&mut self) {
        self.kept = self.written;
    }

    /// Drops the rows since the last checkpoint: those of a recording that failed half-way.
    pub fn roll_back(&mut self) -> Result<()> {
        self.written = self.kept;
        self.batch.clear();
        self.out.truncate(self.kept.bytes).map_err(|error| at(self.out.path().display(), error))
    }

    /// Completes the file and gives it its name.
    pub fn commit(mut self) -> Result<()> {
        if matches!(self.format, FeatureFormat::Npy | FeatureFormat::Htk) {
            let path = self.out.path().to_owned();
            in_file(&path, || {
                let header = self.counted_header()?;
                self.out.rewind()?;
                Ok(self.out.write_all(&header)?)
            })?;
        }
        self.out.commit()
    }

    fn send(&mut self) -> Result<()> {
        self.out.write_all(&self.batch).map_err(|error| at(self.out.path().display(), error))?;
        self.written.bytes += self.batch.len() as u64;
        self.batch.clear();
        Ok(())
    }

    /// The header of a binary format, whose length does not depend on the number of rows in it.
    fn counted_header(&self) -> Result<Vec<u8>> {
        let (rows, width) = (self.written.rows, self.width);
        if self.format == FeatureFormat::Npy {
            let fields = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {width}), }}");
            let length = NPY_HEADER_BYTES - 10;
            let padded = format!("{fields:<0$}\n", length - 1);
            return Ok([&b"\x93NUMPY\x01\x00"[..], &(length as u16).to_le_bytes(), padded.as_bytes()].concat());
        }
        let rows = i32::try_from(rows).map_err(|_| Error::Limit(format!("HTK cannot count {rows} rows")))?;
        let period_100ns = ((self.hop_s * 1e7).round() as i32).max(1);
        let row_bytes = 4 * width as i16;
        Ok([&rows.to_be_bytes()[..], &period_100ns.to_be_bytes(), &row_bytes.to_be_bytes(), &HTK_USER.to_be_bytes()]
            .concat())
    }
}

/// `file` is nominal, because SciPy cannot read string attributes.
fn arff_header(files: &[String], columns: &[String]) -> String {
    let mut header = String::from("@relation voxcue\n\n");
    if !files.is_empty() {
        let mut seen = std::collections::HashSet::new();
        let distinct: Vec<&str> = files.iter().map(String::as_str).filter(|&file| seen.insert(file)).collect();
        let _ = writeln!(header, "@attribute file {{{}}}\n@attribute channel numeric", distinct.join(","));
    }
    for column in std::iter::once("time").chain(columns.iter().map(String::as_str)) {
        let _ = writeln!(header, "@attribute {column} numeric");
    }
    header + "\n@data\n"
}

/// ARFF readers disagree on quotes and on all but ASCII, so other bytes are written as `~` and two hex digits.
fn arff_name(name: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_./[]+-".contains(&byte);
    name.bytes().map(|byte| if plain(byte) { char::from(byte).to_string() } else { format!("~{byte:02X}") }).collect()
}
