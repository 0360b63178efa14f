//! What a model may take, and what it took.

use alloc::format;

use dossier_storage::{Cause, Error, Result};

/// The limits that a model is opened within. None of them depends on another.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The most memory to keep. The rest is streamed, and the tokens do not change.
    pub bytes: Option<usize>,
    /// How many positions a model file sees: 1,024 unless this says, and never more than its own.
    pub context: Option<usize>,
    /// Past this many positions, a model file attends only to the first block and recent ones.
    pub sparse_after: Option<usize>,
}

/// What a model keeps in memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// Its weights, vocabulary, cache and scratch space.
    pub bytes: usize,
    /// How many of its matrices are in memory.
    pub resident: usize,
    /// How many are read from the disk for each token.
    pub streamed: usize,
}

/// The bytes that may still be spent on speed.
pub(crate) struct Budget(pub(crate) usize);

impl Budget {
    /// Refuses the model at `path` unless there are `needed` bytes.
    pub(crate) fn require(&self, needed: usize, path: &str) -> Result<()> {
        if needed <= self.0 {
            return Ok(());
        }
        let (needed, budget) = (needed.div_ceil(1024), self.0 / 1024);
        let problem = format!("needs {needed} KB of memory, and has {budget} KB");
        Err(Error::new(path, Cause::System(problem)))
    }

    /// Spends `bytes` if there are that many.
    pub(crate) fn take(&mut self, bytes: usize) -> bool {
        self.0.checked_sub(bytes).map(|left| self.0 = left).is_some()
    }
}

/// A count of the costs that an emulator hides and a real board does not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Products of two variables, counted loop by loop. A model file counts only its matrices'.
    pub multiplies: u64,
    /// The bytes of weights that the loops passed over, in memory or on disk.
    pub weight_bytes: u64,
}

impl Work {
    pub(crate) fn add(&mut self, multiplies: usize, weight_bytes: usize) {
        self.multiplies += multiplies as u64;
        self.weight_bytes += weight_bytes as u64;
    }
}
