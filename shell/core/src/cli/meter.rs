//! Counts what is read from a folder, and what that would cost on an old disk.

use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::cell::Cell;

use dossier_storage::{Cause, Encoding, File, Folder, Source, Storage};

/// A disk of the early 1990s gives a byte a microsecond, and takes this many to seek.
const SEEK_MICROSECONDS: u64 = 15_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Traffic {
    pub(super) bytes: u64,
    pub(super) reads: u64,
    pub(super) seeks: u64,
    /// Bytes between two reads that pass under the head in less time than a seek takes.
    passed: u64,
}

impl Traffic {
    pub(super) fn microseconds(self) -> u64 {
        self.bytes + self.passed + self.seeks * SEEK_MICROSECONDS
    }
}

#[derive(Clone, Default)]
pub(super) struct Meter(Rc<Counts>);

#[derive(Default)]
struct Counts {
    traffic: Cell<Traffic>,
    opened: Cell<usize>,
    /// The file that was read last, by its place in the order of opening, and where that ended.
    head: Cell<(usize, u64)>,
}

impl Meter {
    /// `inner`, under the name `path`.
    pub(super) fn watch(&self, inner: Folder, path: &str) -> Folder {
        Folder::new(Rc::new(MeteredFolder { inner, prefix: path.len(), meter: self.clone() }), path)
    }

    /// What was read since the last call.
    pub(super) fn take(&self) -> Traffic {
        self.0.traffic.take()
    }
}

struct MeteredFolder {
    inner: Folder,
    prefix: usize,
    meter: Meter,
}

impl MeteredFolder {
    fn within<'a>(&self, path: &'a str) -> &'a str {
        // With no prefix, a slash at the start is the root's.
        if self.prefix == 0 { path } else { path[self.prefix..].trim_start_matches(['/', '\\']) }
    }
}

impl Storage for MeteredFolder {
    fn open(&self, path: &str) -> Result<Box<dyn Source>, Cause> {
        let inner = self.inner.open(self.within(path)).map_err(|error| error.cause().clone())?;
        let counts = self.meter.0.clone();
        counts.opened.update(|count| count + 1);
        Ok(Box::new(MeteredFile { inner, number: counts.opened.get(), counts }))
    }

    fn list(&self, path: &str) -> Result<Vec<String>, Cause> {
        self.inner.folder(self.within(path)).list().map_err(|error| error.cause().clone())
    }

    fn encoding(&self) -> Encoding {
        self.inner.encoding()
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        self.inner.stamp(self.within(path))
    }

    fn resolve(&self, path: &str) -> String {
        self.inner.resolve(self.within(path))
    }
}

struct MeteredFile {
    inner: File,
    number: usize,
    counts: Rc<Counts>,
}

impl Source for MeteredFile {
    fn size(&self) -> u64 {
        self.inner.size()
    }

    fn map(&self) -> Option<&[u8]> {
        self.inner.map()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Cause> {
        let (mut traffic, length) = (self.counts.traffic.get(), buffer.len() as u64);
        let (file, end) = self.counts.head.replace((self.number, offset + length));
        match offset.checked_sub(end) {
            Some(gap @ ..SEEK_MICROSECONDS) if file == self.number => traffic.passed += gap,
            _ => traffic.seeks += 1,
        }
        (traffic.bytes, traffic.reads) = (traffic.bytes + length, traffic.reads + 1);
        self.counts.traffic.set(traffic);
        self.inner.read_at(offset, buffer).map_err(|error| error.cause().clone())
    }
}

#[cfg(test)]
mod tests {
    use dossier_storage::Memory;

    use super::*;

    #[test]
    fn only_a_step_back_a_long_one_or_another_file_is_a_seek() {
        let (files, meter) = (Memory::default(), Meter::default());
        files.insert("M/A", vec![0; 40_000]);
        let folder = meter.watch(files.root().folder("M"), "M");
        let [one, other] = [(); 2].map(|()| folder.open("A").unwrap());
        for (file, offset) in
            [(&one, 0), (&one, 10), (&one, 120), (&one, 30_000), (&one, 0), (&other, 10)]
        {
            file.read(offset, 10).unwrap();
        }
        assert_eq!(meter.take(), Traffic { bytes: 60, reads: 6, seeks: 4, passed: 100 });
    }
}
