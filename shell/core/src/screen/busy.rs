//! The console that the assistant has while the screen is up. It shows that work is going on,
//! listens for Esc, and keeps what would have been printed.

use alloc::{collections::VecDeque, string::String};

use dossier_storage::Cause;
use ratatui::layout::Rect;

use super::{
    WORDS,
    display::{Display, Event, Picture},
    paint::{Look, Painter, after},
};
use crate::{Completer, Console, Key, OutputError, Resources, Screen, Style, Typed};

/// In microseconds.
const FRAME: u64 = 150_000;
const SPINNER: [char; 4] = ['|', '/', '-', '\\'];

pub(super) struct Busy<'a> {
    pub(super) console: &'a mut dyn Console,
    pub(super) display: &'a mut dyn Display,
    pub(super) picture: &'a mut Picture,
    pub(super) has_colour: bool,
    /// What was typed meanwhile.
    pub(super) waiting: &'a mut VecDeque<Event>,
    pub(super) warnings: String,
    pub(super) frames: u64,
    pub(super) next_frame: u64,
}

impl Busy<'_> {
    pub(super) fn show_progress(&mut self) {
        let Rect { width, height, .. } = self.picture.buffer.area;
        let (buffer, spots) = (&mut self.picture.buffer, &mut Default::default());
        let mut painter = Painter { buffer, has_colour: self.has_colour, spots, cursor: None };
        let line = Rect::new(0, height.saturating_sub(1), width, 1);
        painter.fill(line, " ", Look::Bar);
        painter.text(
            after(line, 1),
            &WORDS.say("working", &[&SPINNER[self.frames as usize % 4]]),
            Look::Bar,
        );
        self.display.show(self.picture);
        (self.frames, self.next_frame) = (self.frames + 1, self.console.microseconds() + FRAME);
    }
}

impl Console for Busy<'_> {
    fn interrupted(&mut self) -> bool {
        if self.console.microseconds() >= self.next_frame {
            self.show_progress();
        }
        while let Some(event) = self.display.event(false) {
            let is_stop = matches!(event, Event::Key(Key::Escape | Key::Cancel));
            let is_closed = event == Event::Closed;
            self.waiting.extend((!is_stop).then_some(event));
            if is_stop || is_closed {
                return true;
            }
        }
        false
    }

    fn write_error(&mut self, text: &str) {
        self.warnings += text;
    }

    fn write(&mut self, text: &str, _: Style) -> Result<(), OutputError> {
        self.write_error(text);
        Ok(())
    }

    fn screen(&self) -> Option<Screen> {
        None
    }

    fn has_keyboard(&self) -> bool {
        true
    }

    fn read_input(&mut self, _: &mut [u8]) -> Result<usize, Cause> {
        Ok(0)
    }

    fn edit_line(&mut self, _: &str, _: &Completer) -> Typed {
        Typed::Cancelled
    }

    fn clear_screen(&mut self) {}

    fn microseconds(&mut self) -> u64 {
        self.console.microseconds()
    }

    fn now(&mut self) -> [u16; 5] {
        self.console.now()
    }

    fn resources(&self) -> Resources {
        self.console.resources()
    }
}
