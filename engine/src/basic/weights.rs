use alloc::{boxed::Box, vec::Vec};

use dossier_storage::{File, Result};

use crate::{
    Q12,
    basic::functions::{ExpTable, Norm},
    basic::head::Head,
    basic::linear::Linear,
    budget::Budget,
};

/// A tensor in its file, read a run of values at a time.
pub(crate) trait Tensor {
    /// Fills `values` from flat index `start`.
    fn read(&self, start: usize, values: &mut [Q12]) -> Result<()>;

    /// The file that takes the blame if memory runs out.
    fn file(&self) -> &File;
}

pub(crate) struct Weights {
    /// A step needs one row of this, so it is never loaded.
    pub(crate) tokens: Box<dyn Tensor>, // (V, E)
    pub(crate) positions: Table, // (P, E)
    pub(crate) layers: Vec<Layer>,
    pub(crate) final_norm: Norm,
    pub(crate) head: Head,
    pub(crate) exp: ExpTable,
}

pub(crate) struct Layer {
    pub(crate) attention_norm: Norm,
    pub(crate) query: Linear,      // E to E
    pub(crate) key: Linear,        // E to E
    pub(crate) value: Linear,      // E to E
    pub(crate) projection: Linear, // E to E
    pub(crate) feed_norm: Norm,
    pub(crate) expand: Linear,   // E to F
    pub(crate) contract: Linear, // F to E
}

impl Layer {
    pub(crate) fn linears(&mut self) -> [&mut Linear; 6] {
        let Self { query, key, value, projection, expand, contract, .. } = self;
        [query, key, value, projection, expand, contract]
    }
}

/// A tensor whose rows are looked up, in memory if there is room.
pub(crate) struct Table {
    source: Box<dyn Tensor>,
    count: usize,
    held: Option<Vec<Q12>>,
}

impl Table {
    pub(crate) fn new(source: Box<dyn Tensor>, count: usize) -> Self {
        Self { source, count, held: None }
    }

    pub(crate) fn hold(&mut self, budget: &mut Budget) -> Result<()> {
        if let Some(mut values) = room(&*self.source, self.count, budget) {
            self.source.read(0, &mut values)?;
            self.held = Some(values);
        }
        Ok(())
    }

    pub(crate) fn read(&self, start: usize, values: &mut [Q12]) -> Result<()> {
        let Some(held) = &self.held else { return self.source.read(start, values) };
        values.copy_from_slice(&held[start..][..values.len()]);
        Ok(())
    }
}

/// Zeros for `count` values of `tensor`, if both the budget and the machine have room.
pub(crate) fn room<T: Clone + Default>(
    tensor: &dyn Tensor,
    count: usize,
    budget: &mut Budget,
) -> Option<Vec<T>> {
    let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= budget.0)?;
    let values = tensor.file().buffer(count, T::default()).ok()?;
    budget.take(bytes).then_some(values)
}
