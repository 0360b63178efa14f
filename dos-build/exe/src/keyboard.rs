//! Keys, from the codes that DOS and the BIOS give them.

use dossier_core::Key;
use dossier_storage::Encoding;

/// The letters of the keyboard's three rows, each after the scan code of its first.
const ALT_ROWS: [(u8, &[u8]); 3] =
    [(0x10, b"qwertyuiop"), (0x1E, b"asdfghjkl"), (0x2C, b"zxcvbnm")];

/// `scan` counts only where `character` is zero.
pub(crate) fn key(character: u8, scan: u8, encoding: Encoding) -> Option<Key> {
    Some(match character {
        0x00 => match scan {
            0x00 => Key::Cancel,
            0x0F => Key::BackTab,
            0x3B..=0x44 => Key::Function(scan - 0x3A),
            0x47 => Key::Home,
            0x48 => Key::Up,
            0x49 => Key::PageUp,
            0x4B => Key::Left,
            0x4D => Key::Right,
            0x4F => Key::End,
            0x50 => Key::Down,
            0x51 => Key::PageDown,
            0x53 => Key::Delete,
            0x73 => Key::WordLeft,
            0x74 => Key::WordRight,
            _ => {
                let letter = |&(first, row): &(u8, &[u8])| {
                    row.get(usize::from(scan.checked_sub(first)?)).copied()
                };
                Key::Alt(ALT_ROWS.iter().find_map(letter)?.into())
            }
        },
        0x03 => Key::Cancel,
        0x04 | 0x1A => Key::EndOfInput,
        0x08 => Key::Backspace,
        0x09 => Key::Tab,
        0x0D => Key::Enter,
        0x1B => Key::Escape,
        byte => Key::Char(encoding.decode(&[byte]).ok()?.chars().next()?),
    })
}
