//! What an operating system would provide: 32-bit mode, calls to DOS, memory and a way out.

pub(crate) mod call;
pub(crate) mod extended;
pub(crate) mod heap;
mod interrupts;
mod pages;
pub(crate) mod process;

use core::{arch::global_asm, fmt::Write, panic::PanicInfo};

use call::{Registers, far_call};

global_asm!(
    include_str!("stub/start.s"),
    include_str!("stub/dpmi.s"),
    include_str!("stub/pager.s"),
    include_str!("stub/switch.s"),
    include_str!("stub/data.s"),
    main = sym start_rust,
    fault = sym fault,
    fewest_frames = const pages::FEWEST_FRAMES + heap::STEP_FRAMES,
    buffer_size = const call::BUFFER_SIZE,
    options(att_syntax),
);

/// Who switches between real and protected mode. The stub sets the same numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Switcher {
    Stub,
    Vcpi,
    Dpmi,
}

// SAFETY: the stub defines these with these sizes, and does not change them once Rust runs.
unsafe extern "C" {
    #[link_name = "switcher"]
    safe static SWITCHER: u8;
    #[link_name = "image_base"]
    safe static IMAGE_BASE: usize;
    #[link_name = "segment_base"]
    safe static SEGMENT_BASE: usize;
    fn finish();
}

fn switcher() -> Switcher {
    [Switcher::Stub, Switcher::Vcpi, Switcher::Dpmi][usize::from(SWITCHER)]
}

/// Segments start at the image and wrap at 4 GB, so every linear address has a pointer.
fn pointer_to<T>(linear: usize) -> *mut T {
    core::ptr::with_exposed_provenance_mut(linear.wrapping_sub(SEGMENT_BASE))
}

/// One of the stub's variables where real mode sees it. Under DPMI, Rust runs in a copy.
fn in_real_mode<T>(variable: *mut T) -> *mut T {
    pointer_to(IMAGE_BASE + variable.addr())
}

fn image_segment() -> u16 {
    (IMAGE_BASE >> 4) as u16
}

/// Reads from the first megabyte, where the BIOS and DOS keep their data.
pub(crate) fn peek<T: Copy + From<u8>>(segment: u16, offset: u16) -> T {
    let address = pointer_to::<[u8; 4]>(usize::from(segment) * 16 + usize::from(offset));
    const { assert!(size_of::<T>() <= 4) };
    // SAFETY: the first megabyte is mapped in every mode, and `T` is an integer of up to 4 bytes.
    unsafe { core::mem::transmute_copy(&address.read_volatile()) }
}

/// How far the 8254 timer is towards its next tick, in 65,536ths.
pub(crate) fn part_of_tick() -> u16 {
    let (status, count): (u8, u16);
    // SAFETY: the read-back command only latches channel 0's status and count, which are then read.
    unsafe {
        core::arch::asm!(
            "out 0x43, al",
            "in al, 0x40",
            "mov cl, al",
            "in al, 0x40",
            "mov ah, al",
            "in al, 0x40",
            "xchg al, ah",
            inout("ax") 0xC2u16 => count,
            out("cl") status,
            options(nomem, nostack),
        );
    }
    // As a square wave it counts down twice for each tick, with its output high and then low.
    let is_square_wave = status >> 1 & 3 == 3;
    if is_square_wave { !count >> 1 | u16::from(!status & 0x80) << 8 } else { !count }
}

/// Part of the adapter's memory, between A0000h and C0000h. Use it and drop it: nothing keeps two apart.
pub(crate) fn video_memory<T: From<u8>>(linear: usize, count: usize) -> &'static mut [T] {
    assert!(linear >= 0xA0000 && linear + count * size_of::<T>() <= 0xC0000);
    // SAFETY: the first megabyte is mapped in every mode, `T` is an integer, and no Rust value lives there.
    unsafe { core::slice::from_raw_parts_mut(pointer_to(linear), count) }
}

extern "C" fn start_rust() -> ! {
    interrupts::install();
    exit(crate::main())
}

fn exit(status: u8) -> ! {
    let ax = 0x4C00 | u16::from(status);
    if switcher() == Switcher::Dpmi {
        // SAFETY: a DPMI client must end from protected mode, and the call does not return.
        unsafe { core::arch::asm!("int 0x21", in("ax") ax, options(noreturn)) }
    }
    loop {
        far_call([finish as *const () as u16, image_segment()], Registers::new(ax));
    }
}

extern "C" fn fault(vector: u32) -> ! {
    panic!("CPU exception {vector}")
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    struct StandardError;
    impl Write for StandardError {
        fn write_str(&mut self, text: &str) -> core::fmt::Result {
            crate::handle::Handle::ERROR.write(text.as_bytes()).map_err(|_| core::fmt::Error)
        }
    }
    let refused = heap::refused_bytes();
    crate::video::restore();
    let _ = match refused {
        Some(bytes) => write!(
            StandardError,
            "\r\nDossier has to stop: this needs at least {} KB more memory.\r\n\
             Load HIMEM, or free some conventional memory.\r\n",
            bytes.div_ceil(1024).max(heap::STEP_FRAMES * pages::PAGE / 1024)
        ),
        None => write!(StandardError, "\r\nDossier has to stop: {}\r\n", info.message()),
    };
    exit(1)
}
