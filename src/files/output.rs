//! Output files that are whole or absent, and text that stays text in a spreadsheet.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::in_file;
use crate::error::{Error, Result};

const BUFFER_BYTES: usize = 64 << 10;

/// A buffered file that takes its name only on [`commit`](Self::commit). Dropped before that, it leaves nothing
/// behind, and an older file of that name stays as it was. A device or a pipe is written directly.
pub struct OutputFile {
    file: BufWriter<File>,
    path: PathBuf,
    /// The hidden file that is being written, and the file that it will replace.
    pending: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    /// Starts the file. Its folder must exist.
    pub fn create(path: &Path) -> Result<Self> {
        in_file(path, || {
            let (file, pending) = match fs::metadata(path) {
                Ok(old) if !old.is_file() => (File::options().write(true).open(path)?, None),
                Ok(old) => {
                    let target = fs::canonicalize(path)?;
                    let (file, hidden) = hidden_beside(&target)?;
                    file.set_permissions(old.permissions())?;
                    (file, Some((hidden, target)))
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    let (file, hidden) = hidden_beside(path)?;
                    (file, Some((hidden, path.to_owned())))
                }
                Err(error) => return Err(error.into()),
            };
            Ok(Self { file: BufWriter::with_capacity(BUFFER_BYTES, file), path: path.to_owned(), pending })
        })
    }

    /// The name that it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the file its name.
    pub fn commit(mut self) -> Result<()> {
        in_file(&self.path, || {
            self.file.flush()?;
            match self.pending {
                Some((hidden, target)) => hidden.persist(target).map_err(|failure| Error::from(failure.error)),
                None => Ok(()),
            }
        })
    }

    /// Drops all after the first `bytes`, and goes on from there.
    pub(super) fn truncate(&mut self, bytes: u64) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(bytes))?;
        self.file.get_ref().set_len(bytes)
    }
}

fn hidden_beside(path: &Path) -> io::Result<(File, TempPath)> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // Opened here, because tempfile's own files are private to their owner whatever the umask says.
    let hidden =
        tempfile::Builder::new().prefix(".voxcue-").suffix(".part").make_in(folder, |path| File::create_new(path));
    Ok(hidden?.into_parts())
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for OutputFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// A user's `text` as one finished CSV cell. Control characters become spaces, an apostrophe goes before whatever a
/// spreadsheet would run as a formula, and the cell is quoted where it must be.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let special = |c: char| matches!(c, ',' | ';' | '"') || c.is_control();
    let formula = |text: &str| text.trim_start().starts_with(['=', '+', '-', '@']);
    if !text.contains(special) && !formula(text) {
        return Cow::Borrowed(text);
    }
    // In much of Europe a spreadsheet splits at semicolons, and there a formula can begin in mid-cell.
    let plain = text.replace(char::is_control, " ");
    let guard =
        |part: &str| if formula(part.trim_start_matches(['"', ' '])) { format!("'{part}") } else { part.into() };
    let guarded = plain.split(';').map(guard).collect::<Vec<_>>().join(";");
    Cow::Owned(if guarded.contains(special) { format!("\"{}\"", guarded.replace('"', "\"\"")) } else { guarded })
}
