//! Keeps threads out of ONNX Runtime while `exit()` destroys its statics, which would crash the host.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// Longer than any inference, and short enough not to hang a shutdown.
const PATIENCE: Duration = Duration::from_secs(10);
/// The runtime makes its statics as it first meets each operator, which stops after a few models.
const MAX_HANDLERS: usize = 32;

static EXITING: AtomicBool = AtomicBool::new(false);
static INSIDE: AtomicUsize = AtomicUsize::new(0);

/// While it lives, `exit()` waits.
pub struct Inside(());

/// Fails once the process has begun to exit.
pub fn enter() -> Result<Inside> {
    INSIDE.fetch_add(1, SeqCst);
    let inside = Inside(());
    if EXITING.load(SeqCst) { Err(Error::State("the process is exiting".into())) } else { Ok(inside) }
}

impl Drop for Inside {
    fn drop(&mut self) {
        INSIDE.fetch_sub(1, SeqCst);
    }
}

/// Exit handlers run last to first, so this is called again whenever the runtime may have made new statics.
pub fn guard_statics_made_so_far() {
    static HANDLERS: AtomicUsize = AtomicUsize::new(0);
    let earlier = HANDLERS.fetch_add(1, SeqCst);
    #[cfg(unix)]
    if earlier == 0 {
        /// A forked child has none of the threads that were inside.
        extern "C" fn forget_threads() {
            INSIDE.store(0, SeqCst);
        }
        // SAFETY: the handler only touches an atomic, and its code stays mapped (see build.rs).
        unsafe { libc::pthread_atfork(None, None, Some(forget_threads)) };
    }
    if earlier < MAX_HANDLERS {
        // SAFETY: the handler does not unwind, and its code stays mapped (see build.rs).
        unsafe { libc::atexit(wait_for_threads) };
    }
}

extern "C" fn wait_for_threads() {
    if EXITING.swap(true, SeqCst) {
        return;
    }
    let began = Instant::now();
    while INSIDE.load(SeqCst) > 0 && began.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}
