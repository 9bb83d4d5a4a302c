//! Corrected TextGrids and Audacity label files as a label table. Each lies beside its recording, under its name.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::labels::label_clip;
use super::{LabelRow, LabelTable, Problem, ProblemKind, TableKind};
use crate::error::{Error, Result};
use crate::files::annotations::Annotations;
use crate::files::text::read_text;
use crate::files::{extension, in_file, is_audio, limits};

/// One folder's entries in order, and its recordings by their names with and without the extension.
struct Folder {
    entries: Vec<PathBuf>,
    recordings: HashMap<OsString, PathBuf>,
}

impl Folder {
    fn list(path: &Path) -> Result<Self> {
        let listing = fs::read_dir(if path.as_os_str().is_empty() { Path::new(".") } else { path })?;
        let mut entries = listing.map(|entry| Ok(path.join(entry?.file_name()))).collect::<Result<Vec<_>>>()?;
        // Hidden files include the "._" companions that macOS adds.
        entries.retain(|entry| !entry.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
        entries.sort();
        let mut recordings = HashMap::new();
        for entry in entries.iter().filter(|entry| is_audio(entry)) {
            recordings.extend(
                [entry.file_stem(), entry.file_name()].into_iter().flatten().map(|n| (n.into(), entry.clone())),
            );
        }
        Ok(Self { entries, recordings })
    }

    /// The recording of `call.TextGrid`, `call.wav.TextGrid` or `call.labels.txt`.
    fn recording_of(&self, file: &Path) -> Option<&PathBuf> {
        let stem = file.file_stem()?;
        self.recordings.get(stem).or_else(|| {
            let has_suffix = ["labels", "words", "voxcue"].contains(&extension(Path::new(stem)).as_str());
            self.recordings.get(Path::new(stem).file_stem().filter(|_| has_suffix)?)
        })
    }
}

pub fn read(file: &Path, annotations: &Annotations, table: &mut LabelTable) -> Result<()> {
    let folder = Folder::list(file.parent().unwrap_or(Path::new("")))?;
    add(file, folder.recording_of(file), annotations, table)
}

/// Reads `path` and the folders in it. Where a recording has both forms, it is unclear which one was corrected.
pub fn read_folder(path: &Path, table: &mut LabelTable) -> Result<()> {
    let folder = in_file(path, || Folder::list(path))?;
    let mut sources: HashMap<&PathBuf, &PathBuf> = HashMap::new();
    for entry in &folder.entries {
        if entry.is_dir() && !entry.is_symlink() {
            read_folder(entry, table)?;
        }
        let recording = folder.recording_of(entry);
        if extension(entry) == "textgrid" || extension(entry) == "txt" && recording.is_some() {
            in_file(entry, || {
                let Some(annotations) = Annotations::parse(&read_text(entry)?)? else { return Ok(()) };
                if let Some(other) = recording.and_then(|recording| sources.insert(recording, entry)) {
                    return Err(Error::Format(format!("{} labels the same recording; keep one", other.display())));
                }
                add(entry, recording, &annotations, table)
            })?;
        }
    }
    Ok(())
}

fn add(file: &Path, recording: Option<&PathBuf>, annotations: &Annotations, table: &mut LabelTable) -> Result<()> {
    let mut report = |kind, line, cause: &str| table.problems.push(Problem::new(kind, file, "line", line, cause));
    let Some(path) = recording else {
        report(ProblemKind::MissingFile, 1, "no recording of the same name lies beside it");
        return Ok(());
    };
    let row = |row, channel, start_s, end_s| LabelRow {
        row,
        path: path.clone(),
        channel,
        start_s,
        end_s,
        ..LabelRow::default()
    };
    if table.kind == TableKind::Words {
        for (line, word) in annotations.words(None)?.map_err(Error::Format)? {
            let placed = row(line, word.channel, word.start_s, word.end_s);
            table.rows.push(LabelRow { word: word.text, emphasized: word.emphasized, ..placed });
        }
    } else {
        for (channel, interval) in annotations.utterances()? {
            let mut row = row(interval.line, channel, Some(interval.start_s), Some(interval.end_s));
            if interval.start_s < 0.0 || interval.end_s <= interval.start_s {
                report(ProblemKind::BadValue, interval.line, "the label covers no stretch of the recording");
            } else if let Err(error) = label_clip(&mut row, &interval.text, &[]) {
                report(ProblemKind::UnknownLabel, interval.line, &error.to_string());
            } else {
                table.rows.push(row);
            }
        }
    }
    limits::check(table.rows.len(), limits::WORDS, "rows")
}
