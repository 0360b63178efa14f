//! The non-linear steps of the forward pass.

use alloc::vec::Vec;

use crate::{Q12, fixed::quotient};

/// Entry i is e^(-i/32). Each model brings its own table, and nothing is interpolated.
pub(crate) struct ExpTable(pub(crate) Vec<Q12>);

impl ExpTable {
    pub(crate) const ENTRIES: usize = 513;

    /// The table that GPT2-BASIC's own models bring.
    pub(crate) fn standard() -> Self {
        /// e^(-1/32), with 31 bits of fraction.
        const STEP: u64 = 2_081_412_522;
        let powers = core::iter::successors(Some(1 << 31), |power| Some((power * STEP) >> 31));
        let entry = |power: u64| Q12(((power + (1 << 18)) >> 19) as i32);
        Self(powers.take(Self::ENTRIES).map(entry).collect())
    }

    /// e^x for x up to zero, and 1 above.
    pub(crate) fn exp(&self, x: Q12) -> Q12 {
        let index = x.0.min(0).unsigned_abs() as usize / 128;
        self.0.get(index).copied().unwrap_or(Q12::ZERO)
    }

    /// How far below zero x must be for e^x to be zero.
    pub(crate) fn reach(&self) -> Q12 {
        Q12(128 * self.0.partition_point(|&entry| entry > Q12::ZERO) as i32)
    }

    fn tanh(&self, x: Q12) -> Q12 {
        let size = x.0.saturating_abs();
        let magnitude = if size >= 3 * Q12::ONE.0 {
            Q12::ONE
        } else {
            let e = self.exp(Q12(-2 * size));
            Q12((Q12::ONE.0 - e.0) * Q12::ONE.0 / (Q12::ONE.0 + e.0))
        };
        if x.0 < 0 { -magnitude } else { magnitude }
    }

    pub(crate) fn gelu(&self, x: Q12) -> Q12 {
        const ROOT_OF_TWO_OVER_PI: Q12 = Q12(3268);
        const CUBE_FACTOR: Q12 = Q12(183);
        const HALF: Q12 = Q12(2048);
        if x.0.unsigned_abs() < 1 << 14 {
            // Below 4, no product passes 32 bits and nothing saturates.
            let times = |a: i32, b: i32| a * b / Q12::ONE.0;
            let cube = times(times(x.0, x.0), x.0);
            let inner = times(ROOT_OF_TWO_OVER_PI.0, x.0 + times(CUBE_FACTOR.0, cube));
            return Q12(times(HALF.0, times(x.0, Q12::ONE.0 + self.tanh(Q12(inner)).0)));
        }
        let inner = ROOT_OF_TWO_OVER_PI * (x + CUBE_FACTOR * (x * x * x));
        HALF * (x * (Q12::ONE + self.tanh(inner)))
    }

    /// Turns scores into probabilities, in place.
    pub(crate) fn softmax(&self, scores: &mut [Q12]) {
        let highest = scores.iter().copied().max().unwrap_or_default();
        // At most 4,096 weights of at most one cannot saturate.
        let mut total = Q12::ZERO;
        for score in scores.iter_mut() {
            let index = highest.0.abs_diff(score.0) as usize / 128;
            *score = self.0.get(index).copied().unwrap_or(Q12::ZERO);
            total.0 += score.0;
        }
        // No weight is above one and the total is at least that, so this is `Q12`'s division.
        for score in scores.iter_mut().filter(|score| score.0 != 0) {
            score.0 = score.0 * Q12::ONE.0 / total.0;
        }
    }
}

/// Layer normalisation.
pub(crate) struct Norm {
    pub(crate) gain: Vec<Q12>, // (E)
    pub(crate) bias: Vec<Q12>, // (E)
}

impl Norm {
    pub(crate) fn apply(&self, input: &[Q12], output: &mut [Q12]) {
        let average = |sum: i64| Q12::saturate(quotient(sum, input.len() as i64));
        let mean = average(input.iter().map(|x| x.wide()).sum());
        let variance = average(input.iter().map(|&x| ((x - mean) * (x - mean)).wide()).sum());
        let inverse_deviation = Q12::ONE / (variance + Q12(1)).sqrt();
        for (i, out) in output.iter_mut().enumerate() {
            *out = (input[i] - mean) * inverse_deviation * self.gain[i] + self.bias[i];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_follows_its_definition_on_both_sides_of_the_short_cut() {
        let table = ExpTable::standard();
        for x in (-20_000..20_000).map(Q12) {
            let inner = Q12(3268) * (x + Q12(183) * (x * x * x));
            let e = table.exp(Q12(-2 * inner.0.abs()));
            let size =
                if inner.0.abs() >= 12288 { Q12::ONE } else { (Q12::ONE - e) / (Q12::ONE + e) };
            let tanh = if inner.0 < 0 { -size } else { size };
            assert_eq!(table.gelu(x), Q12(2048) * (x * (Q12::ONE + tanh)));
        }
    }
}
