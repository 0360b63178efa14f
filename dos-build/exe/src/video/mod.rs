//! Taking over the display, and giving it back as it was, even after a panic.

pub(crate) mod text;
pub(crate) mod vga;

use alloc::vec::Vec;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::{
    bios,
    runtime::{
        call::{Registers, interrupt},
        peek, video_memory,
    },
};

const COLOUR_TEXT: u8 = 3;
const MONOCHROME_TEXT: u8 = 7;

/// What the user's screen was. It is on the heap only so that the panic handler can find it.
struct Saved {
    mode: u8,
    rows: usize,
    cells: Vec<u16>,
    /// Its shape and its place.
    cursor: Registers,
    has_mouse: bool,
}

static SAVED: AtomicPtr<Saved> = AtomicPtr::new(core::ptr::null_mut());

/// The display is the program's for as long as this lives.
pub(crate) struct Takeover(());

fn mode() -> u8 {
    peek::<u8>(bios::DATA_AREA, 0x49) & 0x7F
}

fn set_mode(mode: u8) {
    interrupt(0x10, Registers::new(mode.into()));
}

/// The cells of the page that is showing. A graphics mode has none.
fn cells() -> &'static mut [u16] {
    let (segment, count) = match mode() {
        0..=COLOUR_TEXT => (0xB800, bios::columns() * bios::rows()),
        MONOCHROME_TEXT => (0xB000, bios::columns() * bios::rows()),
        _ => (0xB800, 0),
    };
    video_memory(segment * 16 + usize::from(peek::<u16>(bios::DATA_AREA, 0x4E)), count)
}

impl Takeover {
    fn begin(has_mouse: bool) -> Self {
        let cursor = interrupt(0x10, Registers::new(0x0300).bx(bios::page()));
        let saved =
            Saved { mode: mode(), rows: bios::rows(), cells: cells().into(), cursor, has_mouse };
        SAVED.store(alloc::boxed::Box::into_raw(saved.into()), Relaxed);
        Self(())
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        restore();
    }
}

pub(crate) fn restore() {
    let saved = SAVED.swap(core::ptr::null_mut(), Relaxed);
    if saved.is_null() {
        return;
    }
    // SAFETY: it came from `Box::into_raw`, and the swap leaves no other pointer to it.
    let saved = unsafe { alloc::boxed::Box::from_raw(saved) };
    if saved.has_mouse {
        interrupt(0x33, Registers::new(0x0002));
    }
    if mode() != saved.mode {
        set_mode(saved.mode);
        if saved.rows > bios::rows() {
            // The 8 by 8 font is what gives 43 or 50 rows.
            interrupt(0x10, Registers::new(0x1112));
        }
    }
    cells().iter_mut().zip(&saved.cells).for_each(|(cell, old)| *cell = *old);
    interrupt(0x10, Registers::new(0x0100).cx(saved.cursor.cx));
    interrupt(0x10, Registers::new(0x0200).bx(bios::page()).dx(saved.cursor.dx));
}
