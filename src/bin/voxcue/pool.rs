//! Works on many files at once, and hands their results over in the files' order, in bounded memory.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::stop::{self, Failure, Result};

/// How many jobs each thread may run ahead of the oldest unfinished one: enough to ride out a long call among short ones.
const JOBS_AHEAD: usize = 32;
/// How many parts a job may have waiting before its thread pauses.
const PARTS_AHEAD: usize = 16;

/// Where a job sends its results, part by part.
pub struct Outbox<T>(SyncSender<Result<T>>);

impl<T> Outbox<T> {
    pub fn send(&self, part: T) -> Result<()> {
        self.0.send(Ok(part)).map_err(|_| Failure::Stopped)
    }
}

/// A job's parts as they come. If the job fails, its failure is the last.
pub type Inbox<T> = Receiver<Result<T>>;

/// Runs `work` on each job, and calls `take` on this thread for one job after another. If `take` fails, all work ends.
pub fn in_order<J: Sync, T: Send>(
    jobs: &[J],
    threads: Option<NonZeroUsize>,
    work: impl Fn(&J, &Outbox<T>) -> Result<()> + Sync,
    mut take: impl FnMut(&J, Inbox<T>, &ProgressBar) -> Result<()>,
) -> Result<()> {
    let cores = || thread::available_parallelism().ok();
    let threads = threads.or_else(cores).map_or(1, NonZeroUsize::get).min(jobs.len());
    let progress = progress_bar(jobs.len());
    let (announce, started) = sync_channel(threads * JOBS_AHEAD);
    let queue = Mutex::new((jobs.iter(), announce));
    // Jobs are announced under the lock that hands them out, which is what keeps their order.
    let next_job = || {
        let mut queue = queue.lock().ok()?;
        let job = queue.0.next()?;
        let (outbox, inbox) = sync_channel(PARTS_AHEAD);
        queue.1.send(inbox).ok().map(|()| (job, Outbox(outbox)))
    };
    let worker = || {
        while let Some((job, outbox)) = next_job() {
            let outcome = stop::check().and_then(|()| {
                catch_unwind(AssertUnwindSafe(|| work(job, &outbox)))
                    .unwrap_or_else(|_| Err(Failure::Error("internal error".into())))
            });
            if let Err(failure) = outcome {
                let _ = outbox.0.send(Err(failure));
            }
        }
    };
    thread::scope(|scope| {
        let run = || {
            for _ in 0..threads {
                thread::Builder::new().spawn_scoped(scope, worker)?;
            }
            for (job, inbox) in jobs.iter().zip(started) {
                take(job, inbox, &progress)?;
                stop::check()?;
                progress.inc(1);
            }
            Ok(())
        };
        run().inspect_err(|_| stop::stop())
    })
}

/// Drawn on standard error, and only if that is a terminal.
fn progress_bar(jobs: usize) -> ProgressBar {
    if jobs < 2 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left").expect("a valid template");
    ProgressBar::new(jobs as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
