//! The menu bar, its menus, and the line of function keys.

use alloc::{format, vec::Vec};

use ratatui::{layout::Rect, widgets::BorderType};

use super::{
    Action, WORDS,
    paint::{Look, Painter, after, hot_key, row, width},
};
use crate::Key;

const RULE: &str = "-";

/// An open menu.
pub(super) struct Menu {
    pub(super) number: usize,
    item: usize,
}

/// A label, what it does, and its key.
type Row = [&'static str; 3];

fn rows(key: &str) -> impl Iterator<Item = Row> + use<> {
    WORDS.phrases(key).map(|row| {
        let mut parts = row.split(';');
        [(); 3].map(|()| parts.next().unwrap_or_default())
    })
}

fn items(number: usize) -> Vec<Row> {
    rows("menus")
        .nth(number)
        .map_or(Vec::new(), |[_, name, _]| rows(&["menu-", name].concat()).collect())
}

/// What a key does in every window, if anything.
pub(super) fn shortcut(key: Key) -> Option<Action> {
    let name = match key {
        Key::Function(10) => return Some(Action::Menu(0)),
        Key::Function(number) => format!("F{number}"),
        Key::Alt(letter) => {
            match rows("menus").position(|[label, ..]| hot_key(label) == Some(letter)) {
                Some(number) => return Some(Action::Menu(number)),
                None => format!("Alt+{}", letter.to_ascii_uppercase()),
            }
        }
        _ => return None,
    };
    let mut all = (0..rows("menus").count()).flat_map(items);
    all.find(|[.., key]| *key == name).map(|[_, action, _]| Action::parse(action, ["", ""]))
}

pub(super) fn draw_status(painter: &mut Painter, mut area: Rect) {
    painter.fill(area, " ", Look::Bar);
    for [label, action, _] in rows("status") {
        let (key, name) = label.split_at(label.find(' ').unwrap_or(0));
        let action = Action::parse(action, ["", ""]);
        area = painter.link(after(area, 1), key, Look::BarKey, action.clone());
        area = painter.link(area, name, Look::Bar, action);
    }
}

/// Draws the bar on the first row of `screen`, and any open menu under it.
pub(super) fn draw_bar(painter: &mut Painter, screen: Rect, open: Option<&Menu>) {
    painter.fill(row(screen, 0), " ", Look::Bar);
    let (mut rest, mut left) = (after(screen, 1), 0);
    painter.spots.extend(open.map(|_| (screen, Action::Key(Key::Escape))));
    for (number, [label, ..]) in rows("menus").enumerate() {
        let is_open = open.is_some_and(|menu| menu.number == number);
        left = if is_open { rest.x } else { left };
        rest = painter.label(rest, label, looks(is_open), Action::Menu(number));
    }
    let Some(menu) = open else { return };
    let items = items(menu.number);
    let widest =
        items.iter().map(|[label, _, key]| width(label) + width(key)).max().unwrap_or(0) + 6;
    let x = left.saturating_sub(1).min(screen.width.saturating_sub(widest));
    let area = Rect::new(x, 1, widest, items.len() as u16 + 2).intersection(screen);
    painter.shadow(area);
    let inner = painter.frame(area, "", BorderType::Plain, Look::Bar);
    for (offset, [label, action, key]) in (0..).zip(items) {
        let (line, looks) = (row(inner, offset), looks(usize::from(offset) == menu.item));
        painter.fill(line, if label == RULE { "\u{2500}" } else { " " }, looks[0]);
        if label != RULE {
            painter.label(line, label, looks, Action::Nothing);
            painter.text(after(line, line.width.saturating_sub(width(key) + 1)), key, looks[0]);
            painter.spots.push((line, Action::parse(action, ["", ""])));
        }
    }
}

fn looks(is_chosen: bool) -> [Look; 2] {
    if is_chosen { [Look::Chosen, Look::ChosenKey] } else { [Look::Bar, Look::BarKey] }
}

impl Menu {
    pub(super) fn new(number: usize) -> Self {
        Self { number, item: 0 }
    }

    pub(super) fn press(&mut self, key: Key) -> Action {
        let (items, menus) = (items(self.number), rows("menus").count());
        let step = |by: usize| {
            (1..)
                .map(|times| (self.item + times * by) % items.len())
                .find(|&at| items[at][0] != RULE)
        };
        let chosen = match key {
            Key::Left => return Action::Menu((self.number + menus - 1) % menus),
            Key::Right => return Action::Menu((self.number + 1) % menus),
            Key::Escape | Key::Cancel => return Action::Close,
            Key::Enter => items.get(self.item),
            Key::Char(c) => {
                items.iter().find(|[label, ..]| hot_key(label) == Some(c.to_ascii_lowercase()))
            }
            Key::Up | Key::Down => {
                self.item = step(if key == Key::Up { items.len() - 1 } else { 1 }).unwrap_or(0);
                None
            }
            _ => None,
        };
        chosen.map_or(Action::Nothing, |[_, action, _]| Action::parse(action, ["", ""]))
    }
}
