//! Which streams have events, for a host that serves many of them from one thread.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;
#[cfg(unix)]
use std::{io::Read, io::Write, os::fd::AsRawFd, os::fd::RawFd, os::unix::net::UnixStream};

use super::lock;

/// A stream's place in the list. It goes stale when the stream is taken from the list.
pub type Ticket = Option<u64>;

#[derive(Default)]
struct List {
    /// By ticket, so oldest first.
    tags: BTreeMap<u64, u64>,
    next_ticket: u64,
    interrupted: bool,
    /// The end that the host polls, the end that is written to, and whether a byte lies between them.
    #[cfg(unix)]
    signal: Option<(UnixStream, UnixStream, bool)>,
}

impl List {
    /// Keeps the descriptor readable exactly while the list is not empty.
    fn update_signal(&mut self) {
        #[cfg(unix)]
        if let Some((reader, writer, raised)) = self.signal.as_mut().filter(|signal| signal.2 == self.tags.is_empty()) {
            // Neither end blocks, and one byte always fits.
            let _ = if *raised { reader.read(&mut [0]) } else { writer.write(&[0]) };
            *raised = !*raised;
        }
    }
}

#[derive(Default)]
pub struct Ready {
    list: Mutex<List>,
    changed: Condvar,
}

impl Ready {
    pub fn add(&self, ticket: &mut Ticket, tag: u64) {
        let mut list = lock(&self.list);
        if ticket.is_none_or(|ticket| !list.tags.contains_key(&ticket)) {
            let number = *ticket.insert(list.next_ticket);
            list.next_ticket += 1;
            list.tags.insert(number, tag);
            list.update_signal();
            drop(list);
            self.changed.notify_one();
        }
    }

    pub fn remove(&self, ticket: &mut Ticket) {
        if let Some(ticket) = ticket.take() {
            let mut list = lock(&self.list);
            list.tags.remove(&ticket);
            list.update_signal();
        }
    }

    pub fn wait(&self, tags: &mut [u64], timeout: Option<Duration>) -> usize {
        let idle = |list: &mut List| list.tags.is_empty() && !list.interrupted;
        let waited = self.changed.wait_timeout_while(lock(&self.list), timeout.unwrap_or(Duration::MAX), idle);
        let mut list = waited.unwrap_or_else(PoisonError::into_inner).0;
        let count = tags.iter_mut().map_while(|slot| list.tags.pop_first().map(|(_, tag)| *slot = tag)).count();
        list.interrupted &= count > 0;
        list.update_signal();
        count
    }

    pub fn interrupt(&self) {
        lock(&self.list).interrupted = true;
        self.changed.notify_one();
    }

    #[cfg(unix)]
    pub fn descriptor(&self) -> std::io::Result<RawFd> {
        let mut list = lock(&self.list);
        let descriptor = match &list.signal {
            Some((reader, ..)) => reader.as_raw_fd(),
            None => {
                let (reader, writer) = UnixStream::pair()?;
                reader.set_nonblocking(true)?;
                list.signal.insert((reader, writer, false)).0.as_raw_fd()
            }
        };
        list.update_signal();
        Ok(descriptor)
    }
}
