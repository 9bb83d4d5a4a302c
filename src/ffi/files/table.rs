//! The label table's handle.

use std::ffi::{CString, c_char};

use super::{c_strings, item, optional_text, or_none, required_path};
use crate::error::Error;
use crate::ffi::boundary::*;
use crate::ffi::error::{voxcue_error, voxcue_status};
use crate::files::{Class, LabelRow, LabelTable, ProblemKind, TableKind};

/// Labelled clips, segments or words, and what is wrong with the rows that were left out.
/// Every pointer that it gives is valid until it is freed.
pub struct voxcue_table {
    table: LabelTable,
    columns: Vec<CString>,
    /// For each row: its path, word, speaker and split, and then its cells, each ending in a NUL.
    texts: Vec<Vec<u8>>,
    messages: Vec<CString>,
}

/// The texts of a row that come before its cells.
const OWN_TEXTS: usize = 4;

impl voxcue_table {
    fn new(table: LabelTable) -> Self {
        let join = |row: &LabelRow| {
            let own =
                [row.path.as_os_str().as_encoded_bytes(), row.word.as_ref(), row.speaker.as_ref(), row.split.as_ref()];
            let texts = own.into_iter().chain(row.cells().map(str::as_bytes));
            texts.flat_map(|text| text.iter().copied().chain([0])).collect()
        };
        let messages = c_strings(table.problems.iter().map(|problem| &problem.message));
        Self { columns: c_strings(&table.columns), texts: table.rows.iter().map(join).collect(), messages, table }
    }

    /// The readers refuse a file with a NUL in it, so no text holds one.
    fn text(&self, row: usize, index: usize) -> *const c_char {
        self.texts[row].split_inclusive(|&byte| byte == 0).nth(index).map_or(c"".as_ptr(), |text| text.as_ptr().cast())
    }
}

/// A table's size.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_table_info {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// The columns in its header.
    pub columns: u32,
    /// The rows that can be used.
    pub rows: u32,
    /// The problems found.
    pub problems: u32,
    /// "clips" or "words".
    pub kind: *const c_char,
}

// SAFETY: repr(C), only numbers and a raw pointer, and no padding.
unsafe impl Growing for voxcue_table_info {}

/// One clip, segment or word. A text that the table does not give is "".
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_table_row {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// Its row in a spreadsheet, or its line in an annotation file. The first is 1.
    pub row: u32,
    /// The channel, from 0; or -1 if not given.
    pub channel: i32,
    /// The word's label, or what all its raters say: 1, 0, or -1 for unknown.
    pub emphasized: i32,
    /// Where the segment or word begins, or NAN.
    pub start_s: f64,
    /// Where it ends, or NAN.
    pub end_s: f64,
    /// The recording, which exists. A relative path in the table starts from the table's folder.
    pub path: *const c_char,
    /// A clip's class: "angry", "not_angry" or "garbage", from its label or by Eq. 1 of Deng et al. from its ratings.
    pub label: *const c_char,
    /// The same for the two-class task (Eq. 2), which gives "" for garbage and for unsure ratings.
    pub two_class_label: *const c_char,
    /// The word, in a word table.
    pub word: *const c_char,
    /// The speaker.
    pub speaker: *const c_char,
    /// The split, in lower case.
    pub split: *const c_char,
    /// Each rater's value: 1 to 5, or 0 for garbage; for words 0 or 1.
    pub ratings: *const f32,
    /// The number of `ratings`.
    pub rating_count: usize,
}

// SAFETY: repr(C), only numbers and raw pointers, and no padding.
unsafe impl Growing for voxcue_table_row {}

/// A fault in one row.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct voxcue_table_problem {
    /// Set it to the size of this struct before the call.
    pub struct_size: u32,
    /// As in voxcue_table_row.
    pub row: u32,
    /// "missing_file", "unknown_label" or "bad_value", whose row is left out; or "speaker_crosses_split".
    pub kind: *const c_char,
    /// For people. It names the file, the row and the cause.
    pub message: *const c_char,
}

// SAFETY: repr(C), only numbers and raw pointers, and no padding.
unsafe impl Growing for voxcue_table_problem {}

/// Reads a CSV table, a TextGrid or Audacity label file beside its recording, or a folder of such files. The optional
/// `kind` is "clips" or "words"; without it, a CSV with a word column and times holds words, and all else clips.
/// Free the table with voxcue_table_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_table_read(
    path: *const c_char,
    kind: *const c_char,
    table: *mut *mut voxcue_table,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let make = || {
        // SAFETY: the caller's promise.
        let (path, kind) = unsafe { (required_path(path)?, optional_text(kind, "kind")?) };
        let kind = kind.map(|kind| match kind {
            "clips" => Ok(TableKind::Clips),
            "words" => Ok(TableKind::Words),
            other => Err(Error::Argument(format!("{other:?} is no kind of table; choose clips or words"))),
        });
        LabelTable::read(&path, kind.transpose()?).map(voxcue_table::new)
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || create(table, "table", make)) }
}

/// Frees a table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_table_free(table: *mut voxcue_table) {
    // SAFETY: the caller's promise.
    unsafe { destroy(table) }
}

/// Describes the table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_table_get_info(
    table: *const voxcue_table,
    info: *mut voxcue_table_info,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let describe = |table: &LabelTable| voxcue_table_info {
        struct_size: 0,
        columns: table.columns.len() as u32,
        rows: table.rows.len() as u32,
        problems: table.problems.len() as u32,
        kind: if table.kind == TableKind::Words { c"words" } else { c"clips" }.as_ptr(),
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || fill_struct(info, &describe(&borrow(table, "table")?.table), "info")) }
}

/// Gives one of the usable rows; `index` counts them from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_table_get_row(
    table: *const voxcue_table,
    index: usize,
    row: *mut voxcue_table_row,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let name = |class| match class {
        Some(Class::NotAngry) => c"not_angry".as_ptr(),
        Some(Class::Angry) => c"angry".as_ptr(),
        Some(Class::Garbage) => c"garbage".as_ptr(),
        None => c"".as_ptr(),
    };
    let describe = |of: &voxcue_table| {
        item(&of.table.rows, index, "row").map(|row| voxcue_table_row {
            struct_size: 0,
            row: row.row as u32,
            channel: or_none(row.channel),
            emphasized: or_none(row.emphasized),
            start_s: row.start_s.unwrap_or(f64::NAN),
            end_s: row.end_s.unwrap_or(f64::NAN),
            path: of.text(index, 0),
            label: name(row.class),
            two_class_label: name(row.two_class),
            word: of.text(index, 1),
            speaker: of.text(index, 2),
            split: of.text(index, 3),
            ratings: row.ratings.as_ptr(),
            rating_count: row.ratings.len(),
        })
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || fill_struct(row, &describe(borrow(table, "table")?)?, "row")) }
}

/// Gives a column's name, as typed in the header.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_table_column_name(
    table: *const voxcue_table,
    column: usize,
    name: *mut *const c_char,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let name = output(name, std::ptr::null(), "name")?;
            *name = item(&borrow(table, "table")?.columns, column, "column")?.as_ptr();
            Ok(())
        })
    }
}

/// Gives any cell of the usable row `index` as typed, for columns such as sex or corpus.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_table_cell(
    table: *const voxcue_table,
    index: usize,
    column: usize,
    cell: *mut *const c_char,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    // SAFETY: the caller's promise.
    unsafe {
        call(error, || {
            let (cell, table) = (output(cell, std::ptr::null(), "cell")?, borrow(table, "table")?);
            item(&table.texts, index, "row").and(item(&table.columns, column, "column"))?;
            *cell = table.text(index, OWN_TEXTS + column);
            Ok(())
        })
    }
}

/// Gives one of the problems; `index` counts them from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxcue_table_get_problem(
    table: *const voxcue_table,
    index: usize,
    problem: *mut voxcue_table_problem,
    error: *mut *mut voxcue_error,
) -> voxcue_status {
    let name = |kind| match kind {
        ProblemKind::MissingFile => c"missing_file".as_ptr(),
        ProblemKind::UnknownLabel => c"unknown_label".as_ptr(),
        ProblemKind::BadValue => c"bad_value".as_ptr(),
        ProblemKind::SpeakerCrossesSplit => c"speaker_crosses_split".as_ptr(),
    };
    let describe = |of: &voxcue_table| {
        item(&of.table.problems, index, "problem").map(|problem| voxcue_table_problem {
            struct_size: 0,
            row: problem.row as u32,
            kind: name(problem.kind),
            message: of.messages[index].as_ptr(),
        })
    };
    // SAFETY: the caller's promise.
    unsafe { call(error, || fill_struct(problem, &describe(borrow(table, "table")?)?, "problem")) }
}
