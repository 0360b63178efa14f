//! A window with a list, the text of the chosen row, and buttons. Reading is left until the
//! keyboard is quiet, so that a key always shows at once.

use alloc::{string::String, vec::Vec};

use dossier_storage::visible;
use ratatui::layout::Rect;

use super::{
    Action, WORDS,
    contents::{Contents, Row},
    page::Page,
    paint::{Look, Painter, after, centred, hot_key, inside, row, width},
};
use crate::{Key, assistant::Assistant, reply::Topic};

const LONGEST_QUERY: usize = 200;
/// Rows are read this far past the chosen one.
const READ_AHEAD: usize = 60;
const MOST_ROWS: usize = 3000;

pub(super) struct Picker {
    name: &'static str,
    contents: Contents,
    query: String,
    rows: Vec<Row>,
    /// What the list says while it has no rows.
    notice: String,
    is_stale: bool,
    chosen: usize,
    top: usize,
    height: usize,
    /// The chosen row's text, once it has been read.
    preview: Option<Page>,
    focus: Focus,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Focus {
    List,
    Preview,
    Button(usize),
}

impl Picker {
    /// The window that `screen.txt` calls `name`.
    pub(super) fn new(name: &'static str, contents: Contents) -> Self {
        let (query, rows, notice) = Default::default();
        let (preview, focus) = (None, Focus::List);
        Self {
            name,
            contents,
            query,
            rows,
            notice,
            is_stale: true,
            chosen: 0,
            top: 0,
            height: 1,
            preview,
            focus,
        }
    }

    fn buttons(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        WORDS
            .phrases(self.name)
            .skip(2)
            .chain(WORDS.phrases("close"))
            .filter_map(|row| row.split_once(';'))
    }

    /// Does a little of the reading that is due. Says whether that changed the picture, unless none was.
    pub(super) fn work(&mut self, assistant: &mut Assistant) -> Option<bool> {
        if core::mem::take(&mut self.is_stale) {
            self.contents.follow_path(&mut self.query, assistant.machine());
            let found = self.contents.rows(&self.query, assistant);
            self.notice = found
                .as_ref()
                .err()
                .cloned()
                .unwrap_or_else(|| WORDS.phrases(self.name).nth(1).unwrap_or_default().into());
            (self.rows, self.preview, self.top) = (found.unwrap_or_default(), None, 0);
            self.chosen = self.rows.iter().position(|row| row.is_current).unwrap_or(0);
        } else if let (None, Some(row)) = (&self.preview, self.rows.get(self.chosen)) {
            self.preview = Some(self.contents.preview(row, assistant));
        } else if self.rows.len() < MOST_ROWS.min(self.chosen + READ_AHEAD) {
            let row = self.contents.next_row(&self.query, assistant)?;
            let row = row.filter(|new| self.rows.iter().all(|old| old.key != new.key));
            let is_in_view = row.is_some() && self.rows.len() < self.top + self.height;
            self.rows.extend(row);
            return Some(is_in_view);
        } else {
            return None;
        }
        Some(true)
    }

    pub(super) fn choose(&mut self, row: usize) {
        let row = row.min(self.rows.len().saturating_sub(1));
        self.preview = self.preview.take().filter(|_| row == self.chosen);
        (self.chosen, self.focus) = (row, Focus::List);
    }

    /// A click on the chosen row opens it.
    pub(super) fn click(&mut self, row: usize) -> Action {
        let was_chosen = row == self.chosen;
        self.choose(row);
        if was_chosen { self.push(0) } else { Action::Nothing }
    }

    /// Puts a linked record under the chosen one, so that Up goes back.
    pub(super) fn follow(&mut self, topic: Topic) {
        let at = self.rows.len().min(self.chosen + 1);
        self.rows.insert(at, Row::of_topic(topic));
        self.choose(at);
    }

    pub(super) fn scroll(&mut self, rows: isize) {
        match &mut self.preview {
            Some(page) if self.focus == Focus::Preview => page.scroll(rows),
            _ => self.choose(self.chosen.saturating_add_signed(rows)),
        }
    }

    pub(super) fn turn_preview(&mut self, pages: isize) {
        self.preview.iter_mut().for_each(|page| page.turn(pages));
    }

    pub(super) fn type_text(&mut self, text: &str) {
        if self.contents.field().is_some() {
            self.query.extend(
                text.chars()
                    .filter(|c| !c.is_control())
                    .take(LONGEST_QUERY.saturating_sub(self.query.len())),
            );
            (self.is_stale, self.focus) = (true, Focus::List);
        }
    }

    pub(super) fn push(&mut self, button: usize) -> Action {
        let (row, folder) = (self.rows.get(self.chosen), self.contents.folder());
        let Some((label, template)) = self.buttons().nth(button) else { return Action::Nothing };
        match row {
            Some(row) if button == 0 && row.is_folder => {
                self.contents.enter(&row.key);
                (self.query, self.is_stale) = (String::new(), true);
                Action::Nothing
            }
            None if template.contains("{0}") => Action::Nothing,
            _ => match Action::parse(template, [row.map_or("", |row| &row.key), &folder]) {
                Action::Confirm(_, line) => {
                    let subject =
                        row.filter(|_| template.contains("{0}")).map_or(&folder, |row| &row.label);
                    let colon = if subject.is_empty() { "" } else { ": " };
                    Action::Confirm([&label.replace('&', ""), colon, subject].concat(), line)
                }
                action => action,
            },
        }
    }

    pub(super) fn press(&mut self, key: Key, assistant: &mut Assistant) -> Action {
        let mut stops: Vec<Focus> = [Focus::List].into();
        stops.extend(self.contents.has_preview().then_some(Focus::Preview));
        stops.extend((0..self.buttons().count()).map(Focus::Button));
        let (at, page) =
            (stops.iter().position(|&stop| stop == self.focus).unwrap_or(0), self.height as isize);
        // A key that was typed ahead acts on the rows for the whole query.
        if self.is_stale && !matches!(key, Key::Char(_) | Key::Backspace) {
            self.work(assistant);
        }
        match (key, self.focus, &mut self.preview) {
            (Key::Escape | Key::Cancel, ..) => return Action::Close,
            (Key::Left | Key::Right, Focus::Preview, Some(text)) => {
                text.move_focus(key == Key::Right, 0)
            }
            (Key::Tab, ..) | (Key::Right, Focus::Button(_), _) => {
                self.focus = stops[(at + 1) % stops.len()]
            }
            (Key::BackTab, ..) | (Key::Left, Focus::Button(_), _) => {
                self.focus = stops[(at + stops.len() - 1) % stops.len()]
            }
            (Key::Enter, Focus::Button(button), _) => return self.push(button),
            (Key::Enter, _, text) => {
                return text.as_ref().and_then(Page::focused).unwrap_or_else(|| self.push(0));
            }
            (Key::Up, ..) => self.scroll(-1),
            (Key::Down, ..) => self.scroll(1),
            (Key::PageUp, ..) => self.scroll(-page),
            (Key::PageDown, ..) => self.scroll(page),
            (Key::Home, ..) => self.scroll(isize::MIN),
            (Key::End, ..) => self.scroll(isize::MAX / 2),
            (Key::Backspace, ..) => self.is_stale |= self.query.pop().is_some(),
            (Key::Char(c), ..) if self.contents.field().is_some() => {
                self.type_text(c.encode_utf8(&mut [0; 4]))
            }
            (Key::Char(c) | Key::Alt(c), ..) => {
                let button = self
                    .buttons()
                    .position(|(label, _)| hot_key(label) == Some(c.to_ascii_lowercase()));
                return button.map_or(Action::Nothing, |button| self.push(button));
            }
            _ => {}
        }
        Action::Nothing
    }

    /// Whether Alt and this letter press one of its buttons.
    pub(super) fn has_button(&self, letter: char) -> bool {
        self.buttons().any(|(label, _)| hot_key(label) == Some(letter))
    }

    pub(super) fn draw(&mut self, painter: &mut Painter, desk: Rect) {
        let (title, has_preview) =
            (WORDS.phrases(self.name).next().unwrap_or_default(), self.contents.has_preview());
        let area = if has_preview {
            centred(inside(desk, 1, 0), 150, desk.height - 2)
        } else {
            centred(desk, 64, 20)
        };
        let mut body = inside(painter.dialog(area, title), 1, 0);
        let mut buttons = row(body, body.height - 1);
        body.height = body.height.saturating_sub(2);
        painter.cursor = None;
        if let Some(label) = self.contents.field() {
            painter.field(
                row(body, 0),
                &WORDS.say(label, &[]),
                &self.query,
                self.focus == Focus::List,
            );
            painter.text(row(body, 1), &visible(&self.contents.folder()), Look::Bar);
            body = Rect { y: body.y + 2, height: body.height.saturating_sub(2), ..body };
        }
        let list =
            Rect { width: if has_preview { body.width * 2 / 5 } else { body.width }, ..body };
        self.draw_list(painter, list);
        if has_preview {
            let pane = after(body, list.width + 1);
            painter.fill(pane, " ", Look::Text);
            if let Some(page) = &mut self.preview {
                page.draw(painter, inside(pane, 1, 0), after(pane, pane.width - 1));
            }
            if self.focus == Focus::Preview {
                painter.fill(Rect { x: pane.x - 1, width: 1, ..pane }, "\u{2590}", Look::BarKey);
            }
        }
        for (number, (label, _)) in self.buttons().enumerate() {
            let is_focused = self.focus == Focus::Button(number);
            let looks = if is_focused {
                [Look::Title, Look::Code]
            } else {
                [Look::Button, Look::ButtonKey]
            };
            buttons = after(
                painter.label(
                    buttons,
                    &["< ", label, " >"].concat(),
                    looks,
                    Action::Button(number),
                ),
                2,
            );
        }
    }

    fn draw_list(&mut self, painter: &mut Painter, area: Rect) {
        self.height = usize::from(area.height).max(1);
        self.top = self.top.clamp((self.chosen + 1).saturating_sub(self.height), self.chosen);
        painter.fill(area, " ", Look::List);
        if self.rows.is_empty() {
            let lines = crate::output::wrap(
                &self.notice,
                usize::from(area.width).saturating_sub(2).max(1),
                &|_| 1,
            );
            (0..).zip(lines).for_each(|(offset, line)| {
                _ = painter.text(after(row(area, offset), 1), &line, Look::List)
            });
        }
        for (offset, (number, item)) in
            (0..area.height).zip(self.rows.iter().enumerate().skip(self.top))
        {
            let look = match (number == self.chosen, self.focus) {
                (true, Focus::List) => Look::Selected,
                (true, _) => Look::Resting,
                (false, _) => Look::List,
            };
            painter.fill(row(area, offset), " ", look);
            let cells = inside(row(area, offset), 1, 0);
            painter.text(cells, &item.label, look);
            if width(&item.label) > cells.width {
                painter.fill(after(cells, cells.width.saturating_sub(1)), "\u{bb}", look);
            }
            painter.spots.push((row(area, offset), Action::Row(number)));
        }
        let (bar, most) =
            (after(area, area.width - 1), self.rows.len().saturating_sub(self.height));
        painter.scroll_bar(bar, self.top, most, [Key::PageUp, Key::PageDown].map(Action::Key));
    }
}
