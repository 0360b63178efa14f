//! Eight truncated products at a time: shift the size of each, then give it back its sign.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use crate::Q12;

pub(super) fn multiply(weights: &[i16], input: &[i32], sums: &mut [Q12]) {
    assert!(crate::kernel::cpu::has_avx2());
    // SAFETY: the CPU has AVX2, as checked above.
    unsafe { multiply_rows(weights, input, sums) }
}

#[target_feature(enable = "avx2")]
fn multiply_rows(weights: &[i16], input: &[i32], sums: &mut [Q12]) {
    for (row, sum) in weights.chunks_exact(input.len()).zip(sums) {
        let mut total = _mm256_setzero_si256();
        for (w, x) in row.as_chunks::<8>().0.iter().zip(input.as_chunks::<8>().0) {
            // SAFETY: each array is exactly as long as the unaligned load that reads it.
            let (w, x) = unsafe {
                (_mm_loadu_si128(w.as_ptr().cast()), _mm256_loadu_si256(x.as_ptr().cast()))
            };
            let product = _mm256_mullo_epi32(_mm256_cvtepi16_epi32(w), x);
            let size = _mm256_srli_epi32::<12>(_mm256_abs_epi32(product));
            total = _mm256_add_epi32(total, _mm256_sign_epi32(size, product));
        }
        let four =
            _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
        sum.0 = _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two)));
    }
}
