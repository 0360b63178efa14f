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
/// Each part adds less than 2^27 to a bound, so this many cannot overflow it.
const MOST_INPUTS: usize = 8 * INPUTS;

type Table = [i32; 256];

/// Up to 48 weights of one row.
#[derive(Clone, Copy, Default)]
struct Part {
    codes: [u8; BLOCK],
    scale: u16,
    /// The length of what rounding lost.
    error: u16,
    /// What truncation can add, and for a row's first part its bias.
    base: i32,
}

pub(crate) struct Outline {
    parts: Vec<Part>,   // (inputs / 48, rows)
    tables: Vec<Table>, // (BLOCK)
    /// It is drawn only when needed, since a vector kernel never needs it. Weights may prove too large.
    is_usable: Option<bool>,
}

impl Part {
    fn new(weights: &[i16], bias: Q12) -> Option<Self> {
        // For bell-shaped weights, the best scale is 5/8 of their mean size.
        let total: u32 = weights.iter().map(|weight| u32::from(weight.unsigned_abs())).sum();
        let scale = (total / 8 * 5 / weights.len() as u32) as i32;
        let (mut codes, mut square) = ([0; BLOCK], 0u32);
        for (byte, four) in codes.iter_mut().zip(weights.chunks(4)) {
            for weight in four.iter().rev().map(|&weight| i32::from(weight)) {
                let code = u8::from(weight >= -2 * scale)
                    + u8::from(weight >= 0)
                    + u8::from(weight >= 2 * scale);
                let error = (weight - (2 * i32::from(code) - 3) * scale).unsigned_abs();
                (*byte, square) = (*byte << 2 | code, square.checked_add(error * error)?);
            }
        }
        let error = i16::try_from(square.isqrt() + 1).ok()? as u16;
        Some(Self { codes, scale: scale as u16, error, base: bias.0 + weights.len() as i32 + 1 })
    }
}

impl Outline {
    fn count(head: &Linear) -> usize {
        head.inputs.div_ceil(INPUTS) * head.bias.len()
    }

    pub(crate) fn bytes(head: &Linear) -> usize {
        Self::count(head) * size_of::<Part>() + BLOCK * size_of::<Table>()
    }

    /// Makes room for one, if there is any.
    pub(crate) fn new(head: &Linear) -> Option<Self> {
        let parts = head.file().buffer(Self::count(head), Part::default()).ok()?;
        Some(Self { parts, tables: head.file().buffer(BLOCK, [0; 256]).ok()?, is_usable: None })
    }

    fn draw(&mut self, head: &Linear) -> Option<()> {
        for (row, &bias) in head.bias.iter().enumerate() {
            for (number, weights) in head.narrow_row(row)?[..head.inputs].chunks(INPUTS).enumerate()
            {
                let bias = if number == 0 { bias } else { Q12::ZERO };
                self.parts[number * head.bias.len() + row] = Part::new(weights, bias)?;
            }
        }
        Some(())
    }

    /// Draws it, the first time. Says whether it can be used.
    pub(crate) fn prepare(&mut self, head: &Linear) -> bool {
        let is_usable = self.is_usable.unwrap_or_else(|| {
            head.has_small_biases && head.inputs <= MOST_INPUTS && self.draw(head).is_some()
        });
        *self.is_usable.insert(is_usable)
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
        if !self.prepare(head) {
            return false;
        }
        for (number, (inputs, parts)) in
            input.chunks(INPUTS).zip(self.parts.chunks(bounds.len())).enumerate()
        {
            // Sums and the length are cut to 15 bits, so that their products with 15 more fit 32.
            let size: u32 = inputs.iter().map(|x| 3 * x.0.unsigned_abs()).sum();
            let shift = (u32::BITS - size.leading_zeros()).saturating_sub(14);
            let length = inputs
                .iter()
                .map(|x| ((x.0.unsigned_abs() >> shift) + 1).pow(2))
                .sum::<u32>()
                .isqrt()
                + 1;
            tabulate(inputs, shift, &mut self.tables);
            let look_up = if number == 0 { look_up::<false> } else { look_up::<true> };
            look_up(&self.tables.as_chunks().0[0], parts, length as i32, 12 - shift, bounds);
        }
        work.add(2 * (self.parts.len() + input.len()), size_of_val(&*self.parts));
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

/// Kept apart so that its loop has a 386's few registers to itself.
#[inline(never)]
fn look_up<const ADDS: bool>(
    tables: &[Table; BLOCK],
    parts: &[Part],
    length: i32,
    shift: u32,
    bounds: &mut [Q12],
) {
    for (bound, part) in bounds.iter_mut().zip(parts) {
        let sum: i32 =
            tables.iter().zip(&part.codes).map(|(table, &code)| table[usize::from(code)]).sum();
        let own = (sum * i32::from(part.scale) + length * i32::from(part.error)) >> shift;
        bound.0 = own + part.base + if ADDS { bound.0 } else { 0 };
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
                let code = i32::from(outline.parts[i / INPUTS * ROWS].codes[i % INPUTS / 4] >> (i % 4 * 2) & 3);
                ((weights[i * ROWS] - (2 * code - 3) * i32::from(outline.parts[i / INPUTS * ROWS].scale)) * 7).clamp(-32767, 32767)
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
