//! Line editing for a console that has none. It draws with plain characters and backspaces only.

use alloc::{string::String, vec::Vec};
use core::iter::repeat_n;

use crate::{Completer, Typed};

pub(crate) const LONGEST_LINE: usize = 1024;
const REMEMBERED_LINES: usize = 40;
const BACKSPACE: char = '\x08';

/// A key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "most are named as on the keyboard")]
pub enum Key {
    Char(char),
    Enter,
    Backspace,
    Delete,
    Left,
    Right,
    WordLeft,
    WordRight,
    Home,
    End,
    Up,
    Down,
    Tab,
    /// Empties the line.
    Escape,
    /// Ctrl-C.
    Cancel,
    /// Ctrl-Z or Ctrl-D, which ends input if the line is empty.
    EndOfInput,
    PageUp,
    PageDown,
    /// Shift and Tab.
    BackTab,
    Function(u8),
    /// Alt and a letter, in lower case.
    Alt(char),
}

/// An editor for one row of the screen, with a history. A longer line scrolls sideways.
#[derive(Default)]
pub struct LineEditor {
    line: Vec<char>,
    cursor: usize,
    /// The first character in view.
    scroll: usize,
    /// What is on the screen, and the cursor's place in that.
    drawn: (Vec<char>, usize),
    history: Vec<String>,
    /// How many lines back in the history this one is, and what was being typed before that.
    recalled: (usize, String),
}

impl LineEditor {
    /// Takes a key, and adds to `echo` what brings the screen up to date. `room` is in columns.
    pub fn press(
        &mut self,
        key: Key,
        completer: &Completer,
        room: usize,
        echo: &mut String,
    ) -> Option<Typed> {
        let typed = match key {
            Key::Enter => Typed::Line(self.text()),
            Key::Cancel => Typed::Cancelled,
            Key::EndOfInput if self.line.is_empty() => Typed::End,
            _ => {
                self.edit(key, completer);
                self.draw(room.max(1), echo);
                return None;
            }
        };
        // The whole line stays on the screen, over as many rows as it needs.
        if self.drawn.0.len() < self.line.len() {
            echo.extend(repeat_n(BACKSPACE, self.drawn.1).chain(self.line.iter().copied()));
        }
        echo.push('\n');
        if let Typed::Line(line) = &typed {
            self.remember(line);
        }
        *self = Self { history: core::mem::take(&mut self.history), ..Self::default() };
        Some(typed)
    }

    pub(crate) fn remember(&mut self, line: &str) {
        if !line.trim_ascii().is_empty() && self.history.last().is_none_or(|last| last != line) {
            self.history.drain(..self.history.len().saturating_sub(REMEMBERED_LINES - 1));
            self.history.push(line.into());
        }
    }

    fn edit(&mut self, key: Key, completer: &Completer) {
        let (cursor, end, back) = (self.cursor, self.line.len(), self.recalled.0);
        let starts_word = |&at: &usize| self.line[at] != ' ' && self.line[at - 1] == ' ';
        // An accent or a variation selector goes with the character before it.
        let is_base = |&at: &usize| !matches!(self.line[at], '\u{300}'..='\u{36f}' | '\u{fe0f}');
        let before = (0..cursor).rfind(is_base).unwrap_or(0);
        let next = (cursor + 1..end).find(is_base).unwrap_or(end);
        match key {
            Key::Char(c) if !c.is_control() && end < LONGEST_LINE => {
                self.line.insert(cursor, c);
                self.cursor += 1;
            }
            Key::Backspace => {
                self.cursor = before;
                self.line.drain(before..cursor);
            }
            Key::Delete => _ = self.line.drain(cursor..next),
            Key::Left => self.cursor = before,
            Key::Right => self.cursor = next,
            Key::WordLeft => self.cursor = (1..cursor).rfind(starts_word).unwrap_or(0),
            Key::WordRight => self.cursor = (cursor + 1..end).find(starts_word).unwrap_or(end),
            Key::Home => self.cursor = 0,
            Key::End => self.cursor = end,
            Key::Up | Key::Function(3) if back < self.history.len() => self.recall(back + 1),
            Key::Down if back > 0 => self.recall(back - 1),
            Key::Escape => self.replace(""),
            Key::Tab => {
                let lines = completer.complete(&self.text());
                let shared = lines.iter().map(String::as_str).reduce(|one, other| {
                    &one[..one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count()]
                });
                shared.inspect(|shared| self.replace(shared));
            }
            _ => {}
        }
    }

    fn recall(&mut self, back: usize) {
        if self.recalled.0 == 0 {
            self.recalled.1 = self.text();
        }
        self.recalled.0 = back;
        let line = self.history.get(self.history.len() - back).unwrap_or(&self.recalled.1);
        self.replace(&line.clone());
    }

    /// The line, and the cursor's place in it.
    pub(crate) fn line(&self) -> (&[char], usize) {
        (&self.line, self.cursor)
    }

    pub(crate) fn replace(&mut self, text: &str) {
        self.line = text.chars().collect();
        (self.cursor, self.scroll) = (self.line.len(), 0);
    }

    fn text(&self) -> String {
        self.line.iter().collect()
    }

    /// Rewrites only what changed, because DOS's own output is slow.
    fn draw(&mut self, room: usize, echo: &mut String) {
        if !(self.scroll..=self.scroll + room).contains(&self.cursor) {
            self.scroll = self.cursor.saturating_sub(room / 2);
        }
        let new: Vec<char> = self.line[self.scroll..].iter().copied().take(room).collect();
        let ((old, was), now) = (&self.drawn, self.cursor - self.scroll);
        let from = old.iter().zip(&new).take_while(|(a, b)| a == b).count().min(*was);
        let to = if *old == new { now.max(from) } else { old.len().max(new.len()) };
        echo.extend(repeat_n(BACKSPACE, was - from));
        echo.extend((from..to).map(|at| new.get(at).unwrap_or(&' ')));
        echo.extend(repeat_n(BACKSPACE, to - now));
        self.drawn = (new, now);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Key::*, *};

    fn lines(script: &[(&str, &[Key])]) -> Vec<String> {
        let (mut editor, completer) =
            (LineEditor::default(), Completer { packs: vec!["DEV".into()] });
        let keys =
            script.iter().flat_map(|(text, keys)| text.chars().map(Char).chain(keys.to_vec()));
        let typed = keys.filter_map(|key| editor.press(key, &completer, 10, &mut String::new()));
        typed
            .map(|typed| if let Typed::Line(line) = typed { line } else { format!("{typed:?}") })
            .collect()
    }

    #[test]
    fn keys_edit_recall_and_complete() {
        let typed = lines(&[
            ("cpy a filee", &[Backspace, Home, Right]),
            ("o", &[WordRight, Delete]),
            ("one", &[Enter]),
            ("draft", &[Up, Down, Enter, Up, Up, Up, Enter]),
            (":so", &[Tab, Enter]),
            ("/PACK d", &[Tab, Enter]),
            ("gone", &[EndOfInput, Cancel, EndOfInput]),
        ]);
        let expected = [
            "copy one file",
            "draft",
            "copy one file",
            ":sources",
            "/pack DEV",
            "Cancelled",
            "End",
        ];
        assert_eq!(typed, expected);
    }

    #[test]
    fn an_accent_stays_with_its_letter() {
        let typed = lines(&[("ae\u{301}o\u{308}", &[Backspace, Left]), ("x", &[Enter])]);
        assert_eq!(typed, ["axe\u{301}"]);
    }

    proptest! {
        #[test]
        fn the_row_always_shows_the_line_at_the_cursor(
            keys in prop::collection::vec(prop::sample::select(vec![
                Char('a'), Char('b'), Char('é'), Char(' '), Char('c'), Char('d'), Backspace, Delete,
                Left, Right, WordLeft, WordRight, Home, End, Up, Down, Escape, Enter,
            ]), 0..200),
            room in 1..12usize,
        ) {
            let (mut editor, mut row, mut column) = (LineEditor::default(), vec![' '; room], 0);
            for key in keys {
                let mut echo = String::new();
                if editor.press(key, &Completer::default(), room, &mut echo).is_some() {
                    (row, column) = (vec![' '; room], 0);
                    continue;
                }
                for c in echo.chars() {
                    if c == BACKSPACE {
                        column -= 1;
                    } else {
                        row[column] = c;
                        column += 1;
                    }
                }
                let start = editor.cursor - column;
                let expected = editor.line[start..].iter().chain([&' '; 12]).take(room);
                prop_assert!(row.iter().eq(expected));
            }
        }
    }
}
