//! The recent part of an endless sequence, addressed by position in the whole.

use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub struct Track<T> {
    first: u64,
    pub items: Vec<T>,
}

impl<T: Copy> Track<T> {
    pub fn new() -> Self {
        Self { first: 0, items: Vec::new() }
    }

    pub fn start(&self) -> u64 {
        self.first
    }

    pub fn end(&self) -> u64 {
        self.first + self.items.len() as u64
    }

    /// The part of `range` that is held.
    pub fn get(&self, range: Range<u64>) -> &[T] {
        let index = |position: u64| (position.clamp(self.first, self.end()) - self.first) as usize;
        &self.items[index(range.start.min(range.end))..index(range.end)]
    }

    pub fn forget_before(&mut self, position: u64) {
        let count = position.clamp(self.first, self.end()) - self.first;
        self.items.drain(..count as usize);
        self.first += count;
    }

    /// Forgets everything, and goes on from `position`.
    pub fn restart(&mut self, position: u64) {
        self.items.clear();
        self.first = position;
    }

    /// Goes on from `position`, cutting the end off or filling up to it. At most `keep` items before it remain.
    pub fn resume(&mut self, position: u64, filler: T, keep: u64) {
        self.forget_before(position.saturating_sub(keep));
        if self.items.is_empty() || position < self.first {
            return self.restart(position);
        }
        self.items.resize((position - self.first) as usize, filler);
    }
}
