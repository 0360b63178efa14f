//! Mode 13h: 320 by 200 dots, a byte each.

use dossier_core::{Canvas, Key};
use dossier_storage::Encoding;

use super::{Takeover, set_mode};
use crate::{
    keyboard,
    runtime::{
        call::{Registers, interrupt},
        peek, video_memory,
    },
};

const WIDTH: usize = 320;
const FIRST_HEAT: u8 = 64;
const HEATS: u8 = 64;

pub(crate) struct Vga {
    _takeover: Takeover,
    encoding: Encoding,
}

fn dots() -> &'static mut [u8] {
    video_memory(0xA0000, WIDTH * 200)
}

impl Vga {
    /// Gives nothing on an older adapter.
    pub(crate) fn open(encoding: Encoding) -> Option<Self> {
        let adapter = interrupt(0x10, Registers::new(0x1A00));
        (adapter.ax as u8 == 0x1A && adapter.bx as u8 >= 7).then_some(())?;
        let _takeover = Takeover::begin(false);
        set_mode(0x13);
        // From dark blue by way of red and yellow to white.
        for heat in 0..i16::from(HEATS) {
            let [red, green, blue] = [heat * 2, heat * 3 - 90, (20 - heat).max(heat * 7 - 385)]
                .map(|part| part.clamp(0, 63) as u16);
            let number = u16::from(FIRST_HEAT) + heat as u16;
            interrupt(0x10, Registers::new(0x1010).bx(number).dx(red << 8).cx(green << 8 | blue));
        }
        Some(Self { _takeover, encoding })
    }
}

impl Canvas for Vga {
    fn fill(&mut self, area: [u16; 4], colour: u8) {
        let [left, top, width, height] = area.map(usize::from);
        dots()
            .chunks_mut(WIDTH)
            .skip(top)
            .take(height)
            .for_each(|row| row[left..][..width].fill(colour));
    }

    fn text(&mut self, left: u16, top: u16, text: &str, colour: u8) {
        // In a graphics mode, this vector points at the font.
        let [offset, segment] = [0, 2].map(|at| peek::<u16>(0, 0x43 * 4 + at));
        for (x, letter) in
            (usize::from(left)..=WIDTH - 8).step_by(8).zip(self.encoding.encode(text))
        {
            for (line, row) in (0..8).zip(dots().chunks_mut(WIDTH).skip(top.into())) {
                let bits = peek::<u8>(segment, offset.wrapping_add(8 * u16::from(letter) + line));
                (0..8).filter(|dot| bits << dot & 0x80 != 0).for_each(|dot| row[x + dot] = colour);
            }
        }
    }

    fn heat(&self, level: u8) -> u8 {
        FIRST_HEAT + level / 4
    }

    fn key(&mut self) -> Key {
        loop {
            let [character, scan] = interrupt(0x16, Registers::new(0x0000)).ax.to_le_bytes();
            if let Some(key) = keyboard::key(character, scan, self.encoding) {
                return key;
            }
        }
    }
}
