//! One turn of work on some streams: analyse what each has queued, run their jobs in batches, and publish the events.
//! A worker and an inline push do the same.

use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use super::core::{Core, Work};
use super::lock;
use super::options::Overload;
use super::shared::Shared;
use crate::detect::Job;
use crate::error::{Result, catching};

/// A live stream that has waited this long for its turn gets no second opinion.
const BEHIND: Duration = Duration::from_millis(250);

struct Taken<'a> {
    core: &'a Core,
    work: MutexGuard<'a, Work>,
    sequence: u64,
    call: u64,
    hurried: bool,
}

impl<'a> Taken<'a> {
    fn new(shared: &Shared, core: &'a Core) -> Option<Self> {
        let mut work = lock(&core.work);
        if core.is_stopped() {
            return None;
        }
        let mut inbox = lock(&core.inbox);
        inbox.take(&mut work.spare);
        let (sequence, call, scheduled) = (inbox.sequence, inbox.calls, inbox.scheduled);
        drop(inbox);
        let hurried =
            core.options.overload == Overload::Drop && scheduled.is_some_and(|since| since.elapsed() > BEHIND);
        let Work { detector, spare } = &mut *work;
        let played = catching(|| {
            spare.play(detector);
            Ok(())
        });
        played.map_err(|cause| core.fail(shared, cause)).ok().map(|()| Self { core, work, sequence, call, hurried })
    }

    /// Publishes what the answers so far allow, and returns whether jobs remain.
    fn publish(&mut self, shared: &Shared) -> bool {
        let (detector, mut events) = (&mut self.work.detector, Vec::new());
        let resolved = catching(|| detector.resolve(self.hurried, &mut events));
        let more = resolved.is_ok() && detector.jobs().next().is_some();
        let done = (resolved.is_ok() && !more).then_some(self.sequence);
        self.core.publish(shared, detector.tally(), &mut events, self.call, done);
        resolved.unwrap_or_else(|cause| self.core.fail(shared, cause));
        more && !self.core.is_stopped()
    }
}

pub fn take_turn(shared: &Shared, cores: &[Arc<Core>]) {
    // Most turns of a stream ask for no model, and those are published at once.
    let taken = cores.iter().filter_map(|core| Taken::new(shared, core));
    let mut taken: Vec<_> = taken.filter_map(|mut stream| stream.publish(shared).then_some(stream)).collect();
    while !taken.is_empty() {
        run_jobs(shared, taken.iter_mut().flat_map(|stream| stream.work.detector.jobs()).collect());
        taken.retain_mut(|stream| stream.publish(shared));
    }
}

/// Answers every job. Only inputs of one length share a batch, since padding would change their scores.
pub fn run_jobs(shared: &Shared, mut jobs: Vec<&mut Job>) {
    let key = |job: &Job| (Arc::as_ptr(&job.model), job.input.len());
    jobs.sort_by_key(|job| key(job));
    for alike in jobs.chunk_by_mut(|a, b| key(a) == key(b)) {
        for batch in alike.chunks_mut(shared.provider.max_batch()) {
            let Err(cause) = run_batch(shared, batch) else { continue };
            // One input may be to blame, and only its stream should fail.
            let alone = batch.len() == 1;
            for job in batch.chunks_mut(1) {
                let outcome = if alone { Err(cause.clone()) } else { run_batch(shared, job) };
                outcome.unwrap_or_else(|cause| job[0].answer = Some(Err(cause)));
            }
        }
    }
}

fn run_batch(shared: &Shared, batch: &mut [&mut Job]) -> Result<()> {
    let (model, inputs) = (&batch[0].model, batch.iter().map(|job| &job.input[..]).collect::<Vec<_>>());
    let outputs = model.run(&inputs).map_err(|cause| cause.about_model(&model.contract().name))?;
    shared
        .count(|stats| (stats.batches, stats.inferences) = (stats.batches + 1, stats.inferences + batch.len() as u64));
    for (job, output) in batch.iter_mut().zip(outputs) {
        (job.input, job.answer) = (Vec::new(), Some(Ok(output)));
    }
    Ok(())
}
