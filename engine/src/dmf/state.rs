//! Every buffer that a model file's forward pass writes. All are made when it is opened.

use alloc::vec::Vec;

use dossier_storage::{Cause, Error, File, Result};

use super::{
    attention::{Cache, Slots},
    matrix::{Multiplier, Room},
};
use crate::{Config, Kernel, Manifest, Q12, kernel::tiles::ROWS};

pub(crate) struct State {
    pub(crate) multiplier: Multiplier,
    /// B: how many tokens of a prompt share one reading of the weights.
    pub(super) batch: usize,
    pub(super) x: Vec<Q12>,           // (B, E) the residual stream
    pub(super) normed: Vec<Q12>,      // (B, E) or what attention gives
    pub(super) update: Vec<Q12>,      // (B, E) queries, or what a block adds to the stream
    pub(super) wide: Vec<Q12>,        // (B, keys and values) or (B, F or 2F)
    pub(super) activated: Vec<Q12>,   // (B, F)
    pub(super) turns: Vec<[i32; 2]>,  // (B, D / 2) cosines and sines
    pub(super) queries: Vec<i16>,     // (B, H, D)
    pub(super) query_shifts: Vec<u8>, // (B, H)
    pub(super) attended: Vec<Q12>,    // (H, B, D + the slots in use)
    pub(super) caches: Vec<Cache>,    // (L)
    pub(crate) logits: Vec<Q12>,      // (outputs)
}

/// What decides the size of a [`State`].
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) manifest: &'a Manifest,
    pub(super) slots: Slots,
    pub(super) batch: usize,
    /// The bytes of weights that are read at once.
    pub(super) streamed: usize,
}

impl Plan<'_> {
    fn widest(self) -> usize {
        self.manifest.expanded().max(self.manifest.key_and_value())
    }

    fn room(self) -> Room {
        let (Config { width, hidden, .. }, batch) = (self.manifest.config, self.batch);
        let rows = self.widest().max(width).next_multiple_of(ROWS);
        let sums = (batch * rows).max(self.manifest.outputs.next_multiple_of(ROWS));
        Room { batch, inputs: width.max(hidden), sums, streamed: self.streamed }
    }

    fn attended(self) -> usize {
        self.manifest.config.heads * (self.manifest.channels() + self.slots.0)
    }

    pub(super) fn bytes(self) -> usize {
        let (Config { width, hidden, heads, layers, .. }, manifest) =
            (self.manifest.config, self.manifest);
        let values = 3 * width + self.widest() + hidden + manifest.channels() + self.attended();
        let slot = 2 * manifest.key_and_value() + 2 * manifest.key_heads;
        let for_each_token = values.saturating_mul(4).saturating_add(2 * width + heads);
        (self.room().bytes() + 4 * manifest.outputs)
            .saturating_add(for_each_token.saturating_mul(self.batch))
            .saturating_add((layers * self.slots.0).saturating_mul(slot))
    }

    /// `file` takes the blame if memory runs out.
    pub(super) fn make(self, file: &File) -> Result<State> {
        let Self { manifest, slots, batch, .. } = self;
        let Config { width, hidden, heads, layers, .. } = manifest.config;
        let (key_heads, channels) = (manifest.key_heads, manifest.channels());
        let zeros = |count| file.buffer(batch * count, Q12::ZERO);
        let cache = |_| -> Result<Cache> {
            let values = reserve(slots.0 * manifest.key_and_value(), file)?;
            Ok(Cache {
                values,
                shifts: reserve(slots.0 * 2 * key_heads, file)?,
                slots,
                key_heads,
                channels,
            })
        };
        Ok(State {
            multiplier: self.room().make(Kernel::best(), file)?,
            batch,
            x: zeros(width)?,
            normed: zeros(width)?,
            update: zeros(width)?,
            wide: zeros(self.widest())?,
            activated: zeros(hidden)?,
            turns: reserve(batch * channels / 2, file)?,
            queries: file.buffer(batch * width, 0)?,
            query_shifts: file.buffer(batch * heads, 0)?,
            attended: reserve(batch * self.attended(), file)?,
            caches: (0..layers).map(cache).collect::<Result<_>>()?,
            logits: file.buffer(manifest.outputs, Q12::ZERO)?,
        })
    }
}

fn reserve<T>(count: usize, file: &File) -> Result<Vec<T>> {
    let (mut room, shortage) = (Vec::new(), Cause::OutOfMemory(count * size_of::<T>()));
    room.try_reserve_exact(count).map(|()| room).map_err(|_| Error::new(file.path(), shortage))
}
