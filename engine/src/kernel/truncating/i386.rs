//! Five 386 instructions for each truncated product.
//!
//! With x' = x * 2^16 + sign(x), the high half of 16w * x' is w * x / 4096, nudged away from zero
//! by less than 1/4096 and rounded down. Adding its sign bit makes that truncation toward zero.

#![allow(unsafe_code)]

use core::arch::asm;

use super::LANES;
use crate::Q12;

/// Rows of 48, as GPT2-BASIC's models have, are taken without a loop.
const LONG_RUN: usize = 3 * LANES;

pub(super) fn multiply(weights: &[i16], input: &[i32], sums: &mut [Q12]) {
    if input.len().is_multiple_of(LONG_RUN) {
        rows::<LONG_RUN>(weights, input, sums);
    } else {
        rows::<LANES>(weights, input, sums);
    }
}

#[inline(never)]
fn rows<const RUN: usize>(weights: &[i16], input: &[i32], sums: &mut [Q12]) {
    let (runs, _) = input.as_chunks::<RUN>();
    assert!(!runs.is_empty() && weights.len() >= input.len() * sums.len());
    let (mut row, inputs) = (weights.as_ptr(), runs.as_ptr_range());
    for sum in sums {
        let (mut total, mut next) = (0, inputs.start);
        while next != inputs.end {
            // SAFETY: it reads one run of the input and the next run of the weights, of which there
            // are enough for every row, as checked above. It writes only the registers named here.
            unsafe {
                asm!(
                    ".set .Llane, 0",
                    ".rept {run}",
                    "movswl 2 * .Llane({row}), %eax",
                    "shl $4, %eax",
                    "imull 4 * .Llane({input})",
                    "bt $31, %edx",
                    "adc %edx, {total:e}",
                    ".set .Llane, .Llane + 1",
                    ".endr",
                    run = const RUN,
                    row = in(reg) row,
                    input = in(reg) next,
                    total = inout(reg) total,
                    out("eax") _,
                    out("edx") _,
                    options(att_syntax, pure, readonly, nostack),
                );
            }
            (row, next) = (row.wrapping_add(RUN), next.wrapping_add(1));
        }
        sum.0 = total;
    }
}
