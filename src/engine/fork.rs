//! Tells a handle that it is in a forked child, where its threads are gone and its locks may be held for ever.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::error::{Error, Result};

/// Counted by a handler, since asking for the process id would cost every push a system call.
static FORKS: AtomicU32 = AtomicU32::new(0);

/// The process that made a handle.
#[derive(Debug, Clone, Copy)]
pub struct Owner(u32);

impl Owner {
    pub fn this_process() -> Self {
        #[cfg(unix)]
        {
            extern "C" fn count() {
                FORKS.fetch_add(1, Relaxed);
            }
            static WATCH: std::sync::Once = std::sync::Once::new();
            // SAFETY: the handler only touches an atomic, and its code stays mapped (see build.rs).
            WATCH.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(count)) });
        }
        Self(FORKS.load(Relaxed))
    }

    pub fn check(self) -> Result<()> {
        if self.0 == FORKS.load(Relaxed) {
            return Ok(());
        }
        Err(Error::State("the engine was made before fork(); make a new one in the child".into()))
    }
}
