//! PMADDWD into four accumulators, of two rows each. Rust has no MMX intrinsics.
//!
//! At 16 bits, 13 instructions make 16 multiply-adds.

#![allow(unsafe_code)]

use core::arch::asm;

use super::{Block, Layout, ROWS, Sums, Tile, Word, each_product};

/// The CPU must have MMX, and [`rest`] must follow before any x87 code.
pub(super) unsafe fn multiply<const BITS: usize>(
    layout: Layout,
    words: &[Word],
    inputs: &[Block],
    sums: &mut [Sums],
) {
    // SAFETY: the caller has checked the CPU.
    each_product(layout, words, inputs, sums, |tile, input| unsafe {
        product::<BITS>(tile, input)
    });
}

/// Kept apart so that a test of the DOS program can tell MMX code by its function's name.
#[inline(never)]
unsafe fn product<const BITS: usize>(tile: Tile, input: &[Block]) -> Sums {
    assert!(!input.is_empty() && tile.steps.len() == input.len());
    assert!(tile.levels.len() == BITS * input.len());
    // First each row's step, twice over, and at last its sum.
    let mut lanes = [0; ROWS];
    // SAFETY: each pass reads one block of the levels, the steps and the input, and there are as
    // many passes as each has blocks. It writes only `lanes` and the registers named here.
    unsafe {
        asm!(
            ".irp sum, 0,1,2,3",
            "pxor mm\\sum, mm\\sum",
            ".endr",
            "2:",
            ".if {bits} == 16",
            ".irp word, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
            "movd mm7, dword ptr [{input} + 4 * \\word]",
            "punpckldq mm7, mm7",
            "movq mm4, mm7",
            "movq mm5, mm7",
            "movq mm6, mm7",
            "pmaddwd mm4, [{levels} + 32 * \\word]",
            "pmaddwd mm5, [{levels} + 32 * \\word + 8]",
            "pmaddwd mm6, [{levels} + 32 * \\word + 16]",
            "pmaddwd mm7, [{levels} + 32 * \\word + 24]",
            "paddd mm0, mm4",
            "paddd mm1, mm5",
            "paddd mm2, mm6",
            "paddd mm3, mm7",
            ".endr",
            ".else",
            ".irp sum, 0,1,2,3",
            "movq mm4, [{steps}]",
            "psrlq mm4, 16 * \\sum",
            "punpcklbw mm4, mm4",
            "psraw mm4, 8",
            "punpcklwd mm4, mm4",
            "movq [{lanes} + 8 * \\sum], mm4",
            ".endr",
            ".irp pair, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
            "movd mm7, dword ptr [{input} + 4 * \\pair]",
            "punpckldq mm7, mm7",
            ".irp sum, 0,1,2,3",
            "movq mm4, [{levels} + 32 * (\\pair * {bits} / 16) + 8 * \\sum]",
            ".if (\\pair + 1) * {bits} % 16",
            "psllw mm4, 16 - (\\pair + 1) * {bits} % 16",
            ".endif",
            "psraw mm4, 16 - {bits}",
            "pmullw mm4, [{lanes} + 8 * \\sum]",
            "pmaddwd mm4, mm7",
            "paddd mm\\sum, mm4",
            ".endr",
            ".endr",
            "add {steps}, 8",
            ".endif",
            "add {levels}, 32 * {bits}",
            "add {input}, 64",
            "dec {blocks}",
            "jnz 2b",
            ".irp sum, 0,1,2,3",
            "movq [{lanes} + 8 * \\sum], mm\\sum",
            ".endr",
            bits = const BITS,
            levels = inout(reg) tile.levels.as_ptr() => _,
            steps = inout(reg) tile.steps.as_ptr() => _,
            input = inout(reg) input.as_ptr() => _,
            blocks = inout(reg) input.len() => _,
            lanes = in(reg) lanes.as_mut_ptr(),
            out("mm0") _, out("mm1") _, out("mm2") _, out("mm3") _,
            out("mm4") _, out("mm5") _, out("mm6") _, out("mm7") _,
            options(nostack),
        );
    }
    lanes
}

/// The CPU must have MMX.
#[inline(never)]
pub(crate) unsafe fn rest() {
    // SAFETY: no value is kept in an MMX register from one call to the next.
    unsafe { asm!("emms", options(nomem, nostack, preserves_flags)) }
}
