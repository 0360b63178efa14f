//! From floating-point weights to tiles.

use alloc::{vec, vec::Vec};

use crate::{
    Bits, Matrix,
    dmf::{container::Section, matrix::SHIFTS},
    kernel::tiles::{BLOCK, LONGEST_ROW, Layout, ROWS, WORD, place},
};

/// Larger weights could not be told apart in a [`Q12`](crate::Q12) result anyway.
const LARGEST_WEIGHT: f32 = 4096.0;
const LARGEST_STEP: f32 = 127.0;
const MOST_INPUTS: usize = 1 << 14;

type Values = [f32; BLOCK];

/// Each weight is `scale` times its block's step times its level.
struct Row {
    scale: f32,
    blocks: Vec<(i8, [i16; BLOCK])>,
}

impl Matrix {
    /// Quantizes rows of `inputs` weights each, which may be 16,384 at most.
    /// Gives nothing if a weight is not a number, or is larger than 4,096.
    pub fn quantize(weights: &[f32], inputs: usize, bits: Bits) -> Option<Self> {
        let is_shaped = (1..=MOST_INPUTS).contains(&inputs) && weights.len().is_multiple_of(inputs);
        if !is_shaped || weights.is_empty() || !weights.iter().all(|w| w.abs() <= LARGEST_WEIGHT) {
            return None;
        }
        let layout = Layout { bits, blocks: inputs.div_ceil(BLOCK) };
        let rows: Vec<Row> = weights.chunks(inputs).map(|row| Row::new(row, bits)).collect();
        let largest = rows.iter().map(|row| f64::from(row.scale)).fold(0.0, f64::max);
        let shift = SHIFTS.rev().find(|&shift| largest * 2f64.powi(shift as i32) < 2e9)?;

        let mut bytes = vec![0; rows.len().div_ceil(ROWS) * layout.words() * WORD];
        for (tile, rows) in bytes.chunks_mut(layout.words() * WORD).zip(rows.chunks(ROWS)) {
            for (number, row) in rows.iter().enumerate() {
                let scale = (f64::from(row.scale) * 2f64.powi(shift as i32)).round() as i32;
                tile[4 * number..][..4].copy_from_slice(&scale.to_le_bytes());
                row.pack(layout, number, tile);
            }
        }
        let (section, rows, shift) = (Section::of(bytes), rows.len(), shift as u32);
        Some(Self { section, layout, rows, inputs, shift, bias: Vec::new() })
    }
}

impl Row {
    fn new(weights: &[f32], bits: Bits) -> Self {
        let padded = |part: &[f32]| core::array::from_fn(|at| part.get(at).copied().unwrap_or(0.0));
        let blocks: Vec<Values> = weights.chunks(BLOCK).map(padded).collect();
        let top = ((1 << (bits as u32 - 1)) - 1) as f32;
        let ideal: Vec<f32> = blocks.iter().map(|block| ideal_step(block, bits, top)).collect();
        let largest_step = if bits == Bits::Sixteen { 1.0 } else { LARGEST_STEP };
        let length = weights.iter().map(|w| w * w).sum::<f32>().sqrt();
        let by_steps = ideal.iter().fold(1e-20, |most, step| step.abs().max(most)) / largest_step;
        let mut scale = by_steps.max(length * 1.002 / LONGEST_ROW as f32);
        loop {
            let fit = |(block, ideal): (&Values, &f32)| {
                let near = (ideal / scale).round();
                let steps = [near, near - 1.0, near + 1.0]
                    .map(|step| step.clamp(-largest_step, largest_step));
                let steps = if bits == Bits::Sixteen { [1.0; 3] } else { steps };
                let step = best(steps.into_iter(), |step| error(block, step * scale, top));
                (step as i8, levels(block, step * scale, top).map(|level| level as i16))
            };
            let row = Self { scale, blocks: blocks.iter().zip(&ideal).map(fit).collect() };
            if row.square() <= LONGEST_ROW.pow(2) {
                return row;
            }
            scale *= 1.02;
        }
    }

    /// The square of its length, in the integers that the kernels multiply.
    fn square(&self) -> u64 {
        let block = |(step, levels): &(i8, [i16; BLOCK])| -> u64 {
            levels.iter().map(|&level| (i64::from(level) * i64::from(*step)).pow(2) as u64).sum()
        };
        self.blocks.iter().map(block).sum()
    }

    fn pack(&self, layout: Layout, row: usize, tile: &mut [u8]) {
        let bits = layout.bits as usize;
        for (block, (step, levels)) in self.blocks.iter().enumerate() {
            tile[WORD + block * ROWS + row] = *step as u8;
            for (input, &level) in (block * BLOCK..).zip(levels) {
                let (word, byte, shift) = place(bits, row, input);
                let field = ((level as u16) << (16 - bits) >> (16 - bits - shift)).to_le_bytes();
                let at = (layout.first_level() + word) * WORD + byte;
                tile[at] |= field[0];
                tile[at + 1] |= field[1];
            }
        }
    }
}

/// With 16 levels it pays to search, and a negative step gives the spare level to the larger side.
fn ideal_step(block: &Values, bits: Bits, top: f32) -> f32 {
    let extreme = best(block.iter().copied(), |weight| -weight.abs());
    if bits != Bits::Four {
        return extreme.abs() / top;
    }
    let refitted = |reach: i8| {
        let levels = levels(block, extreme / (-8.0 + f32::from(reach) * 0.25), top);
        dot(&levels, block) / dot(&levels, &levels).max(1.0)
    };
    best((-5..=5).map(refitted), |step| error(block, step, top))
}

fn levels(block: &Values, step: f32, top: f32) -> Values {
    /// Adding this pushes the fraction out, which rounds without a library call.
    const ROUNDER: f32 = 12_582_912.0;
    let inverse = if step.abs() < 1e-30 { 0.0 } else { 1.0 / step };
    block.map(|weight| (weight * inverse).clamp(-top - 1.0, top) + ROUNDER - ROUNDER)
}

fn error(block: &Values, step: f32, top: f32) -> f32 {
    let levels = levels(block, step, top);
    let misses = core::array::from_fn(|at| levels[at] * step - block[at]);
    dot(&misses, &misses)
}

/// Summed in eight lanes, so that it can be vector code.
fn dot(left: &Values, right: &Values) -> f32 {
    let lane = |first: usize| (first..BLOCK).step_by(8).map(|at| left[at] * right[at]).sum();
    core::array::from_fn::<f32, 8, _>(lane).iter().sum()
}

fn best(options: impl Iterator<Item = f32>, cost: impl Fn(f32) -> f32) -> f32 {
    let costed = options.map(|option| (cost(option), option));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, option)| option)
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::{Kernel, Q12};

    fn length(values: impl Iterator<Item = f64>) -> f64 {
        values.map(|value| value * value).sum::<f64>().sqrt()
    }

    proptest! {
        #[test]
        fn a_product_is_near_even_for_the_input_that_lies_along_a_row(
            (inputs, weights) in (1..200usize).prop_flat_map(|n| (Just(n), vec(-1f32..1.0, 11 * n))),
            size in -12..4i32, input_size in 8..22i32, is_flat: bool,
        ) {
            let weights: Vec<f32> = weights.iter().map(|w| if is_flat { w.signum() } else { *w } * 2f32.powi(size)).collect();
            let input: Vec<Q12> = weights[..inputs].iter().map(|w| Q12((w * 2f32.powi(input_size - size)) as i32)).collect();
            for (bits, tolerance) in [(Bits::Four, 0.12), (Bits::Eight, 0.012), (Bits::Sixteen, 0.001)] {
                let found = Matrix::quantize(&weights, inputs, bits).unwrap().multiply(Kernel::best(), &input).unwrap();
                for (row, found) in weights.chunks(inputs).zip(found) {
                    let exact: f64 = row.iter().zip(&input).map(|(&w, x)| f64::from(w) * f64::from(x.0)).sum();
                    let most = length(row.iter().map(|&w| w.into())) * length(input.iter().map(|x| x.0.into()));
                    prop_assert!((f64::from(found.0) - exact.clamp(-2e9, 2e9)).abs() <= 1.0 + most * tolerance, "{bits:?}");
                }
            }
        }
    }

    #[test]
    fn zeros_stay_zero_and_what_is_no_number_is_refused() {
        let zeros = Matrix::quantize(&[0.0; 6], 3, Bits::Four).unwrap();
        assert_eq!(zeros.multiply(Kernel::best(), &[Q12::ONE; 3]), Ok(vec![Q12::ZERO; 2]));
        for weight in [f32::NAN, f32::INFINITY, 5000.0] {
            assert!(Matrix::quantize(&[weight], 1, Bits::Eight).is_none());
        }
    }
}
