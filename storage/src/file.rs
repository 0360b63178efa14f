use alloc::{boxed::Box, format, string::String, vec::Vec};

use crate::{Cause, Error, Result, Source};

/// An open file that knows its name.
pub struct File {
    path: String,
    source: Box<dyn Source>,
}

impl File {
    /// Wraps `source`; errors will name `path`.
    pub fn new(path: String, source: Box<dyn Source>) -> Self {
        Self { path, source }
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// Fills `buffer` from `offset`.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.require(offset, buffer.len() as u64)?;
        let read = self.source.read_at(offset, buffer);
        read.map_err(|cause| Error::new(&self.path, cause))
    }

    /// The whole file as memory, where that needs no copy. It is only for files that never change.
    pub fn map(&self) -> Option<&[u8]> {
        self.source.map().filter(|bytes| bytes.len() as u64 == self.size())
    }

    /// Reads `length` bytes from `offset`. A range past the end is refused before any allocation.
    pub fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        self.require(offset, length as u64)?;
        let mut bytes = self.buffer(length, 0)?;
        self.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    /// Reads the whole file, unless it is longer than `limit` bytes.
    pub fn read_all(&self, limit: usize) -> Result<Vec<u8>> {
        let size = self.size();
        if size > limit as u64 {
            return Err(self.invalid(format!("has {size} bytes, and the limit is {limit}")));
        }
        self.read(0, size as usize)
    }

    /// Checks that the file holds `length` bytes at `offset`.
    pub fn require(&self, offset: u64, length: u64) -> Result<()> {
        let (needed, size) = (offset.saturating_add(length), self.size());
        if needed > size {
            return Err(self.invalid(format!("truncated: expected {needed} bytes, found {size}")));
        }
        Ok(())
    }

    /// Allocates room for part of this file, and blames the file if memory runs out.
    pub fn buffer<T: Clone>(&self, count: usize, fill: T) -> Result<Vec<T>> {
        let mut buffer = Vec::new();
        if buffer.try_reserve_exact(count).is_err() {
            let bytes = count.saturating_mul(size_of::<T>());
            return Err(Error::new(&self.path, Cause::OutOfMemory(bytes)));
        }
        buffer.resize(count, fill);
        Ok(buffer)
    }

    /// An error that says this file's contents are wrong.
    pub fn invalid(&self, problem: impl Into<String>) -> Error {
        Error::new(&self.path, Cause::Invalid(problem.into()))
    }
}
