//! SSE2, AVX2 and VNNI. One loop serves all three, and takes a prompt's vectors several at a time.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use super::{Block, Layout, ROWS, Sums, Tile, WORD, Word};

/// How far ahead of the weights to ask for them, in bytes. The CPU's own guess stops at each page.
const AHEAD: usize = 2048;

/// One word: 8 rows of two 16-bit halves. The CPU must have the instructions of the implementation.
trait Lanes: Copy {
    unsafe fn load(word: &Word) -> Self;
    /// Each row's step, in both of its halves.
    unsafe fn steps(steps: &[u8; ROWS]) -> Self;
    /// Shifts each half left, and then right with its sign.
    unsafe fn field(self, left: usize, right: usize) -> Self;
    unsafe fn times(self, steps: Self) -> Self;
    /// Adds each row's halves times `pair` to its sum.
    unsafe fn add_products(self, weights: Self, pair: i32) -> Self;
    unsafe fn sums(self) -> Sums;
}

#[derive(Clone, Copy)]
struct Narrow([__m128i; 2]);

/// `FUSED` is 0 for AVX2, and else the width of the VNNI that it uses.
#[derive(Clone, Copy)]
struct Wide<const FUSED: usize>(__m256i);

#[allow(unsafe_op_in_unsafe_fn, reason = "each line is an instruction that the caller vouches for")]
impl Lanes for Narrow {
    #[inline(always)]
    unsafe fn load(word: &Word) -> Self {
        Self(core::mem::transmute::<Word, [__m128i; 2]>(*word))
    }

    #[inline(always)]
    unsafe fn steps(steps: &[u8; ROWS]) -> Self {
        let bytes = _mm_cvtsi64_si128(i64::from_le_bytes(*steps));
        let halves = _mm_srai_epi16::<8>(_mm_unpacklo_epi8(bytes, bytes));
        Self([_mm_unpacklo_epi16(halves, halves), _mm_unpackhi_epi16(halves, halves)])
    }

    #[inline(always)]
    unsafe fn field(self, left: usize, right: usize) -> Self {
        let (left, right) = (_mm_cvtsi32_si128(left as i32), _mm_cvtsi32_si128(right as i32));
        Self(self.0.map(|half| _mm_sra_epi16(_mm_sll_epi16(half, left), right)))
    }

    #[inline(always)]
    unsafe fn times(self, steps: Self) -> Self {
        Self([0, 1].map(|at| _mm_mullo_epi16(self.0[at], steps.0[at])))
    }

    #[inline(always)]
    unsafe fn add_products(self, weights: Self, pair: i32) -> Self {
        let pair = _mm_set1_epi32(pair);
        Self([0, 1].map(|at| _mm_add_epi32(self.0[at], _mm_madd_epi16(weights.0[at], pair))))
    }

    #[inline(always)]
    unsafe fn sums(self) -> Sums {
        core::mem::transmute(self.0)
    }
}

#[allow(unsafe_op_in_unsafe_fn, reason = "each line is an instruction that the caller vouches for")]
impl<const FUSED: usize> Lanes for Wide<FUSED> {
    #[inline(always)]
    unsafe fn load(word: &Word) -> Self {
        Self(_mm256_loadu_si256(word.as_ptr().cast()))
    }

    #[inline(always)]
    unsafe fn steps(steps: &[u8; ROWS]) -> Self {
        let bytes = _mm_loadl_epi64(steps.as_ptr().cast());
        Self(_mm256_cvtepi8_epi16(_mm_unpacklo_epi8(bytes, bytes)))
    }

    #[inline(always)]
    unsafe fn field(self, left: usize, right: usize) -> Self {
        let (left, right) = (_mm_cvtsi32_si128(left as i32), _mm_cvtsi32_si128(right as i32));
        Self(_mm256_sra_epi16(_mm256_sll_epi16(self.0, left), right))
    }

    #[inline(always)]
    unsafe fn times(self, steps: Self) -> Self {
        Self(_mm256_mullo_epi16(self.0, steps.0))
    }

    #[inline(always)]
    unsafe fn add_products(self, weights: Self, pair: i32) -> Self {
        let pair = _mm256_set1_epi32(pair);
        Self(match FUSED {
            0 => _mm256_add_epi32(self.0, _mm256_madd_epi16(weights.0, pair)),
            256 => _mm256_dpwssd_avx_epi32(self.0, weights.0, pair),
            _ => _mm256_dpwssd_epi32(self.0, weights.0, pair),
        })
    }

    #[inline(always)]
    unsafe fn sums(self) -> Sums {
        core::mem::transmute(self.0)
    }
}

macro_rules! kernel {
    ($name:ident, $features:literal, $lanes:ty, $group:literal) => {
        #[target_feature(enable = $features)]
        pub(super) unsafe fn $name<const BITS: usize>(
            layout: Layout,
            words: &[Word],
            inputs: &[Block],
            sums: &mut [Sums],
        ) {
            // SAFETY: the caller has checked that the CPU has these features.
            unsafe { multiply::<$lanes, BITS, $group>(layout, words, inputs, sums) }
        }
    };
}

kernel!(sse2, "sse2", Narrow, 4);
kernel!(avx2, "avx2", Wide<0>, 8);
kernel!(vnni, "avx2,avxvnni", Wide<256>, 8);
kernel!(vnni512, "avx2,avx512vnni,avx512vl", Wide<512>, 8);

#[inline(always)]
unsafe fn multiply<L: Lanes, const BITS: usize, const GROUP: usize>(
    layout: Layout,
    words: &[Word],
    inputs: &[Block],
    sums: &mut [Sums],
) {
    let (blocks, vectors) = (layout.blocks, inputs.len() / layout.blocks);
    for (tile, sums) in words.chunks_exact(layout.words()).zip(sums.chunks_mut(vectors)) {
        let (tile, mut done) = (layout.tile(tile), 0);
        while done < vectors {
            let (inputs, sums) = (&inputs[done * blocks..], &mut sums[done..]);
            // SAFETY: the caller vouches for the CPU.
            done += unsafe {
                match vectors - done {
                    left if left >= GROUP => product::<L, BITS, GROUP>(tile, inputs, sums),
                    3.. => product::<L, BITS, 3>(tile, inputs, sums),
                    _ => product::<L, BITS, 1>(tile, inputs, sums),
                }
            };
        }
    }
}

/// Sets the sums of the first `N` vectors, and gives `N`.
#[inline(always)]
unsafe fn product<L: Lanes, const BITS: usize, const N: usize>(
    tile: Tile,
    inputs: &[Block],
    sums: &mut [Sums],
) -> usize {
    let (blocks, fields) = (tile.steps.len(), 16 / BITS);
    assert!(inputs.len() >= N * blocks);
    let pairs = inputs.as_ptr().cast::<[i32; 16]>();
    // SAFETY: the caller vouches for the CPU. Each pair lies in one of the first N vectors, as
    // checked above. A prefetch may name any address.
    unsafe {
        let mut totals = [L::load(&[0; WORD]); N];
        let levels = tile.levels.as_chunks::<BITS>().0;
        for (block, (levels, steps)) in levels.iter().zip(tile.steps).enumerate() {
            let steps = L::steps(steps);
            for (at, word) in levels.iter().enumerate() {
                if at % 2 == 0 {
                    _mm_prefetch::<_MM_HINT_T0>(word.as_ptr().wrapping_add(AHEAD).cast());
                }
                for field in 0..fields {
                    let levels = L::load(word).field(16 - BITS * (field + 1), 16 - BITS);
                    let weights = if BITS == 16 { levels } else { levels.times(steps) };
                    for (vector, total) in totals.iter_mut().enumerate() {
                        let pair = pairs.add(vector * blocks + block).cast::<i32>();
                        let pair = pair.add(at * fields + field).read_unaligned();
                        *total = total.add_products(weights, pair);
                    }
                }
            }
        }
        for (sums, total) in sums.iter_mut().zip(totals) {
            *sums = total.sums();
        }
    }
    N
}
