//! What a model says about itself in its ONNX metadata. A value that does not fit is refused by its field's name.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::features::pooling::{Normalisation, check_k};
use crate::features::{FeatureConfig, FeatureSet};

/// The version of the contract that this library reads.
const VERSION: u32 = 1;
/// A step is never longer than the longest utterance.
const MAX_STEP_ROWS: usize = 1000;

/// What a model detects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// One set of class probabilities for an utterance.
    Anger,
    /// One probability for each frame.
    Emphasis,
}

impl Task {
    /// The name in models.
    pub fn name(self) -> &'static str {
        match self {
            Self::Anger => "anger",
            Self::Emphasis => "emphasis",
        }
    }
}

impl FromStr for Task {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = [Self::Anger, Self::Emphasis].into_iter().find(|task| task.name() == name);
        found.ok_or_else(|| Error::Argument(format!("{name:?} is no task; choose anger or emphasis")))
    }
}

/// The probabilities at which a model's scores turn into decisions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Thresholds {
    /// An utterance is angry from here.
    pub angry: f32,
    /// An utterance is garbage from here, whatever its anger.
    pub garbage: f32,
    /// An utterance gets a second opinion from this anger on.
    pub doubt: f32,
    /// Anger above this counts towards an alert, and anger below it against one.
    pub alert: f32,
    /// In a second opinion, the first model's share of the log-odds.
    pub blend: f32,
    /// A timed word is emphasised from here.
    pub word: f32,
    /// Without timings, a frame belongs to an emphasised span from here.
    pub span: f32,
}

/// How a stepped model walks through an utterance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Steps {
    /// New rows between runs.
    pub step_rows: usize,
    /// The rows that a run sees: a step and its context.
    pub window_rows: usize,
}

/// A model's description of its input and output.
#[derive(Debug, Clone, PartialEq)]
pub struct Contract {
    /// What it detects.
    pub task: Task,
    /// Its name in logs and events.
    pub name: String,
    /// The features that it takes.
    pub features: FeatureConfig,
    /// The values in a row of those features.
    pub columns: usize,
    /// Applied to each input.
    pub normalisation: Normalisation,
    /// The rows that each input is pooled to, or 0.
    pub k: usize,
    /// Its classes, in the order of its output.
    pub labels: Vec<String>,
    /// Where its decisions fall.
    pub thresholds: Thresholds,
    /// How much a short turn's odds of anger are lowered; 0 for not at all.
    pub caution: f32,
    /// What it was trained on.
    pub corpora: Vec<String>,
    /// Set if it scores an utterance piece by piece.
    pub steps: Option<Steps>,
}

struct Fields<F>(F);

fn refuse<T>(field: &str, why: impl std::fmt::Display) -> Result<T> {
    Err(Error::Model(format!("its metadata field voxcue.{field} {why}")))
}

impl<F: Fn(&str) -> Option<String>> Fields<F> {
    fn optional<T: FromStr<Err: std::fmt::Display>>(&self, field: &str) -> Result<Option<T>> {
        let Some(text) = self.0(&format!("voxcue.{field}")) else { return Ok(None) };
        text.trim().parse().map(Some).or_else(|cause| refuse(field, format!("is {text:?}: {cause}")))
    }

    fn required<T: FromStr<Err: std::fmt::Display>>(&self, field: &str) -> Result<T> {
        self.optional(field)?.map_or_else(|| refuse(field, "is missing"), Ok)
    }

    fn list(&self, field: &str) -> Result<Vec<String>> {
        let text: String = self.required(field)?;
        Ok(text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect())
    }

    fn version(&self, field: &str, known: u32) -> Result<()> {
        match self.required::<u32>(field)? {
            version if version == known => Ok(()),
            version => refuse(field, format!("is {version}, and this library reads version {known}")),
        }
    }

    fn features(&self, task: Task) -> Result<FeatureConfig> {
        self.version("feature_version", FeatureSet::VERSION)?;
        let set: FeatureSet = self.required("feature_set")?;
        if (set == FeatureSet::Prosody) != (task == Task::Emphasis) {
            return refuse("feature_set", format!("is {}, which {} models do not take", set.name(), task.name()));
        }
        let rate_hz = self.required("sample_rate")?;
        let usual = FeatureConfig::new(set, rate_hz);
        let hop_ms = self.optional("hop_ms")?.unwrap_or(usual.hop_ms);
        let config = FeatureConfig { set, rate_hz, hop_ms, mfccs: self.optional("mfccs")?.unwrap_or(usual.mfccs) };
        config.check().map_err(|cause| Error::Model(format!("its metadata field voxcue.{cause}")))?;
        Ok(config)
    }

    fn thresholds(&self, task: Task) -> Result<Thresholds> {
        let mut named = Vec::new();
        for item in self.list("thresholds")? {
            let pair = item.split_once('=').and_then(|(name, value)| Some((name.trim(), value.trim().parse().ok()?)));
            match pair {
                Some((name, value)) if (0.0..=1.0).contains(&value) => named.push((name.to_owned(), value)),
                _ => return refuse("thresholds", format!("holds {item:?}, not a name=value from 0 to 1")),
            }
        }
        let get = |name| named.iter().find(|(found, _)| found == name).map(|&(_, value): &(_, f32)| value);
        let main_name = if task == Task::Anger { "angry" } else { "word" };
        let Some(main) = get(main_name) else { return refuse("thresholds", format!("lacks {main_name}")) };
        Ok(Thresholds {
            angry: main,
            garbage: get("garbage").unwrap_or(0.5),
            doubt: get("doubt").unwrap_or(main / 2.0),
            alert: get("alert").unwrap_or(main),
            blend: get("blend").unwrap_or(0.0),
            word: main,
            span: get("span").unwrap_or(main),
        })
    }

    fn steps(&self) -> Result<Option<Steps>> {
        let Some(step_rows) = self.optional("step_rows")?.filter(|&rows| rows > 0) else { return Ok(None) };
        let context_rows: usize = self.optional("context_rows")?.unwrap_or(0);
        for (field, rows) in [("step_rows", step_rows), ("context_rows", context_rows)] {
            if rows > MAX_STEP_ROWS {
                return refuse(field, format!("is {rows}; it must be at most {MAX_STEP_ROWS}"));
            }
        }
        Ok(Some(Steps { step_rows, window_rows: step_rows + context_rows }))
    }
}

impl Contract {
    /// Reads the contract of a model for `task` from `metadata`, which gives a key's value.
    pub(super) fn read(task: Task, metadata: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let fields = Fields(metadata);
        fields.version("contract", VERSION)?;
        let stated: Task = fields.required("task")?;
        if stated != task {
            return refuse("task", format!("is {}, not {}", stated.name(), task.name()));
        }
        let features = fields.features(task)?;
        let contract = Self {
            task,
            name: fields.required("name")?,
            features,
            columns: features.source()?.columns().len(),
            normalisation: fields.required("normalisation")?,
            k: fields.required("k")?,
            labels: fields.list("labels")?,
            thresholds: fields.thresholds(task)?,
            caution: fields.optional("caution")?.unwrap_or(0.0),
            corpora: fields.list("corpora")?,
            steps: fields.steps()?,
        };
        contract.check().map(|()| contract)
    }

    fn check(&self) -> Result<()> {
        let (labels, known): (_, &[&str]) = match self.task {
            Task::Anger => (self.labels.join(","), &["not_angry,angry", "not_angry,angry,garbage"]),
            Task::Emphasis => (self.labels.join(","), &["emphasized"]),
        };
        if !known.contains(&labels.as_str()) {
            return refuse("labels", format!("is {labels:?}; it must be {}", known.join(" or ")));
        }
        check_k(self.k).map_err(|cause| Error::Model(format!("its metadata field voxcue.{cause}")))?;
        if self.task == Task::Emphasis && self.k != 0 {
            return refuse("k", "must be 0 in an emphasis model, which scores every frame");
        }
        if !(0.0..f32::INFINITY).contains(&self.caution) {
            return refuse("caution", format!("is {}; it must be a number from 0", self.caution));
        }
        if self.caution > 0.0 && matches!(self.features.set, FeatureSet::CompareFunctionals | FeatureSet::Prosody) {
            return refuse("caution", "needs feature_set logmel, compare or waveform");
        }
        let plain = (self.features.set, self.normalisation, self.k) == (FeatureSet::LogMel, Normalisation::None, 0);
        if self.steps.is_some() && !plain {
            return refuse("step_rows", "needs feature_set logmel, normalisation none and k 0");
        }
        Ok(())
    }
}
