//! Keeps threads out of ONNX Runtime while `exit()` destroys its statics, which would crash the host.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// Longer than any inference, and short enough not to hang a shutdown.
const PATIENCE: Duration = Duration::from_secs(10);
/// The runtime makes its statics as it first meets each operator, which stops after a few models.
const MAX_HANDLERS: usize = 32;

static EXITING: AtomicBool = AtomicBool::new(false);
static INSIDE: AtomicUsize = AtomicUsize::new(0);
/// The process whose threads `INSIDE` counts. A forked child has none of them.
static PROCESS: AtomicU32 = AtomicU32::new(0);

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
    PROCESS.compare_exchange(0, std::process::id(), SeqCst, SeqCst).ok();
    if HANDLERS.fetch_add(1, SeqCst) < MAX_HANDLERS {
        // SAFETY: the handler does not unwind, and its code stays mapped (see build.rs).
        unsafe { libc::atexit(wait_for_threads) };
    }
}

extern "C" fn wait_for_threads() {
    if EXITING.swap(true, SeqCst) || PROCESS.load(SeqCst) != std::process::id() {
        return;
    }
    let began = Instant::now();
    while INSIDE.load(SeqCst) > 0 && began.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}
