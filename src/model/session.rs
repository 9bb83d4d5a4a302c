//! Makes single-threaded sessions on the chosen provider, and lends each to one thread at a time.

use std::borrow::Cow;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use ort::ep::{self, ArenaExtendStrategy, cuda::ConvAlgorithmSearch};
use ort::logging::LogLevel;
use ort::session::Session;
use ort::session::builder::{AutoDevicePolicy, SessionBuilder};

use super::exit;
use super::runtime::Runtime;
use crate::error::{Error, Result, catching};

/// Where models run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Provider {
    /// The processor.
    #[default]
    Cpu,
    /// An NVIDIA GPU. It needs a CUDA build of ONNX Runtime.
    Cuda,
}

impl Provider {
    /// The name in options.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
        }
    }

    /// The most inputs in one run. On a processor, larger batches leave the cache and gain nothing.
    pub(crate) fn max_batch(self) -> usize {
        match self {
            Self::Cpu => 8,
            Self::Cuda => 256,
        }
    }
}

impl std::str::FromStr for Provider {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = [Self::Cpu, Self::Cuda].into_iter().find(|provider| provider.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::Argument(format!("{name:?} is no provider; choose cpu or cuda")))
    }
}

/// Receives the runtime's warnings.
pub type Warn = Arc<dyn Fn(&str) + Send + Sync>;

/// The runtime and device that sessions are made on.
#[derive(Clone)]
pub struct Placement {
    /// The loaded runtime.
    pub runtime: &'static Runtime,
    /// Processor or GPU.
    pub provider: Provider,
    /// The CUDA device's number.
    pub device: u32,
    /// The most GPU memory for one model, or 0 for no limit.
    pub memory_limit_bytes: u64,
    /// The most threads that run a model at once.
    pub threads: usize,
    /// Where the runtime's warnings go.
    pub warn: Warn,
}

impl Placement {
    fn builder(&self) -> ort::Result<SessionBuilder> {
        let warn = self.warn.clone();
        Ok(Session::builder(&self.runtime.environment)?
            .with_intra_threads(1)?
            .with_inter_threads(1)?
            // A pattern is kept for every input length, and lengths vary.
            .with_memory_pattern(false)?
            // ort's own default would move a model to an NPU unasked.
            .with_auto_device(AutoDevicePolicy::PreferCPU)?
            .with_log_level(LogLevel::Warning)?
            .with_logger(Arc::new(move |_, _, _, _, message| warn(message)))?)
    }

    fn cuda(&self) -> ep::ExecutionProviderDispatch {
        let limit = usize::try_from(self.memory_limit_bytes).ok().filter(|&bytes| bytes > 0).unwrap_or(usize::MAX);
        ep::CUDA::default()
            .with_device_id(self.device.try_into().unwrap_or(i32::MAX))
            .with_memory_limit(limit)
            .with_arena_extend_strategy(ArenaExtendStrategy::SameAsRequested)
            // The exhaustive search would run again for every input length, and TF32 would move scores by 1e-3.
            .with_conv_algorithm_search(ConvAlgorithmSearch::Heuristic)
            .with_tf32(false)
            .build()
            .error_on_failure()
    }

    fn session(&self, onnx: &[u8]) -> Result<Session> {
        let mut builder = self.builder().map_err(|cause| Error::Runtime(cause.to_string()))?;
        if self.provider == Provider::Cuda {
            builder = builder.with_execution_providers([self.cuda()]).map_err(|cause| {
                let Runtime { version, path, .. } = self.runtime;
                let runtime = format!("ONNX Runtime {version} from {}", path.display());
                Error::Provider(format!("CUDA device {} cannot run with {runtime}: {cause}", self.device))
            })?;
        }
        builder.commit_from_memory(onnx).map_err(|cause| Error::Model(format!("ONNX Runtime refuses it: {cause}")))
    }
}

/// One model's sessions. They are made as threads need them.
pub(super) struct Pool {
    placement: Placement,
    onnx: Cow<'static, [u8]>,
    /// A place that holds no session stands for one that may yet be made.
    places: Mutex<Vec<Option<Session>>>,
    returned: Condvar,
}

impl Pool {
    pub fn new(placement: Placement, onnx: Cow<'static, [u8]>) -> Self {
        // A GPU is filled by batches, and one session keeps it within its memory limit.
        let size = if placement.provider == Provider::Cuda { 1 } else { placement.threads };
        let places = Mutex::new(std::iter::repeat_with(|| None).take(size).collect());
        Self { placement, onnx, places, returned: Condvar::new() }
    }

    /// Runs `work` on a session, and waits for one if all are in use.
    pub fn lend<T>(&self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let places = self.places.lock().unwrap_or_else(PoisonError::into_inner);
        let places = self.returned.wait_while(places, |places| places.is_empty());
        let mut place = places.unwrap_or_else(PoisonError::into_inner).pop().flatten();
        let result = catching(|| {
            let _inside = exit::enter()?;
            work(match &mut place {
                Some(session) => session,
                None => place.insert(self.placement.session(&self.onnx)?),
            })
        });
        self.places.lock().unwrap_or_else(PoisonError::into_inner).push(place);
        self.returned.notify_one();
        result
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let sessions = std::mem::take(self.places.get_mut().unwrap_or_else(PoisonError::into_inner));
        match exit::enter() {
            Ok(_inside) => drop(sessions),
            Err(_) => std::mem::forget(sessions),
        }
    }
}
