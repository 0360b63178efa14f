//! `GPT2FX.BIN`: headerless Q20.12 tensors, end to end.
//!
//! Each tensor holds all the layers before the next begins. Matrices are `[input][output]`.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use dossier_storage::{File, Result};

use crate::{Config, Q12, basic::functions::Norm, basic::linear::Linear, basic::weights::Tensor};

pub(crate) fn parameter_count(config: &Config) -> u64 {
    let &Config { vocabulary, context, width, layers, hidden, .. } = config;
    let [v, p, e, l, f] = [vocabulary, context, width, layers, hidden].map(|n| n as u64);
    let layer = 4 * e + 4 * (e * e + e) + (e * f + f) + (f * e + e);
    (v + p) * e + l * layer + 2 * e + (e * v + v)
}

/// Lays tensors out one after another. It reads nothing.
pub(super) struct Cursor<'a> {
    file: &'a Rc<File>,
    offset: u64,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(file: &'a Rc<File>) -> Self {
        Self { file, offset: 0 }
    }

    pub(super) fn tensor(&mut self, count: usize) -> FixedTensor {
        let tensor = FixedTensor { file: self.file.clone(), offset: self.offset };
        self.offset += 4 * count as u64;
        tensor
    }

    pub(super) fn norms(&mut self, layers: usize, width: usize) -> Norms {
        Norms { gain: self.tensor(layers * width), bias: self.tensor(layers * width), width }
    }

    pub(super) fn linears(&mut self, layers: usize, inputs: usize, outputs: usize) -> Linears {
        let weight = self.tensor(layers * inputs * outputs);
        Linears { weight, bias: self.tensor(layers * outputs), inputs, outputs }
    }
}

pub(crate) struct FixedTensor {
    pub(crate) file: Rc<File>,
    pub(crate) offset: u64,
}

impl FixedTensor {
    /// The part from flat index `start` on.
    pub(super) fn starting_at(&self, start: usize) -> Self {
        Self { file: self.file.clone(), offset: self.offset + 4 * start as u64 }
    }

    pub(super) fn load(&self, start: usize, count: usize) -> Result<Vec<Q12>> {
        let mut values = self.file.buffer(count, Q12::ZERO)?;
        self.read(start, &mut values)?;
        Ok(values)
    }
}

impl Tensor for FixedTensor {
    fn read(&self, start: usize, values: &mut [Q12]) -> Result<()> {
        const RUN: usize = 1024;
        let mut raw = [[0; 4]; RUN];
        for (run, values) in values.chunks_mut(RUN).enumerate() {
            let raw = &mut raw[..values.len()];
            self.file
                .read_at(self.offset + 4 * (start + run * RUN) as u64, raw.as_flattened_mut())?;
            values.iter_mut().zip(raw).for_each(|(to, from)| to.0 = i32::from_le_bytes(*from));
        }
        Ok(())
    }

    fn file(&self) -> &File {
        &self.file
    }
}

/// One norm for each layer.
pub(super) struct Norms {
    gain: FixedTensor,
    bias: FixedTensor,
    width: usize,
}

impl Norms {
    pub(super) fn load(&self, layer: usize) -> Result<Norm> {
        let load = |tensor: &FixedTensor| tensor.load(layer * self.width, self.width);
        Ok(Norm { gain: load(&self.gain)?, bias: load(&self.bias)? })
    }
}

/// One linear layer for each layer.
pub(super) struct Linears {
    pub(super) weight: FixedTensor,
    pub(super) bias: FixedTensor,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
}

impl Linears {
    pub(super) fn load(&self, layer: usize) -> Result<Linear> {
        let bias = self.bias.load(layer * self.outputs, self.outputs)?;
        let weights = self.weight.starting_at(layer * self.inputs * self.outputs);
        Ok(Linear::new(Box::new(weights), self.inputs, bias))
    }
}
