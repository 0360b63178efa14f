//! The full screen, straight to text memory, with the BIOS's keyboard and any mouse driver.

use dossier_core::{Display, Event, Key, Picture};
use dossier_storage::Encoding;

use super::{COLOUR_TEXT, MONOCHROME_TEXT, Takeover, cells, mode, set_mode};
use crate::{
    bios, keyboard,
    runtime::{
        call::{Registers, interrupt},
        peek,
        process::take_break,
    },
};

const GREY_TEXT: u8 = 2;
const IRET: u8 = 0xCF;

pub(crate) struct TextScreen {
    _takeover: Takeover,
    encoding: Encoding,
    has_mouse: bool,
    /// Recent characters beyond ASCII and their bytes, by their low bits. A frame has hundreds.
    encoded: [(char, u8); 128],
}

impl TextScreen {
    pub(crate) fn open(encoding: Encoding) -> Self {
        let [offset, segment] = [0, 2].map(|at| peek::<u16>(0, 0x33 * 4 + at));
        let has_driver = segment != 0 && peek::<u8>(segment, offset) != IRET;
        let has_mouse = has_driver && interrupt(0x33, Registers::new(0x0000)).ax == 0xFFFF;
        let _takeover = Takeover::begin(has_mouse);
        if ![GREY_TEXT, COLOUR_TEXT, MONOCHROME_TEXT].contains(&mode()) {
            set_mode(COLOUR_TEXT);
        }
        if has_mouse {
            // The driver counts 8 dots to a cell, and may not know of more than 25 rows.
            interrupt(0x33, Registers::new(0x0008).dx(8 * bios::rows() as u16 - 1));
            // Until it is moved, the pointer waits out of the way at the end of the menu bar.
            interrupt(0x33, Registers::new(0x0004).cx(8 * bios::columns() as u16 - 1));
            interrupt(0x33, Registers::new(0x0001));
        }
        Self { _takeover, encoding, has_mouse, encoded: [('\0', 0); 128] }
    }

    fn encode(&mut self, symbol: &str) -> u8 {
        let c = symbol.chars().next().unwrap_or(' ');
        let known = &mut self.encoded[c as usize % 128];
        if known.0 != c {
            let byte = |c: char| self.encoding.encode(c.encode_utf8(&mut [0; 4])).first().copied();
            // Code page 850 has letters where these lines were.
            let plainer = match c {
                '\u{255f}' | '\u{2562}' => '\u{2551}',
                '\u{2590}' => '\u{2588}',
                _ => c,
            };
            *known =
                (c, byte(c).filter(|&byte| byte != b'?').or_else(|| byte(plainer)).unwrap_or(b'?'));
        }
        known.1
    }

    fn mouse(&self, ax: u16) -> Option<Registers> {
        self.has_mouse.then(|| interrupt(0x33, Registers::new(ax)))
    }
}

impl Display for TextScreen {
    fn size(&self) -> (u16, u16) {
        (bios::columns() as u16, bios::rows() as u16)
    }

    fn has_colour(&self) -> bool {
        mode() == COLOUR_TEXT
    }

    fn show(&mut self, picture: &Picture) {
        self.mouse(0x0002);
        for (cell, (symbol, attribute)) in cells().iter_mut().zip(picture.cells()) {
            let byte = if let [byte] = symbol.as_bytes() { *byte } else { self.encode(symbol) };
            *cell = u16::from(attribute) << 8 | u16::from(byte);
        }
        self.mouse(0x0001);
        // A cursor below the last row is hidden on every adapter.
        let (column, row) = picture.cursor().unwrap_or((0, self.size().1));
        interrupt(0x10, Registers::new(0x0200).bx(bios::page()).dx(row << 8 | column));
    }

    fn event(&mut self, wait: bool) -> Option<Event> {
        loop {
            if take_break() {
                return Some(Event::Key(Key::Cancel));
            } else if !interrupt(0x16, Registers::new(0x0100)).zero_flag() {
                let [character, scan] = interrupt(0x16, Registers::new(0x0000)).ax.to_le_bytes();
                match keyboard::key(character, scan, self.encoding) {
                    Some(key) => return Some(Event::Key(key)),
                    None => continue,
                }
            } else if let Some(press) = self.mouse(0x0005).filter(|press| press.bx > 0) {
                return Some(Event::Click(press.cx / 8, press.dx / 8));
            } else if !wait {
                return None;
            }
            // DOS's idle call, and the one that Windows, OS/2 and DPMI hosts take as a yield.
            interrupt(0x28, Registers::new(0));
            interrupt(0x2F, Registers::new(0x1680));
        }
    }
}
