//! A linear layer: resident with a 16-bit fast path and an exact wide one, or streamed.

use alloc::{boxed::Box, vec::Vec};

use dossier_storage::{File, Result};

use crate::{
    Kernel, Q12, Work,
    basic::weights::{Tensor, room},
    budget::Budget,
    kernel::truncating::{LANES, fits_16_bits},
};

/// Resident weights are one row for each output, which is the transpose of GPT2-BASIC's files.
enum Matrix {
    Streamed,
    /// Every trained model so far.
    Narrow(Vec<i16>), // (outputs, stride)
    Wide(Vec<i32>), // (outputs, stride)
}

pub(crate) struct Linear {
    source: Box<dyn Tensor>, // (inputs, outputs)
    matrix: Matrix,
    pub(crate) inputs: usize,
    pub(crate) bias: Vec<Q12>, // (outputs)
    /// Whether every bias is below 2^29.
    pub(crate) has_small_biases: bool,
    /// GPT2-BASIC's 4-bit and shortlisted heads do this, and its other layers do not.
    pub(crate) saturates_products: bool,
}

/// A kernel, and room for the activations in the form that it wants.
pub(crate) struct Multiplier {
    pub(crate) kernel: Kernel,
    pub(crate) work: Work,
    pub(crate) staged: Vec<i32>, // (the longest stride)
}

impl Multiplier {
    /// Takes an input that fits 16 bits.
    pub(crate) fn stage(&mut self, input: &[Q12]) {
        let (used, padding) =
            self.staged[..input.len().next_multiple_of(LANES)].split_at_mut(input.len());
        padding.fill(0);
        self.kernel.stage(input, used);
    }
}

/// Sees one input's weights for a run of outputs: the input, the first output, and the weights.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(usize, usize, &[Q12]);

impl Linear {
    /// A streamed layer of `inputs` by `bias.len()`.
    pub(crate) fn new(source: Box<dyn Tensor>, inputs: usize, bias: Vec<Q12>) -> Self {
        let has_small_biases = bias.iter().all(|bias| bias.0.unsigned_abs() < 1 << 29);
        Self {
            source,
            matrix: Matrix::Streamed,
            inputs,
            bias,
            has_small_biases,
            saturates_products: false,
        }
    }

    pub(crate) fn file(&self) -> &File {
        self.source.file()
    }

    pub(crate) fn is_resident(&self) -> bool {
        !matches!(self.matrix, Matrix::Streamed)
    }

    fn stride(&self) -> usize {
        self.inputs.next_multiple_of(LANES)
    }

    /// One output's weights and their padding, if they are resident in 16 bits.
    pub(crate) fn narrow_row(&self, output: usize) -> Option<&[i16]> {
        let Matrix::Narrow(rows) = &self.matrix else { return None };
        rows.get(output * self.stride()..(output + 1) * self.stride())
    }

    /// Counts the cost of `outputs` of its outputs.
    pub(crate) fn count(&self, outputs: usize, work: &mut Work) {
        let size = if let Matrix::Narrow(_) = self.matrix { 2 } else { 4 };
        work.add(self.inputs * outputs, (size * self.inputs + 4) * outputs);
    }

    /// Loads the weights if there is room, and says whether there was.
    pub(crate) fn hold(&mut self, budget: &mut Budget) -> Result<bool> {
        if let Some(rows) = self.load(budget)? {
            self.matrix = Matrix::Narrow(rows);
        } else if let Some(rows) = self.load(budget)? {
            self.matrix = Matrix::Wide(rows);
        }
        Ok(self.is_resident())
    }

    fn load<W: Copy + Default + TryFrom<i32>>(
        &self,
        budget: &mut Budget,
    ) -> Result<Option<Vec<W>>> {
        let (stride, before, mut all_fit) = (self.stride(), budget.0, true);
        let Some(mut rows) = room(&*self.source, stride * self.bias.len(), budget) else {
            return Ok(None);
        };
        self.scan(&mut |input, first, weights| {
            let mut at = first * stride + input;
            for weight in weights {
                match W::try_from(weight.0) {
                    Ok(weight) => rows[at] = weight,
                    Err(_) => all_fit = false,
                }
                at += stride;
            }
        })?;
        if !all_fit {
            budget.0 = before;
        }
        Ok(all_fit.then_some(rows))
    }

    /// Shows every weight to `visit`, in the order of the file.
    pub(crate) fn scan(&self, visit: Visit) -> Result<()> {
        const RUN: usize = 1024;
        let (outputs, stride, mut run) = (self.bias.len(), self.stride(), [Q12::ZERO; RUN]);
        let (mut input, mut first) = (0, 0);
        while input < self.inputs {
            let start = input * outputs + first;
            let count = RUN.min(self.inputs * outputs - start);
            let mut rest = if let Matrix::Narrow(rows) = &self.matrix {
                let run = &mut run[..count.min(outputs - first)];
                let column = rows[first * stride + input..].iter().step_by(stride);
                run.iter_mut().zip(column).for_each(|(to, &from)| to.0 = from.into());
                &*run
            } else {
                self.source.read(start, &mut run[..count])?;
                &run[..count]
            };
            while !rest.is_empty() {
                let line = rest.split_off(..rest.len().min(outputs - first)).unwrap_or_default();
                visit(input, first, line);
                first = (first + line.len()) % outputs;
                input += usize::from(first == 0);
            }
        }
        Ok(())
    }

    pub(crate) fn apply(
        &self,
        with: &mut Multiplier,
        input: &[Q12],
        output: &mut [Q12],
    ) -> Result<()> {
        self.count(self.bias.len(), &mut with.work);
        let has_sums = match &self.matrix {
            Matrix::Narrow(rows) if fits_16_bits(input) => {
                with.stage(input);
                with.kernel.multiply(rows, &with.staged[..self.stride()], output);
                true
            }
            Matrix::Streamed => self.stream(input, output)?,
            _ => false,
        };
        if has_sums && self.is_resident() && self.has_small_biases {
            // A kernel's sum is at most 2^30, so nothing saturates.
            output.iter_mut().zip(&self.bias).for_each(|(out, bias)| out.0 += bias.0);
            return Ok(());
        } else if has_sums {
            output.iter_mut().zip(&self.bias).for_each(|(out, &bias)| *out = *out + bias);
            return Ok(());
        }
        for (index, out) in output.iter_mut().enumerate() {
            *out = self.apply_one(input, index)?;
        }
        Ok(())
    }

    /// Sums the products in one pass over the file, and says whether every sum fitted 32 bits.
    fn stream(&self, input: &[Q12], sums: &mut [Q12]) -> Result<bool> {
        let add_line = |x: Q12, weights: &[Q12], sums: &mut [Q12]| {
            for (sum, &weight) in sums.iter_mut().zip(weights) {
                let product = match x.0.checked_mul(weight.0) {
                    Some(product) => product / Q12::ONE.0,
                    None => self.product(x, weight).try_into().ok()?,
                };
                sum.0 = sum.0.checked_add(product)?;
            }
            Some(())
        };
        let mut all_fit = true;
        sums.fill(Q12::ZERO);
        self.scan(&mut |index, first, weights| {
            all_fit &= add_line(input[index], weights, &mut sums[first..]).is_some();
        })?;
        Ok(all_fit)
    }

    /// One output, by the definition.
    pub(crate) fn apply_one(&self, input: &[Q12], output: usize) -> Result<Q12> {
        let (row, mut sum) = (output * self.stride(), self.bias[output].wide());
        for (index, &x) in input.iter().enumerate() {
            let mut weight = [Q12::ZERO];
            match &self.matrix {
                Matrix::Narrow(rows) => weight[0].0 = rows[row + index].into(),
                Matrix::Wide(rows) => weight[0].0 = rows[row + index],
                Matrix::Streamed => {
                    self.source.read(index * self.bias.len() + output, &mut weight)?
                }
            }
            sum += self.product(x, weight[0]);
        }
        Ok(Q12::saturate(sum))
    }

    fn product(&self, x: Q12, weight: Q12) -> i64 {
        if self.saturates_products { (x * weight).wide() } else { x.wide_product(weight) }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use alloc::{borrow::Cow, rc::Rc};

    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::basic::files::FixedTensor;

    pub(crate) fn fixed(values: &[i32]) -> Vec<Q12> {
        values.iter().map(|&value| Q12(value)).collect()
    }

    pub(crate) fn layer(weights: &[i32], bias: &[i32]) -> Linear {
        let bytes: Vec<u8> = weights.iter().flat_map(|weight| weight.to_le_bytes()).collect();
        let file = Rc::new(File::new("test".into(), Box::new(Cow::from(bytes))));
        let source = Box::new(FixedTensor { file, offset: 0 });
        Linear::new(source, weights.len() / bias.len(), fixed(bias))
    }

    fn values(count: usize) -> impl Strategy<Value = Vec<i32>> {
        prop_oneof![vec(-32767..=32767, count), vec(-34000..34000, count), vec(any::<i32>(), count)]
    }

    proptest! {
        #[test]
        fn every_path_follows_the_definition(
            weights in values(19 * 60), input in values(19), bias in values(60),
            saturates: bool, budget in prop_oneof![Just(0), Just(4000), Just(usize::MAX)],
        ) {
            let sat = |value: i128| value.clamp(-2_000_000_000, 2_000_000_000);
            let expected: Vec<_> = (0..60).map(|j| {
                let products = (0..19).map(|i| input[i] as i128 * weights[i * 60 + j] as i128 / 4096);
                let sum: i128 = products.map(|p| if saturates { sat(p) } else { p }).sum();
                Q12(sat(bias[j] as i128 + sum) as i32)
            }).collect();

            let mut layer = layer(&weights, &bias);
            layer.saturates_products = saturates;
            layer.hold(&mut Budget(budget)).unwrap();
            for kernel in Kernel::available() {
                let mut output = [Q12::ZERO; 60];
                let mut with = Multiplier { kernel, work: Work::default(), staged: vec![7; 32] };
                layer.apply(&mut with, &fixed(&input), &mut output).unwrap();
                prop_assert_eq!(&output[..], &expected);
            }
        }
    }
}
