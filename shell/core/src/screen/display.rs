//! What a program gives the full screen: cells out, and keys and clicks in.

use alloc::string::String;

use ratatui::{buffer::Buffer, style::Color};

use crate::Key;

/// A whole screen of text. Dropping it puts back what was there before.
pub trait Display {
    /// Its columns and rows.
    fn size(&self) -> (u16, u16);

    /// Whether it can show colours, and the user wants them.
    fn has_colour(&self) -> bool;

    /// Draws a picture of the size that it last gave.
    fn show(&mut self, picture: &Picture);

    /// The next event. With `wait` it idles until there is one; without, there may be none.
    fn event(&mut self, wait: bool) -> Option<Event>;
}

/// Something that the user did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A key was pressed.
    Key(Key),
    /// The left button was pressed at this column and row.
    Click(u16, u16),
    /// The wheel was turned this many rows towards the end.
    Wheel(i8),
    /// Text was pasted.
    Paste(String),
    /// The size has changed.
    Resized,
    /// There will be no more input.
    Closed,
}

/// One frame of the full screen.
#[derive(Default)]
pub struct Picture {
    pub(super) buffer: Buffer,
    pub(super) cursor: Option<(u16, u16)>,
}

impl Picture {
    /// Its columns and rows.
    pub fn size(&self) -> (u16, u16) {
        (self.buffer.area.width, self.buffer.area.height)
    }

    /// Row by row, each cell's character and its PC attribute: the background times 16, plus the
    /// foreground. A wide character is followed by a blank cell.
    pub fn cells(&self) -> impl Iterator<Item = (&str, u8)> {
        let number = |colour| if let Color::Indexed(number) = colour { number } else { 0 };
        self.buffer
            .content
            .iter()
            .map(move |cell| (cell.symbol(), number(cell.bg) << 4 | number(cell.fg)))
    }

    /// The cursor's column and row, unless it is hidden.
    pub fn cursor(&self) -> Option<(u16, u16)> {
        self.cursor
    }
}
