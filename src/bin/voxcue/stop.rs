//! How a command ends: its failures, their exit statuses, and Ctrl-C.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::ProgressBar;

use crate::text::printable;

/// The shell's status for a command that SIGINT ended.
pub const INTERRUPTED_STATUS: u8 = 130;

/// How long the work may take to unwind after Ctrl-C. It needs longer only when it is stuck on a pipe.
const GRACE: Duration = Duration::from_secs(3);

/// Why work ended early.
#[derive(Debug)]
pub enum Failure {
    /// The arguments make no sense together.
    Usage(String),
    /// An input, an output or the engine failed.
    Error(String),
    /// Whoever reads standard output has had enough.
    PipeClosed,
    /// Ctrl-C, or the rest of the run has ended.
    Stopped,
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    /// Puts the name of the file at fault before the cause, unless the cause has it already.
    pub fn naming(self, path: &Path) -> Self {
        let name = path.to_string_lossy();
        match self {
            Self::Error(cause) if !cause.starts_with(&format!("{name}:")) => Self::Error(format!("{name}: {cause}")),
            other => other,
        }
    }
}

impl From<voxcue::Error> for Failure {
    fn from(error: voxcue::Error) -> Self {
        if stopped() { Self::Stopped } else { Self::Error(error.to_string()) }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::PipeClosed } else { Self::Error(error.to_string()) }
    }
}

/// Writes a line to standard error. If even that is closed, there is nobody left to tell.
pub fn complain(message: &str) {
    let _ = io::stderr().write_all(format!("voxcue: {}\n", printable(message)).as_bytes());
}

/// Counts the inputs that failed while the rest went on.
#[derive(Default)]
pub struct Failures(pub usize);

impl Failures {
    /// Reports the failure of one input. Any other kind of failure ends the run.
    pub fn note(&mut self, failure: Failure, progress: &ProgressBar) -> Result<()> {
        let Failure::Error(message) = failure else { return Err(failure) };
        progress.suspend(|| complain(&message));
        self.0 += 1;
        Ok(())
    }
}

static STOPPED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C unwind the work, so that no half-written file stays behind.
pub fn catch_interrupt() -> Result<()> {
    let handler = || {
        stop();
        thread::sleep(GRACE);
        std::process::exit(INTERRUPTED_STATUS.into());
    };
    ctrlc::set_handler(handler).map_err(|error| Failure::Error(error.to_string()))
}

/// Asks all work to end.
pub fn stop() {
    STOPPED.store(true, Ordering::Relaxed);
}

fn stopped() -> bool {
    STOPPED.load(Ordering::Relaxed)
}

/// Fails once the work has been asked to end.
pub fn check() -> Result<()> {
    if stopped() { Err(Failure::Stopped) } else { Ok(()) }
}

/// Standard input, whose reads give up when the work is stopped even though the writer stays silent.
pub struct StoppableStdin {
    /// In a mutex only to be `Sync`, as the decoders demand.
    arrivals: Mutex<Receiver<io::Result<Vec<u8>>>>,
    current: io::Cursor<Vec<u8>>,
}

impl StoppableStdin {
    pub fn new() -> Self {
        let (sender, arrivals) = mpsc::sync_channel(2);
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let arrival = match io::stdin().read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                if sender.send(arrival).is_err() {
                    return;
                }
            }
        });
        Self { arrivals: Mutex::new(arrivals), current: io::Cursor::default() }
    }
}

impl Read for StoppableStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let arrivals = self.arrivals.get_mut().expect("never locked, so never poisoned");
        while self.current.position() == self.current.get_ref().len() as u64 {
            match arrivals.recv_timeout(Duration::from_millis(100)) {
                Ok(arrival) => self.current = io::Cursor::new(arrival?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) if stopped() => return Err(io::Error::other("stopped")),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.current.read(buffer)
    }
}
