//! Writes results as TextGrids or Audacity labels, for people to correct.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use voxcue::files::{Mark, MarkKind, OutputFile, write_audacity, write_textgrid};

use crate::inputs::{Input, Inputs, make_folder_for, means_folder};
use crate::record::Finding;
use crate::stop::{Failure, Result};

#[derive(Args)]
pub struct LabelOptions {
    /// Also write a Praat TextGrid: to this file, or for each recording into this folder
    #[arg(long, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    textgrid: Option<PathBuf>,
    /// Also write Audacity labels: to this file, or for each recording into this folder
    #[arg(long, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    audacity: Option<PathBuf>,
    /// Replace TextGrids and label files that exist, and any corrections in them
    #[arg(long)]
    overwrite: bool,
}

type Writer = fn(&mut OutputFile, f64, usize, &[Mark]) -> voxcue::Result<()>;

/// Where each recording's label files go.
pub struct LabelFiles<'a> {
    plans: Vec<(Writer, HashMap<&'a Path, PathBuf>)>,
    overwrite: bool,
}

impl<'a> LabelFiles<'a> {
    pub fn plan(options: &LabelOptions, inputs: &'a Inputs<'_>) -> Result<Self> {
        let textgrid: Writer = |out, duration_s, channels, marks| write_textgrid(out, duration_s, channels, marks);
        let audacity: Writer = |out, duration_s, channels, marks| write_audacity(out, duration_s, channels, marks);
        let mut plans = Vec::new();
        for (path, extension, writer) in
            [(&options.textgrid, "TextGrid", textgrid), (&options.audacity, "txt", audacity)]
        {
            let Some(path) = path else { continue };
            if means_folder(path) {
                plans.push((writer, inputs.mirrored(path, extension)?));
            } else if inputs.is_single() {
                inputs.protect(path)?;
                plans.push((writer, [(inputs.all[0].path.as_path(), path.clone())].into()));
            } else {
                return Err(Failure::Usage(format!("{} holds one recording's labels; name a folder", path.display())));
            }
        }
        Ok(Self { plans, overwrite: options.overwrite })
    }

    pub fn are_wanted(&self) -> bool {
        !self.plans.is_empty()
    }

    pub fn write(&self, input: &Input, duration_s: f64, channels: usize, marks: &[Mark]) -> Result<()> {
        for (writer, paths) in &self.plans {
            let path = &paths[input.path.as_path()];
            if path.is_file() && !self.overwrite {
                let cause = "it exists and may hold corrections, so it was kept; --overwrite replaces it";
                return Err(Failure::Error(cause.into()).naming(path));
            }
            make_folder_for(path)?;
            let mut file = OutputFile::create(path)?;
            writer(&mut file, duration_s, channels, marks).map_err(|error| Failure::from(error).naming(path))?;
            file.commit()?;
        }
        Ok(())
    }
}

/// The interval that a finding makes, if any.
pub fn mark(channel: usize, finding: &Finding) -> Option<Mark> {
    let ((start_s, end_s), kind) = match finding {
        Finding::Utterance(turn) if turn.verdict.is_some() => {
            ((turn.start.0, turn.end.0), MarkKind::Utterance(turn.name().into()))
        }
        Finding::Emphasis(emphasis) => {
            let word = |text| MarkKind::Word { text, emphasized: emphasis.score.map(|_| emphasis.emphasized) };
            (emphasis.times_s()?, emphasis.word.clone().map_or(MarkKind::Emphasis, word))
        }
        _ => return None,
    };
    Some(Mark { channel, start_s, end_s, kind })
}
