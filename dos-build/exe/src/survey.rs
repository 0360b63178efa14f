//! What the doctor can see of this machine. Memory is given as it will be once Dossier has ended.

use core::arch::asm;

use dossier_core::Survey;

use crate::runtime::{
    call::{Registers, dos, interrupt},
    extended, peek, process,
};

pub(crate) fn survey() -> Survey {
    const FREEDOS: u16 = 0xFD;
    let mut survey = Survey::default();
    let reported = interrupt(0x21, Registers::new(0x3000));
    survey.is_freedos = reported.bx >> 8 == FREEDOS;
    survey.version = reported.ax.to_le_bytes();
    // DOS 3 cannot be asked for its boot drive, and has no upper memory before version 5.
    let major = survey.version[0];
    let drive = if major < 4 { 3 } else { interrupt(0x21, Registers::new(0x3305)).dx as u8 };
    survey.boot_drive = if (1..=26).contains(&drive) { char::from(b'@' + drive) } else { 'C' };
    survey.cpu = cpu();
    let top = interrupt(0x12, Registers::new(0)).ax;
    survey.conventional = top.saturating_sub(process::first_segment().div_ceil(64)).into();
    survey.upper = if major < 5 { 0 } else { free_upper_paragraphs() / 64 };
    survey.extended = extended::free_kilobytes();
    survey.expanded = free_expanded_pages() * 16;
    survey
}

pub(crate) fn cpu() -> &'static str {
    const ALIGNMENT_CHECK: u32 = 1 << 18;
    const HAS_CPUID: u32 = 1 << 21;
    if !can_flip(ALIGNMENT_CHECK) {
        "386"
    } else if !can_flip(HAS_CPUID) || core::arch::x86::__cpuid(1).eax >> 8 & 15 == 4 {
        "486"
    } else {
        "Pentium or later"
    }
}

fn can_flip(flag: u32) -> bool {
    let (before, after): (u32, u32);
    // SAFETY: the flags are put back as they were, and the stack stays aligned meanwhile.
    unsafe {
        asm!(
            "pushfd",
            "mov {before}, [esp]",
            "xor {after}, {before}",
            "push {after}",
            "popfd",
            "pushfd",
            "pop {after}",
            "popfd",
            before = out(reg) before,
            after = inout(reg) flag => after,
        );
    }
    (before ^ after) & flag != 0
}

/// Follows DOS's chain of memory blocks, with the upper ones linked in for the while.
fn free_upper_paragraphs() -> u32 {
    let Ok(linked) = dos(Registers::new(0x5802)) else { return 0 };
    let link = |state| dos(Registers::new(0x5803).bx(state));
    let (mut block, mut free) = (link(1).ok().map(|_| process::first_segment() - 1), 0);
    while let Some(segment) = block {
        let (owner, size) = (peek::<u16>(segment, 1), peek::<u16>(segment, 3));
        free += if owner == 0 && segment >= 0xA000 { u32::from(size) } else { 0 };
        block = segment.checked_add(size).and_then(|last| last.checked_add(1));
        block = block.filter(|_| peek::<u8>(segment, 0) == b'M');
    }
    let _ = link(linked.ax & 1);
    free
}

fn free_expanded_pages() -> u32 {
    let driver = peek::<u16>(0, 0x67 * 4 + 2);
    let is_there = (10..).zip(b"EMMXXXX0").all(|(at, &byte)| peek::<u8>(driver, at) == byte);
    let pages = is_there.then(|| interrupt(0x67, Registers::new(0x4200)));
    pages.filter(|pages| pages.ax >> 8 == 0).map_or(0, |pages| pages.bx.into())
}
