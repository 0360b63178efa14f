//! A quantized matrix, in memory or streamed a few tiles at a time.

use alloc::vec::Vec;

use dossier_storage::{File, Result};

use super::{
    container::{Container, Section, integer},
    functions::{narrow, shrink},
};
use crate::{
    Bits, Kernel, Q12, Threads, Work,
    kernel::tiles::{BLOCK, Block, Layout, ROWS, Sums, WORD},
    threads::share,
};

/// An input's shift is less than the first of these, so a sum is never shifted left.
pub(crate) const SHIFTS: core::ops::RangeInclusive<usize> = 26..=62;
/// With fewer multiply-adds, waking a thread costs more than it saves.
const WORTH_SHARING: usize = 1 << 16;

/// Rows of quantized weights. Whatever the input, no sum of their products can overflow.
pub struct Matrix {
    pub(crate) section: Section,
    pub(crate) layout: Layout,
    pub(crate) rows: usize,
    pub(crate) inputs: usize,
    /// A weight is its integer times its row's scale, over 2 to this power.
    pub(crate) shift: u32,
    pub(crate) bias: Vec<Q12>, // (rows) or none
}

/// A kernel, its threads, and the room that they work in.
pub(crate) struct Multiplier {
    pub(crate) kernel: Kernel,
    pub(crate) threads: Option<&'static dyn Threads>,
    pub(crate) work: Work,
    inputs: Vec<Block>, // (batch, the most blocks)
    shifts: Vec<u8>,    // (batch)
    sums: Vec<Sums>,    // (the most tiles, batch)
    streamed: Vec<u8>,
}

/// The sizes of a [`Multiplier`]'s buffers.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub(crate) batch: usize,
    pub(crate) inputs: usize,
    pub(crate) sums: usize,
    pub(crate) streamed: usize,
}

impl Room {
    pub(crate) fn bytes(self) -> usize {
        self.batch * (2 * self.inputs.next_multiple_of(BLOCK) + 1) + 4 * self.sums + self.streamed
    }

    /// `file` takes the blame if memory runs out.
    pub(crate) fn make(self, kernel: Kernel, file: &File) -> Result<Multiplier> {
        Ok(Multiplier {
            kernel,
            threads: None,
            work: Work::default(),
            inputs: file.buffer(self.batch * self.inputs.div_ceil(BLOCK), [0; BLOCK])?,
            shifts: file.buffer(self.batch, 0)?,
            sums: file.buffer(self.sums.div_ceil(ROWS), [0; ROWS])?,
            streamed: file.buffer(self.streamed, 0)?,
        })
    }
}

impl Matrix {
    pub(crate) fn open(head: &Container, name: &str, rows: usize, inputs: usize) -> Result<Self> {
        let (section, [bits, shift]) = head.section(name)?;
        let bits = Bits::new(bits).filter(|_| SHIFTS.contains(&shift));
        let layout = bits.map(|bits| Layout { bits, blocks: inputs.div_ceil(BLOCK) });
        let size = |layout: &Layout| (layout.words() * WORD).checked_mul(rows.div_ceil(ROWS));
        let layout =
            layout.filter(|l| size(l) == Some(section.len())).ok_or_else(|| head.bad(name))?;
        Ok(Self { section, layout, rows, inputs, shift: shift as u32, bias: Vec::new() })
    }

    pub(crate) fn tile_bytes(&self) -> usize {
        self.layout.words() * WORD
    }

    /// Its product with each of the vectors that `inputs` holds end to end.
    pub fn multiply(&self, kernel: Kernel, inputs: &[Q12]) -> Result<Vec<Q12>> {
        let (batch, file) = (inputs.len() / self.inputs, &self.section.file);
        let sums = batch * self.rows.next_multiple_of(ROWS);
        let room = Room { batch, inputs: self.inputs, sums, streamed: 0 };
        let mut outputs = file.buffer(batch * self.rows, Q12::ZERO)?;
        if batch > 0 {
            self.apply(&mut room.make(kernel, file)?, inputs, &mut outputs)?;
        }
        kernel.rest();
        Ok(outputs)
    }

    /// From (vectors, inputs) to (vectors, rows).
    pub(crate) fn apply(
        &self,
        with: &mut Multiplier,
        input: &[Q12],
        out: &mut [Q12],
    ) -> Result<()> {
        let (kernel, layout, vectors) = (with.kernel, self.layout, input.len() / self.inputs);
        let (inputs, shifts) = (&mut with.inputs[..vectors * layout.blocks], &mut with.shifts);
        kernel.vectorised(
            #[inline(always)]
            || {
                // Whatever lies past an input meets zero weights.
                let narrowed = inputs.chunks_mut(layout.blocks).zip(shifts.iter_mut());
                for (input, (blocks, shift)) in input.chunks_exact(self.inputs).zip(narrowed) {
                    *shift = narrow(input, blocks.as_flattened_mut());
                }
            },
        );

        let (tiles, size, shift) = (self.rows.div_ceil(ROWS), self.tile_bytes(), self.shift);
        (0..vectors).for_each(|_| with.work.add(self.rows * self.inputs, 0));
        with.work.add(0, self.section.len());
        let at_once =
            if self.section.held().is_some() { tiles } else { with.streamed.len() / size };
        let threads = with.threads.filter(|_| vectors * self.rows * self.inputs >= WORTH_SHARING);
        let parts = with.sums[..tiles * vectors].chunks_mut(at_once * vectors);
        for (start, sums) in (0..).step_by(at_once * size).zip(parts) {
            let part = start..start + sums.len() / vectors * size;
            let words = self.section.view(part, &mut with.streamed)?.as_chunks().0;
            share(threads, sums, vectors, &|first, sums| {
                let words =
                    &words[first * layout.words()..][..sums.len() / vectors * layout.words()];
                kernel.multiply_tiles(layout, words, inputs, sums);
                kernel.vectorised(
                    #[inline(always)]
                    || {
                        for (tile, sums) in
                            words.chunks(layout.words()).zip(sums.chunks_mut(vectors))
                        {
                            for (sums, &own) in sums.iter_mut().zip(shifts.iter()) {
                                scale(sums, &tile[0], shift - u32::from(own));
                            }
                        }
                    },
                );
            });
        }

        for (vector, out) in out.chunks_exact_mut(self.rows).take(vectors).enumerate() {
            let mut sums = with.sums[vector..].iter().step_by(vectors);
            let (whole, rest) = out.as_chunks_mut::<ROWS>();
            whole.iter_mut().zip(&mut sums).for_each(|(out, sums)| *out = sums.map(Q12));
            rest.iter_mut().zip(sums.flatten()).for_each(|(out, &sum)| out.0 = sum);
            out.iter_mut().zip(&self.bias).for_each(|(out, &bias)| *out = *out + bias);
        }
        Ok(())
    }

    /// Adds one row's weights to `out`.
    pub(crate) fn add_row(&self, with: &mut Multiplier, row: usize, out: &mut [Q12]) -> Result<()> {
        let start = row / ROWS * self.tile_bytes();
        let bytes = self.section.view(start..start + self.tile_bytes(), &mut with.streamed)?;
        let scale = i64::from(integer(bytes, row % ROWS) as i32);
        let tile = self.layout.tile(bytes.as_chunks().0);
        for (input, out) in out.iter_mut().enumerate() {
            *out =
                *out + shrink(i64::from(tile.weight(row % ROWS, input)) * scale, self.shift - 12);
        }
        Ok(())
    }
}

#[inline(always)]
fn scale(sums: &mut Sums, scales: &[u8; WORD], shift: u32) {
    for (sum, &scale) in sums.iter_mut().zip(scales.as_chunks().0) {
        *sum = shrink(i64::from(*sum) * i64::from(i32::from_le_bytes(scale)), shift).0;
    }
}
