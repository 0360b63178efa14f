//! Scalar code for a CPU on which a multiply costs as much as ten look-ups.

use super::{BLOCK, Block, Layout, ROWS, Sums, Tile, Word, each_product};

/// Each input's product with each of the 16 levels. At 2 KB it stays in a 486's cache.
type Products = [[i32; 16]; BLOCK];

pub(super) fn multiply<const BITS: usize>(
    layout: Layout,
    words: &[Word],
    inputs: &[Block],
    sums: &mut [Sums],
) {
    if BITS != 4 {
        return each_product(layout, words, inputs, sums, by_multiplying::<BITS>);
    }
    let (vectors, mut products) = (inputs.len() / layout.blocks, [[0; 16]; BLOCK]);
    sums.fill([0; ROWS]);
    for (index, block) in inputs.iter().enumerate() {
        let (vector, at) = (index / layout.blocks, index % layout.blocks);
        tabulate(block, &mut products);
        for (tile, sums) in words.chunks_exact(layout.words()).zip(sums.chunks_mut(vectors)) {
            let tile = layout.tile(tile);
            look_up(&products, &tile.levels.as_chunks().0[at], &tile.steps[at], &mut sums[vector]);
        }
    }
}

fn tabulate(block: &Block, products: &mut Products) {
    for (row, &x) in products.iter_mut().zip(block) {
        let mut product = -8 * i32::from(x);
        for level in 8..24 {
            row[level % 16] = product;
            product += i32::from(x);
        }
    }
}

/// Kept apart so that its loop has a 386's few registers to itself.
#[inline(never)]
fn look_up(products: &Products, levels: &[Word; 4], steps: &[u8; ROWS], sums: &mut Sums) {
    for row in 0..ROWS {
        let term = |word: usize, byte: usize| {
            let (nibbles, input) =
                (levels[word][4 * row + byte], 8 * word + byte % 2 * 4 + byte / 2);
            products[input][usize::from(nibbles & 15)]
                + products[input + 2][usize::from(nibbles >> 4)]
        };
        let word = |word| term(word, 0) + term(word, 1) + term(word, 2) + term(word, 3);
        let part = word(0) + word(1) + word(2) + word(3);
        sums[row] = sums[row].wrapping_add(part.wrapping_mul((steps[row] as i8).into()));
    }
}

#[inline(never)]
fn by_multiplying<const BITS: usize>(tile: Tile, input: &[Block]) -> Sums {
    let mut sums = [0i32; ROWS];
    let blocks = tile.levels.as_chunks::<BITS>().0.iter().zip(tile.steps);
    for ((levels, steps), block) in blocks.zip(input) {
        let wide = block.map(i32::from);
        for row in 0..ROWS {
            let mut part = 0i32;
            for (word, x) in levels.iter().zip(wide.chunks_exact(BLOCK / BITS)) {
                let bytes = &word[4 * row..][..4];
                part = part.wrapping_add(if BITS == 8 {
                    let level = |at: usize| i32::from(bytes[at] as i8);
                    level(0) * x[0] + level(2) * x[1] + level(1) * x[2] + level(3) * x[3]
                } else {
                    let level =
                        |at: usize| i32::from(i16::from_le_bytes([bytes[at], bytes[at + 1]]));
                    (level(0) * x[0]).wrapping_add(level(2) * x[1])
                });
            }
            let step = if BITS == 16 { 1 } else { (steps[row] as i8).into() };
            sums[row] = sums[row].wrapping_add(part.wrapping_mul(step));
        }
    }
    sums
}
