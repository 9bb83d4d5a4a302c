//! Loads the models that an engine's options name.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::options::{EngineOptions, ModelSource};
use crate::error::{Error, Result};
use crate::model::{Model, Placement, Runtime, Task, Warn};

/// The limit of ONNX's own format.
const MAX_MODEL_BYTES: u64 = 1 << 31;

#[derive(Default)]
pub struct Models {
    /// None if every detector is off.
    pub runtime: Option<&'static Runtime>,
    pub anger: Option<Arc<Model>>,
    pub second_opinion: Option<Arc<Model>>,
    pub emphasis: Option<Arc<Model>>,
}

impl Models {
    pub fn load(options: &EngineOptions, warn: Warn) -> Result<Self> {
        if options.anger == ModelSource::Off && options.emphasis == ModelSource::Off {
            return Ok(Self::default());
        }
        let runtime = Runtime::get(options.runtime.as_deref())?;
        let threads = std::thread::available_parallelism().map_or(1, usize::from).max(options.workers);
        let EngineOptions { provider, device, memory_limit_bytes, .. } = *options;
        let placement = Placement { runtime, provider, device, memory_limit_bytes, threads, warn };
        let second = options.second_opinion.clone().map_or(ModelSource::Off, ModelSource::File);
        let models = Self {
            runtime: Some(runtime),
            anger: load(&options.anger, Task::Anger, &placement)?,
            second_opinion: load(&second, Task::Anger, &placement)?,
            emphasis: load(&options.emphasis, Task::Emphasis, &placement)?,
        };
        if models.second_opinion.as_ref().is_some_and(|model| model.contract().steps.is_some()) {
            return Err(Error::Model("a second opinion hears whole utterances, so it has no voxcue.step_rows".into()));
        }
        Ok(models)
    }
}

fn load(source: &ModelSource, task: Task, placement: &Placement) -> Result<Option<Arc<Model>>> {
    let (name, onnx) = match source {
        ModelSource::Off => return Ok(None),
        ModelSource::Embedded => {
            (format!("embedded for {}", task.name()).into(), Ok(Cow::Borrowed(task.embedded_model())))
        }
        ModelSource::File(path) => (path.to_string_lossy(), read(path).map(Cow::Owned)),
    };
    let onnx = onnx.map_err(|cause| Error::Model(format!("it cannot be read: {cause}")));
    let model = onnx.and_then(|onnx| Model::load(onnx, task, placement));
    Ok(Some(Arc::new(model.map_err(|cause| cause.about_model(&name))?)))
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let about = std::fs::metadata(path)?;
    if !about.is_file() || about.len() > MAX_MODEL_BYTES {
        return Err(std::io::Error::other("it is not a file of at most 2 GB"));
    }

    std::fs::read(path)
}
