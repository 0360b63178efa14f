//! The inner loop of a model file: tiles of quantized weights times vectors of 16-bit inputs.
//!
//! A tile is 8 rows, in words of 32 bytes:
//!
//! | Words | Hold |
//! |---|---|
//! | 1 | each row's scale, which the kernels leave to their caller |
//! | blocks / 4 | for each block of 32 inputs, a signed byte for each row: the block's step |
//! | blocks * bits | the levels. A weight is its level times its block's step. |
//!
//! A word of levels has two 16-bit halves for each row: one for an even input and one for the
//! next. Each half holds `16 / bits` signed fields, for that many pairs of inputs, the lowest first.
//! So two shifts and PMADDWD give every row's sum in its own lane, at any vector width.
//!
//! No row of weights is longer than [`LONGEST_ROW`], and no input longer than [`LONGEST_INPUT`], as
//! vectors. By Cauchy and Schwarz, no sum of any of their products passes 2^31. A damaged file wraps.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod i386;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(super) mod mmx;
#[cfg(target_arch = "x86_64")]
mod vector;

use super::{Kernel, Kind};

pub(crate) const ROWS: usize = 8;
pub(crate) const BLOCK: usize = 32;
pub(crate) const WORD: usize = 32;
pub(crate) const LONGEST_INPUT: u64 = 32767;
#[cfg(feature = "write")]
pub(crate) const LONGEST_ROW: u64 = 65535;
#[cfg(feature = "write")]
const _: () = assert!(LONGEST_ROW * LONGEST_INPUT <= i32::MAX as u64);

pub(crate) type Word = [u8; WORD];
pub(crate) type Block = [i16; BLOCK];
pub(crate) type Sums = [i32; ROWS];

/// How many bits a weight has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bits {
    /// 4.25 with its share of the steps.
    Four = 4,
    /// 8.25 with its share of the steps.
    Eight = 8,
    /// Every step is 1.
    Sixteen = 16,
}

impl Bits {
    /// From 4, 8 or 16.
    pub fn new(count: usize) -> Option<Self> {
        [Self::Four, Self::Eight, Self::Sixteen].into_iter().find(|&bits| bits as usize == count)
    }
}

/// The shape of a tile.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) bits: Bits,
    pub(crate) blocks: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Tile<'a> {
    bits: usize,
    steps: &'a [[u8; ROWS]], // (blocks)
    levels: &'a [Word],      // (blocks, bits)
}

impl Layout {
    pub(crate) fn first_level(self) -> usize {
        1 + (self.blocks * ROWS).div_ceil(WORD)
    }

    pub(crate) fn words(self) -> usize {
        self.first_level() + self.blocks * self.bits as usize
    }

    pub(crate) fn tile(self, words: &[Word]) -> Tile<'_> {
        let (head, levels) = words.split_at(self.first_level());
        let steps = &head[1..].as_flattened().as_chunks().0[..self.blocks];
        Tile { bits: self.bits as usize, steps, levels }
    }
}

/// Where a level lies: its word among the levels, the first byte of its half, and its lowest bit.
pub(crate) fn place(bits: usize, row: usize, input: usize) -> (usize, usize, usize) {
    let (pair, fields) = (input / 2, 16 / bits);
    (pair / fields, 4 * row + 2 * (input % 2), pair % fields * bits)
}

impl Tile<'_> {
    pub(crate) fn weight(self, row: usize, input: usize) -> i32 {
        let (word, byte, shift) = place(self.bits, row, input);
        let half = i16::from_le_bytes([self.levels[word][byte], self.levels[word][byte + 1]]);
        let level = half << (16 - self.bits - shift) >> (16 - self.bits);
        let step = if self.bits == 16 { 1 } else { self.steps[input / BLOCK][row] as i8 };
        i32::from(level) * i32::from(step)
    }
}

impl Kernel {
    /// Sets `sums`, which is (tiles, vectors), from `inputs`, which is (vectors, blocks).
    #[allow(unsafe_code)]
    pub(crate) fn multiply_tiles(
        self,
        layout: Layout,
        words: &[Word],
        inputs: &[Block],
        sums: &mut [Sums],
    ) {
        let multiply = match layout.bits {
            Bits::Four => self.form::<4>(),
            Bits::Eight => self.form::<8>(),
            Bits::Sixteen => self.form::<16>(),
        };
        assert_eq!(words.len() / layout.words() * (inputs.len() / layout.blocks), sums.len());
        // SAFETY: a kernel is made only on a CPU that has its instructions.
        unsafe { multiply(layout, words, inputs, sums) }
    }

    fn form<const BITS: usize>(self) -> unsafe fn(Layout, &[Word], &[Block], &mut [Sums]) {
        match self.0 {
            Kind::Plain => plain::<BITS>,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Kind::I386 => i386::multiply::<BITS>,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Kind::Mmx => mmx::multiply::<BITS>,
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 => vector::sse2::<BITS>,
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => vector::avx2::<BITS>,
            #[cfg(target_arch = "x86_64")]
            Kind::Vnni => vector::vnni::<BITS>,
            #[cfg(target_arch = "x86_64")]
            Kind::Vnni512 => vector::vnni512::<BITS>,
        }
    }
}

/// Sets each tile's sums for each vector.
#[inline(always)]
fn each_product(
    layout: Layout,
    words: &[Word],
    inputs: &[Block],
    sums: &mut [Sums],
    product: impl Fn(Tile, &[Block]) -> Sums,
) {
    let mut sums = sums.iter_mut();
    for tile in words.chunks_exact(layout.words()) {
        for (input, sums) in inputs.chunks_exact(layout.blocks).zip(&mut sums) {
            *sums = product(layout.tile(tile), input);
        }
    }
}

/// Portable, and shaped so that the compiler makes vector code of it.
fn plain<const BITS: usize>(layout: Layout, words: &[Word], inputs: &[Block], sums: &mut [Sums]) {
    each_product(layout, words, inputs, sums, |tile, input| {
        let mut sums = [0i32; ROWS];
        for ((levels, steps), block) in tile.levels.chunks(BITS).zip(tile.steps).zip(input) {
            let mut lanes = [0i32; 2 * ROWS];
            for (word, pairs) in levels.iter().zip(block.chunks_exact(BLOCK / BITS)) {
                for (field, pair) in pairs.chunks_exact(2).enumerate() {
                    for (at, lane) in lanes.iter_mut().enumerate() {
                        let half = i16::from_le_bytes([word[2 * at], word[2 * at + 1]]);
                        let level = half << (16 - BITS * (field + 1)) >> (16 - BITS);
                        *lane = lane.wrapping_add(i32::from(level) * i32::from(pair[at % 2]));
                    }
                }
            }
            for (row, sum) in sums.iter_mut().enumerate() {
                let step = if BITS == 16 { 1 } else { i32::from(steps[row] as i8) };
                let part = lanes[2 * row].wrapping_add(lanes[2 * row + 1]);
                *sum = sum.wrapping_add(part.wrapping_mul(step));
            }
        }
        sums
    });
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    fn operands() -> impl Strategy<Value = (Layout, Vec<Word>, Vec<Block>)> {
        let bits = prop::sample::select(vec![Bits::Four, Bits::Eight, Bits::Sixteen]);
        (bits, 1..6usize, 1..4usize, 1..15usize).prop_flat_map(|(bits, blocks, tiles, vectors)| {
            let layout = Layout { bits, blocks };
            let words = prop_oneof![9 => any::<Word>(), 1 => Just([0x80; WORD])];
            let inputs = prop_oneof![9 => any::<Block>(), 1 => Just([i16::MIN; BLOCK])];
            (Just(layout), vec(words, tiles * layout.words()), vec(inputs, vectors * blocks))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(128))]

        #[test]
        fn every_kernel_follows_the_definition((layout, words, inputs) in operands()) {
            let mut expected = Vec::new();
            for tile in words.chunks(layout.words()).map(|words| layout.tile(words)) {
                expected.extend(inputs.chunks(layout.blocks).map(|input| -> Sums {
                    core::array::from_fn(|row| {
                        let terms = input.as_flattened().iter().enumerate();
                        terms.map(|(at, &x)| i64::from(tile.weight(row, at)) * i64::from(x)).sum::<i64>() as i32
                    })
                }));
            }
            for kernel in Kernel::available() {
                let mut sums = vec![[7; ROWS]; expected.len()];
                kernel.multiply_tiles(layout, &words, &inputs, &mut sums);
                kernel.rest();
                prop_assert_eq!(&sums, &expected, "{}", kernel.name());
            }
        }
    }
}
