//! A resident output head in 2 bits a weight, which gives an upper bound on every logit.
//!
//! A weight is about its row's scale times -3, -1, 1 or 3. So a byte holds four, a row's sum is 12
//! look-ups for 48 inputs, and what rounding lost adds at most its length times the input's. The
//! bounds are looser than a [sketch](super::sketch)'s, but here an exact score is cheap.

use alloc::vec::Vec;

use super::linear::Linear;
use crate::{Q12, Work};

/// The bytes of a row that share one set of tables.
const BLOCK: usize = 12;
const INPUTS: usize = 4 * BLOCK;

type Block = [u8; BLOCK];
type Table = [i32; 256];

pub(crate) struct Outline {
    codes: Vec<Block>, // (inputs / 48, rows)
    /// Each row's scale, and the length of its error.
    sizes: Vec<[u16; 2]>, // (rows)
    tables: Vec<Table>, // (BLOCK)
    /// It is drawn on first use, since a vector kernel never needs it. Weights may prove too large.
    is_usable: Option<bool>,
}

impl Outline {
    pub(crate) fn bytes(head: &Linear) -> usize {
        (head.inputs.div_ceil(INPUTS) * BLOCK + 4) * head.bias.len() + BLOCK * size_of::<Table>()
    }

    /// Makes room for one, if there is any.
    pub(crate) fn new(head: &Linear) -> Option<Self> {
        let (file, rows) = (head.file(), head.bias.len());
        let codes = file.buffer(head.inputs.div_ceil(INPUTS) * rows, [0; BLOCK]).ok()?;
        let (sizes, tables) = (file.buffer(rows, [0; 2]).ok()?, file.buffer(BLOCK, [0; 256]).ok()?);
        Some(Self { codes, sizes, tables, is_usable: None })
    }

    fn draw(&mut self, head: &Linear) -> Option<()> {
        let rows = self.sizes.len();
        for (row, sizes) in self.sizes.iter_mut().enumerate() {
            let weights = &head.narrow_row(row)?[..head.inputs];
            // For bell-shaped weights, the best step is 5/8 of their mean size.
            let total: u32 = weights.iter().map(|weight| u32::from(weight.unsigned_abs())).sum();
            let (scale, mut square) = ((total / 8 * 5 / weights.len() as u32) as i32, 0u32);
            for (block, weights) in weights.chunks(INPUTS).enumerate() {
                for (byte, four) in self.codes[block * rows + row].iter_mut().zip(weights.chunks(4))
                {
                    for &weight in four.iter().rev() {
                        let weight = i32::from(weight);
                        let code = [-2 * scale, 0, 2 * scale]
                            .iter()
                            .filter(|&&edge| weight >= edge)
                            .count() as i32;
                        let error = (weight - (2 * code - 3) * scale).unsigned_abs();
                        (*byte, square) =
                            (*byte << 2 | code as u8, square.checked_add(error * error)?);
                    }
                }
            }
            let length = square.isqrt() + 1;
            *sizes = [scale as u16, i16::try_from(length).ok()? as u16];
        }
        Some(())
    }

    /// Sets each of `bounds` to no less than its row's logit, and says whether it could.
    /// The input must fit 16 bits.
    pub(crate) fn bound(
        &mut self,
        head: &Linear,
        input: &[Q12],
        bounds: &mut [Q12],
        work: &mut Work,
    ) -> bool {
        if self.is_usable.is_none() {
            let are_biases_small = head.bias.iter().all(|bias| bias.0.unsigned_abs() < 1 << 29);
            self.is_usable = Some(are_biases_small && self.draw(head).is_some());
        }
        // Sums and the length are cut to 15 bits, so that their products with 15 more fit 32.
        let size: u32 = input.iter().map(|x| 3 * x.0.unsigned_abs()).sum();
        let shift = (u32::BITS - size.leading_zeros()).saturating_sub(14);
        if self.is_usable != Some(true) || shift > 10 {
            return false;
        }
        let length =
            (input.iter().map(|x| x.wide() * x.wide()).sum::<i64>().isqrt() >> shift) as i32 + 1;
        let (rows, last) = (bounds.len(), input.len().div_ceil(INPUTS) - 1);
        for (number, (inputs, codes)) in
            input.chunks(INPUTS).zip(self.codes.chunks(rows)).enumerate()
        {
            tabulate(inputs, shift, &mut self.tables);
            let tables = &self.tables.as_chunks().0[0];
            // Each product was truncated, which moved it by less than one.
            let finish = Finish { length, shift: 12 - shift, slack: input.len() as i32 + 1 };
            match (number == 0, number == last) {
                (true, true) => {
                    finish.rows::<false>(tables, codes, &self.sizes, &head.bias, bounds)
                }
                (false, true) => {
                    finish.rows::<true>(tables, codes, &self.sizes, &head.bias, bounds)
                }
                (is_first, false) => {
                    for (sum, codes) in bounds.iter_mut().zip(codes) {
                        sum.0 = look_up(tables, codes) + if is_first { 0 } else { sum.0 };
                    }
                }
            }
        }
        work.add(2 * rows + 2 * input.len(), BLOCK * self.codes.len() + 8 * rows);
        true
    }
}

/// Each byte's sum of four inputs times their levels, shifted and rounded up.
fn tabulate(inputs: &[Q12], shift: u32, tables: &mut [Table]) {
    let terms = |at: usize| {
        [-3, -1, 1, 3].map(|level| inputs.get(at).map_or(0, |x| ((x.0 * level) >> shift) + 1))
    };
    for (first, table) in (0..).step_by(4).zip(tables) {
        let [low, high] = [first, first + 2].map(|at| {
            let (even, odd) = (terms(at), terms(at + 1));
            core::array::from_fn::<_, 16, _>(|nibble| even[nibble % 4] + odd[nibble / 4])
        });
        for (sums, high) in table.as_chunks_mut::<16>().0.iter_mut().zip(&high) {
            sums.iter_mut().zip(&low).for_each(|(sum, low)| *sum = low + high);
        }
    }
}

#[inline(always)]
fn look_up(tables: &[Table; BLOCK], codes: &Block) -> i32 {
    tables.iter().zip(codes).map(|(table, &code)| table[usize::from(code)]).sum()
}

#[derive(Clone, Copy)]
struct Finish {
    length: i32,
    shift: u32,
    slack: i32,
}

impl Finish {
    /// Kept apart so that its loop has a 386's few registers to itself.
    #[inline(never)]
    fn rows<const HAS_SUMS: bool>(
        self,
        tables: &[Table; BLOCK],
        codes: &[Block],
        sizes: &[[u16; 2]],
        biases: &[Q12],
        bounds: &mut [Q12],
    ) {
        for (((bound, codes), &[scale, error]), bias) in
            bounds.iter_mut().zip(codes).zip(sizes).zip(biases)
        {
            let sum = look_up(tables, codes) + if HAS_SUMS { bound.0 } else { 0 };
            bound.0 = ((sum * i32::from(scale) + self.length * i32::from(error)) >> self.shift)
                + self.slack
                + bias.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::{
        basic::linear::tests::{fixed, layer},
        budget::Budget,
    };

    const ROWS: usize = 5;

    fn values(count: usize, most: i32) -> impl Strategy<Value = Vec<i32>> {
        prop_oneof![vec(-most..=most, count), vec(-300..300, count), vec(-3..3, count)]
    }

    proptest! {
        #[test]
        fn no_logit_passes_its_bound(
            (weights, input) in (1..150usize).prop_flat_map(|n| (values(n * ROWS, 4000), values(n, 32767))),
            bias in values(ROWS, 1 << 20),
        ) {
            let mut head = layer(&weights, &bias);
            head.hold(&mut Budget(usize::MAX)).unwrap();
            let (mut outline, mut bounds) = (Outline::new(&head).unwrap(), [Q12::MIN; ROWS]);
            prop_assert!(outline.bound(&head, &fixed(&input), &mut bounds, &mut Work::default()));
            // An input that lies along a row's error is the worst for that row.
            let worst = (0..input.len()).map(|i| {
                let code = i32::from(outline.codes[i / INPUTS * ROWS][i % INPUTS / 4] >> (i % 4 * 2) & 3);
                ((weights[i * ROWS] - (2 * code - 3) * i32::from(outline.sizes[0][0])) * 7).clamp(-32767, 32767)
            });
            for input in [fixed(&worst.collect::<Vec<_>>()), fixed(&input)] {
                prop_assert!(outline.bound(&head, &input, &mut bounds, &mut Work::default()));
                for (row, bound) in bounds.iter().enumerate() {
                    prop_assert!(*bound >= head.apply_one(&input, row).unwrap());
                }
            }
        }
    }
}
