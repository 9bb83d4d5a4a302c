//! The handle of an engine.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use super::options::{EngineOptions, LogLevel, StreamOptions};
use super::shared::{EngineStats, Shared};
use super::stream::Stream;
use crate::error::{Error, Result};
use crate::model::{Contract, Provider, Runtime};

/// Models, runtime and workers. One serves all calls, from any thread. Dropping it joins the workers; its streams then
/// refuse input, and can still be polled.
pub struct Engine {
    pub(super) shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
}

/// What an engine runs on, and with.
#[derive(Clone, Copy)]
pub struct EngineInfo<'a> {
    /// None if every detector is off.
    pub runtime: Option<&'a Runtime>,
    /// The provider in use, which is always the one that was asked for.
    pub provider: Provider,
    /// The instruction set of the signal processing.
    pub simd: &'static str,
    /// The number of worker threads.
    pub workers: usize,
    /// The anger model.
    pub anger: Option<&'a Contract>,
    /// Its second opinion.
    pub second_opinion: Option<&'a Contract>,
    /// The emphasis model.
    pub emphasis: Option<&'a Contract>,
}

impl Engine {
    /// Loads the runtime and the models, and starts the workers.
    pub fn new(options: EngineOptions) -> Result<Self> {
        let mut engine = Self { shared: Arc::new(Shared::new(&options)?), workers: Vec::new() };
        for number in 0..options.workers {
            let (shared, thread) =
                (engine.shared.clone(), std::thread::Builder::new().name(format!("voxcue-{number}")));
            let started = thread.spawn(move || shared.schedule.work(&shared));
            engine.workers.push(started.map_err(|cause| Error::Limit(format!("cannot start a worker: {cause}")))?);
        }
        let info = engine.info();
        if let Some(runtime) = info.runtime {
            let models = [info.anger, info.second_opinion, info.emphasis].into_iter().flatten();
            let names: Vec<&str> = models.map(|contract| contract.name.as_str()).collect();
            let (version, provider) = (&runtime.version, info.provider.name());
            let message = format!("loaded {} on ONNX Runtime {version} ({provider})", names.join(", "));
            engine.shared.log.say(LogLevel::Info, &message);
        }
        Ok(engine)
    }

    /// A stream for one speaker.
    pub fn stream(&self, options: StreamOptions) -> Result<Stream> {
        Stream::new(&self.shared, options)
    }

    /// What it runs on, and with.
    pub fn info(&self) -> EngineInfo<'_> {
        let models = &self.shared.models;
        EngineInfo {
            runtime: models.runtime,
            provider: self.shared.provider,
            simd: crate::dsp::vector::simd_level(),
            workers: self.shared.workers,
            anger: models.anger.as_ref().map(|model| model.contract()),
            second_opinion: models.second_opinion.as_ref().map(|model| model.contract()),
            emphasis: models.emphasis.as_ref().map(|model| model.contract()),
        }
    }

    /// Its counters.
    pub fn stats(&self) -> Result<EngineStats> {
        self.shared.owner.check().map(|()| self.shared.count(|stats| *stats))
    }

    /// Waits until streams have events, writes their tags to `tags`, and returns how many. That is 0 after `timeout` or
    /// [`Self::interrupt`]. Poll each until it is empty: only a new event lists it again.
    pub fn wait(&self, tags: &mut [u64], timeout: Option<Duration>) -> Result<usize> {
        self.shared.owner.check()?;
        if tags.is_empty() {
            return Err(Error::Argument("there is no room for a tag".into()));
        }
        Ok(self.shared.ready.wait(tags, timeout))
    }

    /// Makes one [`Self::wait`], now or later, return 0 instead of waiting.
    pub fn interrupt(&self) -> Result<()> {
        self.shared.owner.check().map(|()| self.shared.ready.interrupt())
    }

    /// A descriptor that is readable while [`Self::wait`] has tags. The engine owns it; do not read from it.
    pub fn descriptor(&self) -> Result<std::ffi::c_int> {
        self.shared.owner.check()?;
        #[cfg(unix)]
        return Ok(self.shared.ready.descriptor()?);
        #[cfg(not(unix))]
        return Err(Error::State("this system has no pollable descriptors; use wait".into()));
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let workers = std::mem::take(&mut self.workers);
        if self.shared.owner.check().is_err() {
            // A forked child has none of these threads, and the locks that they held stay held.
            return std::mem::forget((workers, self.shared.clone()));
        }
        self.shared.close();
        workers.into_iter().for_each(|worker| drop(worker.join()));
    }
}
