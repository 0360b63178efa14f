//! The steps between a model file's matrices. The tables are worked out by the compiler.

use alloc::vec::Vec;

use crate::{Q12, kernel::tiles::LONGEST_INPUT};

const fn exp(x: f64) -> f64 {
    let (mut sum, mut term, mut power) = (1.0, 1.0, 1.0);
    while power < 80.0 {
        term *= x / power;
        (sum, power) = (sum + term, power + 1.0);
    }
    sum
}

macro_rules! table {
    ($length:expr, |$at:ident| $value:expr) => {{
        let (mut table, mut index) = ([0; $length], 0);
        while index < $length {
            let $at = index as f64;
            table[index] = ($value + 0.5) as _;
            index += 1;
        }
        table
    }};
}

/// 2^(-i/256), with 16 bits of fraction.
static HALVINGS: [u32; 256] = table!(256, |i| 65536.0 / exp(i / 256.0 * core::f64::consts::LN_2));
/// The logistic function from -16 to 16 in steps of 1/16, with 16 bits of fraction.
static LOGISTIC: [i32; 513] =
    table!(513, |i| 65536.0 * exp(i / 16.0) / (exp(i / 16.0) + exp(16.0)));

/// `value / 2^shift` to the nearest, within what a [`Q12`] holds.
#[inline(always)]
pub(crate) fn shrink(value: i64, shift: u32) -> Q12 {
    let rounded = (value + ((1 << shift) >> 1)) >> shift;
    Q12(rounded.clamp(Q12::MIN.wide() + 1, -Q12::MIN.wide()) as i32)
}

/// e^-x for x from zero up, with 16 bits of fraction.
#[inline(always)]
pub(crate) fn decay(x: Q12) -> u32 {
    /// log2(e), with 14 bits of fraction.
    const HALVINGS_IN_ONE: u32 = 23637;
    let halvings = (x.0.min(16 * 4096) as u32 * HALVINGS_IN_ONE + (1 << 17)) >> 18;
    ((HALVINGS[halvings as usize % 256] << 1 >> (halvings / 256)) + 1) >> 1
}

/// With 16 bits of fraction.
#[inline(always)]
fn logistic(x: i32) -> i64 {
    let from_start = (x.clamp(-65536, 65535) + 65536) as usize;
    let (low, high) = (LOGISTIC[from_start / 256], LOGISTIC[from_start / 256 + 1]);
    (low + (((high - low) * (from_start % 256) as i32) >> 8)).into()
}

#[inline(always)]
pub(crate) fn swiglu(gate: Q12, x: Q12) -> Q12 {
    // Four more bits are kept, since most gates are small.
    shrink(shrink(gate.wide() * logistic(gate.0), 12).wide() * x.wide(), 16)
}

/// GPT-2's tanh form, which is x times the logistic of 1.5958 (x + 0.044715 x^3).
#[inline(always)]
pub(crate) fn gelu(x: Q12) -> Q12 {
    let small = x.0.clamp(-6 * 4096, 6 * 4096);
    let slope = 26145 + ((((small * small) >> 12) * 1169) >> 12);
    shrink(x.wide() * logistic(((small >> 1) * slope) >> 13), 16)
}

/// The sine of an angle in which 2^32 is a whole turn, with 30 bits of fraction.
pub(crate) fn sine(angle: u32) -> i32 {
    /// Taylor's series for sin(z pi / 2), from z^9 down.
    const TERMS: [i64; 5] = [172_272, -5_026_995, 85_569_306, -693_598_668, 1_686_629_713];
    let signed = angle as i32;
    let is_beyond_a_quarter = signed.unsigned_abs() > 1 << 30;
    let z = i64::from(if is_beyond_a_quarter { i32::MIN.wrapping_sub(signed) } else { signed });
    let square = (z * z) >> 30;
    ((TERMS.iter().fold(0, |sum, term| ((sum * square) >> 30) + term) * z) >> 30) as i32
}

/// Turns each channel of a head's first half with its twin in the second, as Hugging Face does.
#[inline(always)]
pub(crate) fn rotate(head: &mut [Q12], turns: &[[i32; 2]]) {
    let (first, second) = head.split_at_mut(turns.len());
    for ((x, y), &[cos, sin]) in first.iter_mut().zip(second).zip(turns) {
        let (cos, sin) = (i64::from(cos), i64::from(sin));
        (*x, *y) = (
            shrink(x.wide() * cos - y.wide() * sin, 30),
            shrink(y.wide() * cos + x.wide() * sin, 30),
        );
    }
}

/// The shift that brings every value below `2^bits`.
#[inline(always)]
fn excess(values: impl Iterator<Item = i32>, bits: u32) -> u32 {
    let all = values.fold(0, |all, value| all | value.unsigned_abs());
    (u32::BITS - all.leading_zeros()).saturating_sub(bits)
}

/// Shifts `values` into 16 bits, as a vector no longer than [`LONGEST_INPUT`]. Gives the shift.
#[inline(always)]
pub(crate) fn narrow(values: &[Q12], narrowed: &mut [i16]) -> u8 {
    /// Rounding 2^14 values adds at most 64 to the length.
    const ROOM: u64 = (LONGEST_INPUT - 64).pow(2);
    let mut shift = excess(values.iter().map(|x| x.0), 15);
    let above = |x: &Q12| (x.0.unsigned_abs() >> shift) + 1;
    let mut square: u64 = values.iter().map(|x| u64::from(above(x) * above(x))).sum();
    while square > ROOM {
        (square, shift) = (square.div_ceil(4), shift + 1);
    }
    let half = (1 << shift) >> 1;
    narrowed
        .iter_mut()
        .zip(values)
        .for_each(|(to, x)| *to = (x.0.saturating_add(half) >> shift) as i16);
    shift as u8
}

/// A layer norm if it has biases, and else an RMS norm.
pub(crate) struct Norm {
    /// With 16 bits of fraction.
    pub(crate) gain: Vec<i32>, // (E)
    pub(crate) bias: Vec<Q12>, // (E) or none
    pub(crate) epsilon: u32,
}

impl Norm {
    #[inline(always)]
    pub(crate) fn apply(&self, input: &[Q12], output: &mut [Q12]) {
        let count = input.len() as i64;
        let sum = || input.iter().map(|x| x.wide()).sum::<i64>();
        let mean = if self.bias.is_empty() { 0 } else { (sum() / count) as i32 };
        let centred = || input.iter().map(|x| x.0.wrapping_sub(mean));
        let shift = excess(centred(), 20);
        let squares: i64 = centred().map(|x| i64::from(x >> shift).pow(2)).sum();
        let variance = (squares << 8) / count + (i64::from(self.epsilon) >> (2 * shift));
        let inverse = (1 << 38) / (variance as u64).isqrt().max(256) as i64;
        for ((out, x), &gain) in output.iter_mut().zip(centred()).zip(&self.gain) {
            let unit = ((i64::from(x >> shift) * i64::from(inverse as i32)) >> 18) as i32;
            *out = shrink(i64::from(unit) * i64::from(gain), 20);
        }
        output.iter_mut().zip(&self.bias).for_each(|(out, &bias)| *out = *out + bias);
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    fn real(x: Q12) -> f64 {
        f64::from(x.0) / 4096.0
    }

    fn vectors() -> impl Strategy<Value = Vec<Q12>> {
        let sized = |bits: u32| vec(any::<i32>().prop_map(move |x| Q12(x >> bits)), 2..300);
        (0..23u32).prop_flat_map(sized)
    }

    proptest! {
        #[test]
        fn curves_follow_their_formulas(x in -80_000..80_000, angle: u32) {
            let (fixed, x) = (Q12(x), real(Q12(x)));
            let inner = (2.0 / core::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3));
            prop_assert!((real(gelu(fixed)) - 0.5 * x * (1.0 + inner.tanh())).abs() < 0.0006);
            prop_assert!((real(swiglu(fixed, Q12(8192))) - 2.0 * x / (1.0 + (-x).exp())).abs() < 0.001);
            let (found, exact) = (f64::from(decay(Q12(fixed.0.abs()))), 65536.0 * (-x.abs()).exp());
            prop_assert!((found - exact).abs() <= 0.51 + exact * 0.002);
            let exact = (f64::from(angle) / 2f64.powi(32) * core::f64::consts::TAU).sin();
            prop_assert!((f64::from(sine(angle)) / 2f64.powi(30) - exact).abs() < 1e-5);
        }

        #[test]
        fn a_narrowed_vector_is_short_enough_and_near(values in vectors()) {
            let mut narrowed = vec![0; values.len()];
            let shift = narrow(&values, &mut narrowed);
            let square: u64 = narrowed.iter().map(|&x| i64::from(x).pow(2) as u64).sum();
            prop_assert!(square <= LONGEST_INPUT.pow(2) && (shift == 0 || square > 1 << 27));
            for (x, small) in values.iter().zip(narrowed) {
                prop_assert!((x.wide() - (i64::from(small) << shift)).abs() <= 1 << shift);
            }
        }

        #[test]
        fn an_rms_norm_follows_its_formula(values in vectors()) {
            let norm = Norm { gain: vec![98304; values.len()], bias: Vec::new(), epsilon: 42950 };
            let mut output = values.clone();
            norm.apply(&values, &mut output);
            let square = values.iter().map(|&x| real(x).powi(2)).sum::<f64>() / values.len() as f64;
            for (&x, out) in values.iter().zip(output) {
                prop_assert!((real(out) - 1.5 * real(x) / (square + 1e-5).sqrt()).abs() < 0.005);
            }
        }
    }
}
