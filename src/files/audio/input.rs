//! A buffered byte source that can look ahead and never seeks, so that files and pipes are read alike.

use std::io::{self, Read};

/// Few enough for a block and its floats to stay in the second-level cache, and more than any WAV block.
const BUFFER_BYTES: usize = 64 << 10;

pub struct Input {
    reader: Box<dyn Read + Send + Sync>,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    /// The bytes consumed so far.
    pub position: u64,
    /// The size of a regular file.
    pub length: Option<u64>,
}

impl Input {
    pub fn new(reader: Box<dyn Read + Send + Sync>, length: Option<u64>) -> Self {
        Self { reader, buffer: vec![0; BUFFER_BYTES].into(), start: 0, end: 0, position: 0, length }
    }

    /// All the bytes at hand, after waiting for `least` of them. Fewer come only at the end of the input.
    pub fn fill(&mut self, least: usize) -> io::Result<&[u8]> {
        if self.end - self.start < least {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            while self.end < least {
                match self.reader.read(&mut self.buffer[self.end..]) {
                    Ok(0) => break,
                    Ok(count) => self.end += count,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// The next `count` bytes, or fewer at the end of the input.
    pub fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        self.fill(count).map(|bytes| &bytes[..count.min(bytes.len())])
    }

    /// Passes over `count` bytes, or all that is left.
    pub fn skip(&mut self, mut count: u64) -> io::Result<()> {
        while count > 0 && !self.fill(1)?.is_empty() {
            let step = count.min((self.end - self.start) as u64);
            self.start += step as usize;
            self.position += step;
            count -= step;
        }
        Ok(())
    }
}

impl Read for Input {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill(1)?.read(out)?;
        self.skip(count as u64)?;
        Ok(count)
    }
}
