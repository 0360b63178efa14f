//! Drawing, in the colours of Turbo Pascal or in none. It also notes where a click does what.

use alloc::{string::String, vec::Vec};

use ratatui::{
    buffer::{Buffer, Cell},
    layout::Rect,
    style::{Color, Style},
    widgets::{Block, BorderType, Widget},
};
use unicode_width::UnicodeWidthStr;

use super::Action;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Text,
    Frame,
    Question,
    Title,
    Code,
    Warning,
    Aside,
    Link,
    Focus,
    Bar,
    BarKey,
    Chosen,
    ChosenKey,
    DialogFrame,
    List,
    Selected,
    Resting,
    Button,
    ButtonKey,
    Scroll,
    Shadow,
    Desktop,
}

/// Each look's attribute in colour and in monochrome, in the order above.
const ATTRIBUTES: [[u8; 2]; 22] = [
    [0x17, 0x07],
    [0x1F, 0x07],
    [0x1A, 0x0F],
    [0x1F, 0x0F],
    [0x1E, 0x0F],
    [0x1C, 0x0F],
    [0x13, 0x07],
    [0x1B, 0x0F],
    [0x30, 0x70],
    [0x70, 0x70],
    [0x74, 0x70],
    [0x20, 0x07],
    [0x24, 0x0F],
    [0x7F, 0x70],
    [0x30, 0x07],
    [0x0F, 0x70],
    [0x3F, 0x0F],
    [0x20, 0x70],
    [0x2E, 0x70],
    [0x31, 0x07],
    [0x08, 0x00],
    [0x19, 0x07],
];

pub(super) struct Painter<'a> {
    pub(super) buffer: &'a mut Buffer,
    pub(super) has_colour: bool,
    /// What a click does, the topmost last.
    pub(super) spots: &'a mut Vec<(Rect, Action)>,
    pub(super) cursor: Option<(u16, u16)>,
}

pub(super) fn width(text: &str) -> u16 {
    (if text.is_ascii() { text.len() } else { text.width() }).min(u16::MAX.into()) as u16
}

/// The row of `area` that is `offset` from its top, or an empty one.
pub(super) fn row(area: Rect, offset: u16) -> Rect {
    Rect { y: area.y + offset, height: u16::from(offset < area.height), ..area }
}

/// What is left of `area` after `columns` on its left.
pub(super) fn after(area: Rect, columns: u16) -> Rect {
    let columns = columns.min(area.width);
    Rect { x: area.x + columns, width: area.width - columns, ..area }
}

pub(super) fn inside(area: Rect, columns: u16, rows: u16) -> Rect {
    let (width, height) =
        (area.width.saturating_sub(2 * columns), area.height.saturating_sub(2 * rows));
    Rect { x: area.x + columns, y: area.y + rows, width, height }
}

pub(super) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect {
        x: area.x + (area.width - width) / 2,
        y: area.y + (area.height - height) / 2,
        width,
        height,
    }
}

/// The letter after a label's `&`, in lower case.
pub(super) fn hot_key(label: &str) -> Option<char> {
    Some(label.split_once('&')?.1.chars().next()?.to_ascii_lowercase())
}

impl Painter<'_> {
    fn colours(&self, look: Look) -> (Color, Color) {
        let attribute = ATTRIBUTES[look as usize][usize::from(!self.has_colour)];
        (Color::Indexed(attribute & 15), Color::Indexed(attribute >> 4))
    }

    fn cells(&mut self, area: Rect, mut change: impl FnMut(&mut [Cell])) {
        let (area, stride) =
            (area.intersection(self.buffer.area), usize::from(self.buffer.area.width));
        for y in (area.top()..area.bottom()).filter(|_| area.width > 0) {
            change(
                &mut self.buffer.content[usize::from(y) * stride + usize::from(area.x)..]
                    [..area.width.into()],
            );
        }
    }

    pub(super) fn fill(&mut self, area: Rect, symbol: &'static str, look: Look) {
        let mut blank = Cell::new(symbol);
        (blank.fg, blank.bg) = self.colours(look);
        // Half of a wide character would push the rest of its row along.
        self.cells(Rect { x: area.x.saturating_sub(1), width: area.x.min(1), ..area }, |cells| {
            if width(cells[0].symbol()) > 1 {
                cells[0].set_symbol(" ");
            }
        });
        self.cells(area, |cells| cells.fill(blank.clone()));
    }

    /// Writes on the first row of `area`, and gives what is left of that row.
    pub(super) fn text(&mut self, area: Rect, text: &str, look: Look) -> Rect {
        let (area, (fg, bg)) = (row(area, 0), self.colours(look));
        if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            // Finding graphemes would take a 486 longer than all the rest of a frame.
            self.cells(area, |cells| {
                for (at, cell) in cells.iter_mut().enumerate().take(text.len()) {
                    (cell.set_symbol(&text[at..=at]).fg, cell.bg) = (fg, bg);
                }
            });
        } else if let shown = area.intersection(self.buffer.area)
            && !shown.is_empty()
        {
            self.fill(Rect { width: shown.width.min(width(text)), ..shown }, " ", look);
            self.buffer.set_stringn(
                shown.x,
                shown.y,
                text,
                shown.width.into(),
                Style::new().fg(fg).bg(bg),
            );
        }
        after(area, width(text))
    }

    /// The same, as something to click.
    pub(super) fn link(&mut self, area: Rect, text: &str, look: Look, action: Action) -> Rect {
        let rest = self.text(area, text, look);
        self.spots.push((Rect { width: rest.x - area.x, ..row(area, 0) }, action));
        rest
    }

    /// A label with a space at each end, and its `&` letter picked out.
    pub(super) fn label(
        &mut self,
        area: Rect,
        label: &str,
        [look, key]: [Look; 2],
        action: Action,
    ) -> Rect {
        let (before, rest) = label.split_once('&').unwrap_or((label, ""));
        let (letter, tail) = rest.split_at(rest.len().min(1));
        let parts = [(" ", look), (before, look), (letter, key), (tail, look), (" ", look)];
        let rest = parts.into_iter().fold(area, |area, (text, look)| self.text(area, text, look));
        self.spots.push((Rect { width: rest.x - area.x, ..row(area, 0) }, action));
        rest
    }

    /// A filled box with a title. Gives its inside.
    pub(super) fn frame(
        &mut self,
        area: Rect,
        title: &str,
        border: BorderType,
        look: Look,
    ) -> Rect {
        let (fg, bg) = self.colours(look);
        self.fill(area, " ", look);
        Block::bordered()
            .border_type(border)
            .border_style(Style::new().fg(fg).bg(bg))
            .render(area, self.buffer);
        if !title.is_empty() {
            let title: String = [" ", title, " "].concat();
            self.text(
                centred(inside(row(area, 0), 2, 0), width(&title), 1),
                &title,
                if look == Look::DialogFrame { Look::Bar } else { look },
            );
        }
        inside(area, 1, 1)
    }

    /// A window over the rest, which takes every click. Gives its inside.
    pub(super) fn dialog(&mut self, area: Rect, title: &str) -> Rect {
        self.spots.push((self.buffer.area, Action::Nothing));
        self.shadow(area);
        let inner = self.frame(area, title, BorderType::Double, Look::DialogFrame);
        self.link(after(area, 2), "[\u{25a0}]", Look::DialogFrame, Action::Key(crate::Key::Escape));
        inner
    }

    pub(super) fn shadow(&mut self, area: Rect) {
        let colours = self.colours(Look::Shadow);
        let right = Rect { x: area.right(), y: area.y + 1, width: 2, ..area };
        for part in [right, Rect { x: area.x + 2, y: area.bottom(), height: 1, ..area }] {
            self.cells(part, |cells| {
                cells.iter_mut().for_each(|cell| (cell.fg, cell.bg) = colours)
            });
        }
    }

    /// Shows that row `top` of `most` is the first in view. A click on either side turns a page.
    pub(super) fn scroll_bar(&mut self, column: Rect, top: usize, most: usize, turn: [Action; 2]) {
        if most == 0 || column.height < 2 {
            return;
        }
        let thumb = (top.min(most) * usize::from(column.height - 1) / most) as u16;
        self.fill(column, "\u{2591}", Look::Scroll);
        self.fill(row(column, thumb), "\u{2588}", Look::Frame);
        let parts = [
            Rect { height: thumb, ..column },
            Rect { y: column.y + thumb + 1, height: column.height - thumb - 1, ..column },
        ];
        self.spots.extend(parts.into_iter().zip(turn));
    }

    /// A field that shows the end of its text, and has the cursor if `is_active`.
    pub(super) fn field(&mut self, area: Rect, label: &str, text: &str, is_active: bool) {
        let area = after(self.text(area, label, Look::Bar), 1);
        self.fill(area, " ", Look::Text);
        let fits =
            text.char_indices().map(|(at, _)| &text[at..]).find(|end| width(end) < area.width);
        let rest = self.text(area, fits.unwrap_or_default(), Look::Title);
        self.cursor = is_active.then_some((rest.x, rest.y));
    }
}
