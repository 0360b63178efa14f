//! The output head in 4 bits a weight, which gives an upper bound on every logit.
//!
//! A weight is its row's scale times one of 16 levels. So each input meets only 16 values, and a
//! row's sum is table look-ups and one multiply. Only rows whose bound can win need an exact score.

use alloc::{rc::Rc, vec::Vec};

use dossier_storage::{File, Result};

use crate::{Q12, basic::linear::Linear};

/// The bytes of a row that share one set of tables. That set, 8 KB, fits a 486's cache.
const BLOCK: usize = 8;
const LARGEST_SCALE: i32 = 32767;
/// Rounding would dominate a smaller one, and loosen every row's bound.
const SMALLEST_SCALE: i32 = 256;

type Block = [u8; BLOCK];
type Table = [i32; 256];

pub(crate) struct Sketch {
    levels: [Q12; 16],
    scales: Rc<Vec<Q12>>, // (rows)
    /// No row's error is longer than this times its scale. Nothing means that there is no error.
    spread: Option<Q12>,
    nibbles: Nibbles,
}

enum Nibbles {
    /// `[input][row]`, from this offset.
    Stored(Rc<File>, u64),
    /// `[input / 16][row]`, and a table for each byte of a block.
    Held(Vec<Block>, Vec<Table>),
}

impl Sketch {
    /// The sketch that a 4-bit head already is, unless its values could overflow a sum.
    pub(crate) fn stored(
        file: Rc<File>,
        offset: u64,
        levels: [Q12; 16],
        scales: Rc<Vec<Q12>>,
    ) -> Option<Self> {
        let is_usable = scales.len().is_multiple_of(2)
            && scales.iter().all(|scale| (0..=LARGEST_SCALE).contains(&scale.0))
            && levels.iter().all(|level| (-Q12::ONE..=Q12::ONE).contains(level));
        let nibbles = Nibbles::Stored(file, offset);
        is_usable.then_some(Self { levels, scales, spread: None, nibbles })
    }

    /// The memory that nibbles and tables take for `head`.
    pub(crate) fn bytes(head: &Linear) -> usize {
        (block_count(head) + size_of::<Table>()) * BLOCK
    }

    /// Rounds `head` to 4 bits, unless memory is short or its weights are too large.
    pub(crate) fn of(head: &Linear, errors: &mut [Q12]) -> Result<Option<Self>> {
        let rows = head.bias.len();
        let (Ok(mut scales), Some((mut blocks, tables))) =
            (head.file().buffer(rows, Q12(SMALLEST_SCALE)), room(head))
        else {
            return Ok(None);
        };
        head.scan(&mut |_, first, weights| {
            for (scale, weight) in scales[first..].iter_mut().zip(weights) {
                scale.0 = scale.0.max(weight.0.saturating_abs());
            }
        })?;
        if scales.iter().any(|scale| scale.0 > LARGEST_SCALE) {
            return Ok(None);
        }

        let levels: [Q12; 16] = core::array::from_fn(|n| Q12((2 * n as i32 - 15) * 4096 / 15));
        errors.fill(Q12::ZERO);
        head.scan(&mut |input, first, weights| {
            let (byte, shift) = place(input);
            let blocks = &mut blocks[input / 16 * rows + first..];
            let rows = blocks.iter_mut().zip(&scales[first..]).zip(&mut errors[first..]);
            for (((block, &scale), error), weight) in rows.zip(weights) {
                let nibble = ((15 * weight.0 + 16 * scale.0) / (2 * scale.0)) as usize & 15;
                block[byte] |= (nibble as u8) << shift;
                error.0 = error.0.saturating_add((weight.0 - (scale * levels[nibble]).0).pow(2));
            }
        })?;
        let spread = |(error, &scale): (&Q12, &Q12)| Q12(error.0.isqrt() + 1) / scale + Q12(1);
        let spread = errors.iter().zip(&scales).map(spread).max();
        let (scales, nibbles) = (Rc::new(scales), Nibbles::Held(blocks, tables));
        Ok((!errors.contains(&Q12(i32::MAX))).then_some(Self { levels, scales, spread, nibbles }))
    }

    /// Loads a stored sketch of `head`, and says whether there was room.
    pub(crate) fn hold(&mut self, head: &Linear) -> Result<bool> {
        let Some((mut blocks, tables)) = room(head) else { return Ok(false) };
        let rows = self.scales.len();
        for input in 0..head.inputs {
            let (byte, shift) = place(input);
            let line = &mut blocks[input / 16 * rows..][..rows];
            self.read_line(input, line, |[even, odd], packed| {
                even[byte] |= (packed & 15) << shift;
                odd[byte] |= (packed >> 4) << shift;
            })?;
        }
        self.nibbles = Nibbles::Held(blocks, tables);
        Ok(true)
    }

    /// Gives each pair of `rows` its stored byte for `input`.
    fn read_line<T>(
        &self,
        input: usize,
        rows: &mut [T],
        mut take: impl FnMut(&mut [T; 2], u8),
    ) -> Result<()> {
        const RUN: usize = 2048;
        let Nibbles::Stored(file, offset) = &self.nibbles else { return Ok(()) };
        let (pairs, mut run) = (rows.as_chunks_mut().0, [0; RUN]);
        for (start, pairs) in (input * pairs.len()..).step_by(RUN).zip(pairs.chunks_mut(RUN)) {
            file.read_at(offset + start as u64, &mut run[..pairs.len()])?;
            pairs.iter_mut().zip(&run).for_each(|(pair, &packed)| take(pair, packed));
        }
        Ok(())
    }

    /// Whether the head's own weights are these.
    pub(crate) fn is_exact(&self) -> bool {
        self.spread.is_none()
    }

    pub(crate) fn is_exact_and_held(&self) -> bool {
        self.is_exact() && matches!(self.nibbles, Nibbles::Held(..))
    }

    /// The sum of a row's products. The sketch must be in memory.
    pub(crate) fn row_sum(&self, input: &[Q12], row: usize) -> i64 {
        let Nibbles::Held(blocks, _) = &self.nibbles else { unreachable!() };
        let products = input.iter().enumerate().map(|(index, &x)| {
            let (byte, shift) = place(index);
            let nibble = blocks[index / 16 * self.scales.len() + row][byte] >> shift & 15;
            (x * (self.scales[row] * self.levels[usize::from(nibble)])).wide()
        });
        products.sum()
    }

    /// Sets each of `bounds` to no less than its row's logit. The input must fit 16 bits.
    pub(crate) fn bound(&mut self, input: &[Q12], bias: &[Q12], bounds: &mut [Q12]) -> Result<()> {
        let levels = self.levels;
        // Rounded up, as everything here is.
        let terms = |x: &Q12| levels.map(|level| ((x.0 * level.0) >> 12) + 1);
        // By Cauchy and Schwarz, a row's error adds at most its length times the input's.
        let length = input.iter().map(|x| x.wide() * x.wide()).sum::<i64>().isqrt() + 1;
        bounds.fill(self.spread.map_or(Q12::ZERO, |spread| Q12(length as i32) * spread + Q12(1)));
        if let Nibbles::Held(blocks, tables) = &mut self.nibbles {
            for (inputs, blocks) in input.chunks(2 * BLOCK).zip(blocks.chunks(bounds.len())) {
                for (byte, table) in tables.iter_mut().enumerate() {
                    let [low, high] =
                        [0, 1].map(|n| inputs.get(2 * byte + n).map_or([0; 16], terms));
                    for (sums, high) in table.as_chunks_mut::<16>().0.iter_mut().zip(&high) {
                        sums.iter_mut().zip(&low).for_each(|(sum, low)| *sum = low + high);
                    }
                }
                look_up(&tables.as_chunks().0[0], blocks, bounds);
            }
        } else {
            for (index, terms) in input.iter().map(terms).enumerate() {
                self.read_line(index, bounds, |[even, odd], packed| {
                    even.0 += terms[usize::from(packed & 15)];
                    odd.0 += terms[usize::from(packed >> 4)];
                })?;
            }
        }
        // Each weight and each product was truncated, which moved it by less than one.
        let size = input.iter().map(|x| x.0.abs()).sum::<i32>();
        let truncation = size / Q12::ONE.0 + input.len() as i32 + 2;
        for ((bound, &scale), bias) in bounds.iter_mut().zip(self.scales.iter()).zip(bias) {
            *bound = Q12((*bound * scale).0 + truncation) + *bias;
        }
        Ok(())
    }
}

/// Kept apart so that its loop has a 386's few registers to itself.
#[inline(never)]
fn look_up(tables: &[Table; BLOCK], blocks: &[Block], sums: &mut [Q12]) {
    for (sum, block) in sums.iter_mut().zip(blocks) {
        let term = |byte: usize| tables[byte][usize::from(block[byte])];
        sum.0 += term(0) + term(1) + term(2) + term(3) + term(4) + term(5) + term(6) + term(7);
    }
}

/// The byte of a block that holds an input's nibble, and the nibble's shift.
fn place(input: usize) -> (usize, usize) {
    (input / 2 % BLOCK, input % 2 * 4)
}

fn block_count(head: &Linear) -> usize {
    head.inputs.div_ceil(2 * BLOCK) * head.bias.len()
}

fn room(head: &Linear) -> Option<(Vec<Block>, Vec<Table>)> {
    let blocks = head.file().buffer(block_count(head), [0; BLOCK]).ok()?;
    Some((blocks, head.file().buffer(BLOCK, [0; 256]).ok()?))
}

#[cfg(test)]
mod tests {
    use alloc::borrow::Cow;

    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::basic::linear::tests::{fixed, layer};

    const INPUTS: usize = 19;
    const ROWS: usize = 6;

    fn values(count: usize) -> impl Strategy<Value = Vec<i32>> {
        prop_oneof![vec(-32767..=32767, count), vec(-3000..3000, count), vec(-3..3, count)]
    }

    /// How far each bound lies above its logit.
    fn margins(sketch: &mut Sketch, head: &Linear, input: &[Q12]) -> Vec<i32> {
        let mut bounds = [Q12::MIN; ROWS];
        sketch.bound(input, &head.bias, &mut bounds).unwrap();
        (0..ROWS).map(|row| bounds[row].0 - head.apply_one(input, row).unwrap().0).collect()
    }

    proptest! {
        #[test]
        fn no_logit_passes_its_bound(
            weights in values(INPUTS * ROWS), bias in values(ROWS), input in values(INPUTS),
        ) {
            let head = layer(&weights, &bias);
            let mut sketch = Sketch::of(&head, &mut [Q12::MIN; ROWS]).unwrap().unwrap();
            // An input that lies along a row's error is the worst for that row.
            let Nibbles::Held(blocks, _) = &sketch.nibbles else { unreachable!() };
            let worst: Vec<_> = (0..INPUTS).map(|i| {
                let level = sketch.levels[usize::from(blocks[i / 16 * ROWS][i / 2 % 8] >> (i % 2 * 4) & 15)];
                (weights[i * ROWS] - (sketch.scales[0] * level).0) * 12
            }).collect();
            for input in [input, worst] {
                prop_assert!(margins(&mut sketch, &head, &fixed(&input)).iter().all(|&m| m >= 0));
            }
        }

        #[test]
        fn a_stored_sketch_is_tight_and_exact(
            packed in vec(any::<u8>(), INPUTS * ROWS / 2), scales in vec(0..=32767, ROWS),
            levels: [i8; 16], input in values(INPUTS),
        ) {
            let (levels, input) = (levels.map(|level| Q12(i32::from(level) * 31)), fixed(&input));
            let level = |i: usize| levels[usize::from(packed[i / 2] >> (i % 2 * 4) & 15)];
            let weights: Vec<_> = (0..INPUTS * ROWS).map(|i| (Q12(scales[i % ROWS]) * level(i)).0).collect();
            let head = layer(&weights, &[0; ROWS]);
            let file = Rc::new(File::new("test".into(), Box::new(Cow::from(packed))));
            let mut sketch = Sketch::stored(file, 0, levels, Rc::new(fixed(&scales))).unwrap();
            let streamed = margins(&mut sketch, &head, &input);
            prop_assert!(streamed.iter().all(|margin| (0..512).contains(margin)));
            prop_assert!(sketch.hold(&head).unwrap());
            prop_assert_eq!(margins(&mut sketch, &head, &input), streamed);
            for row in 0..ROWS {
                prop_assert_eq!(sketch.row_sum(&input, row), head.apply_one(&input, row).unwrap().wide());
            }
        }
    }
}
