//! What DOS has no call for: the screen's size and colours, a look at the keyboard, and the clock.

use crate::runtime::{
    call::{Registers, interrupt},
    part_of_tick, peek,
};

pub(crate) const DATA_AREA: u16 = 0x40;
pub(crate) const NORMAL: u8 = 0x07;

pub(crate) fn columns() -> usize {
    peek::<u8>(DATA_AREA, 0x4A).into()
}

pub(crate) fn rows() -> usize {
    // Adapters before the EGA leave this at zero.
    match peek::<u8>(DATA_AREA, 0x84) {
        0 => 25,
        last => usize::from(last) + 1,
    }
}

pub(crate) fn page() -> u16 {
    u16::from(peek::<u8>(DATA_AREA, 0x62)) << 8
}

/// Colours the next `count` cells. DOS writes characters without touching their colour.
pub(crate) fn paint(attribute: u8, count: usize) {
    let is_colour_text = matches!(peek::<u8>(DATA_AREA, 0x49), 1 | 3);
    if is_colour_text && count > 0 {
        interrupt(0x10, Registers::new(0x0920).bx(page() | u16::from(attribute)).cx(count as u16));
    }
}

pub(crate) fn clear_screen() {
    let corner = ((rows() - 1) << 8 | columns().saturating_sub(1)) as u16;
    interrupt(0x10, Registers::new(0x0600).bx(u16::from(NORMAL) << 8).dx(corner));
    interrupt(0x10, Registers::new(0x0200).bx(page()));
}

/// Takes Ctrl-C, Ctrl-Break or Esc if one is the next key. Any other key stays typed ahead.
pub(crate) fn take_stop_key() -> bool {
    let next = interrupt(0x16, Registers::new(0x0100));
    let is_stop = !next.zero_flag() && (next.ax == 0 || matches!(next.ax as u8, 0x03 | 0x1B));
    if is_stop {
        interrupt(0x16, Registers::new(0x0000));
    }
    is_stop
}

/// Counts timer ticks, of which there are 18.2 a second, across midnight, and the timer chip's part of one.
#[derive(Default)]
pub(crate) struct Clock {
    days: u32,
    last: u32,
    latest: u64,
}

impl Clock {
    pub(crate) fn microseconds(&mut self) -> u64 {
        const TICKS_A_DAY: u32 = 0x18_00B0;
        const MICROSECONDS_A_TICK: u64 = 54_925;
        // A tick between the bytes of one read would tear it.
        let read = || peek::<u32>(DATA_AREA, 0x6C);
        let mut readings = core::iter::repeat_with(|| (read(), part_of_tick()));
        let (now, part) = readings.find(|&(ticks, _)| ticks == read()).unwrap_or_default();
        self.days += u32::from(now < self.last);
        self.last = now;
        // The chip may have come round before its tick is counted.
        let parts = u64::from(self.days * TICKS_A_DAY + now) << 16 | u64::from(part);
        self.latest = self.latest.max((parts * MICROSECONDS_A_TICK) >> 16);
        self.latest
    }
}
