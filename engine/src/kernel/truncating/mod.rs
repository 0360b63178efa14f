//! GPT2-BASIC's inner loop: rows of 16-bit weights times one vector of 16-bit activations.
//!
//! Every kernel truncates each product toward zero by itself, as GPT2-BASIC does. A product is at
//! most 2^18 after that, so a row of up to [`MAX_ROW`] cannot overflow 32 bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod i386;

use super::{Kernel, Kind};

/// Rows are padded with zeros to a multiple of this, so that no kernel needs a tail loop.
pub(crate) const LANES: usize = 16;
pub(crate) const MAX_ROW: usize = 4096;

impl Kernel {
    /// Whether it multiplies faster than a table can be read.
    pub(crate) fn is_vector(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 | Kind::Vnni | Kind::Vnni512 => true,
            _ => false,
        }
    }

    /// Puts `input` in the form that this kernel wants. No value may exceed 32767 in size.
    pub(crate) fn stage(self, input: &[crate::Q12], staged: &mut [i32]) {
        let both = staged.iter_mut().zip(input);
        if self.0 == Kind::Plain || self.is_vector() {
            both.for_each(|(to, x)| *to = x.0);
        } else {
            both.for_each(|(to, x)| *to = (x.0 << 16) + x.0.signum());
        }
    }

    /// Sets `sums[j]` to row j of `weights` times `input`, as [`Self::stage`] left it.
    pub(crate) fn multiply(self, weights: &[i16], input: &[i32], sums: &mut [crate::Q12]) {
        assert!(!input.is_empty() && input.len().is_multiple_of(LANES));
        match self.0 {
            Kind::Plain => plain(weights, input, sums),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 => i386::multiply(weights, input, sums),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Kind::I386 | Kind::Mmx => i386::multiply(weights, input, sums),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 | Kind::Vnni | Kind::Vnni512 => avx2::multiply(weights, input, sums),
        }
    }
}

pub(crate) fn fits_16_bits(input: &[crate::Q12]) -> bool {
    input.iter().all(|x| (-32767..=32767).contains(&x.0))
}

fn plain(weights: &[i16], input: &[i32], sums: &mut [crate::Q12]) {
    for (row, sum) in weights.chunks_exact(input.len()).zip(sums) {
        sum.0 = row.iter().zip(input).map(|(&w, &x)| i32::from(w) * x / 4096).sum();
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::Q12;

    fn operands() -> impl Strategy<Value = (Vec<i16>, Vec<i32>)> {
        // Exact multiples of 4096 and the extremes are where truncation tricks go wrong.
        let weight = prop_oneof![any::<i16>(), (-8..8i16).prop_map(|n| n * 4096), -2..=2i16];
        let input = prop_oneof![-32767..=32767, Just(32767), Just(-32767), Just(-4096), -2..=2];
        (1..6usize, 1..5usize).prop_flat_map(move |(blocks, rows)| {
            let width = blocks * LANES;
            (vec(weight.clone(), width * rows), vec(input.clone(), width))
        })
    }

    fn run(kernel: Kernel, weights: &[i16], input: &[i32]) -> Vec<Q12> {
        let mut sums = vec![Q12::MIN; weights.len() / input.len()];
        let mut staged = input.to_vec();
        kernel.stage(&input.iter().map(|&x| Q12(x)).collect::<Vec<_>>(), &mut staged);
        kernel.multiply(weights, &staged, &mut sums);
        sums
    }

    proptest! {
        #[test]
        fn every_kernel_equals_the_plain_one((weights, input) in operands()) {
            let expected = run(Kernel(Kind::Plain), &weights, &input);
            for kernel in Kernel::available() {
                prop_assert_eq!(&run(kernel, &weights, &input), &expected, "{}", kernel.name());
            }
        }
    }

    #[test]
    fn the_longest_row_does_not_overflow() {
        for kernel in Kernel::available() {
            let sums = run(kernel, &[i16::MIN; MAX_ROW], &[-32767; MAX_ROW]);
            assert_eq!(sums, [Q12(32767 * 8 * 4096)], "{}", kernel.name());
        }
    }
}
