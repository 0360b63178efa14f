//! The full screen. It sends the assistant the same lines as the prompt does, and is drawn whole
//! into one ratatui buffer for each event. Its menus, windows and words are in `data/screen.txt`.

mod action;
mod busy;
mod chat;
mod contents;
mod display;
mod inspector;
mod menu;
mod page;
mod paint;
mod picker;
mod window;

use alloc::{boxed::Box, collections::VecDeque, string::String, vec::Vec};

use dossier_wording::Table;
use ratatui::{buffer::Cell, layout::Rect};

pub use display::{Display, Event, Picture};

use crate::{
    Console, IS_FLOPPY, Key,
    assistant::Assistant,
    failure::{Failure, Result},
    reply::Effect,
};
use action::Action;
use busy::Busy;
use chat::Chat;
use contents::Contents;
use inspector::Inspector;
use menu::Menu;
use paint::{Look, Painter, inside, row};
use picker::Picker;
use window::Window;

pub(crate) static WORDS: Table = Table::new(include_str!("../../data/screen.txt"));

/// Columns and rows. On less, it only says so.
const SMALLEST: (u16, u16) = (24, 10);
/// Its own needs beyond the cells, in bytes.
const WORKING_MEMORY: usize = 64 * 1024;

pub(crate) struct Desk<'a> {
    assistant: &'a mut Assistant,
    console: &'a mut dyn Console,
    display: Box<dyn Display>,
    picture: Picture,
    spots: Vec<(Rect, Action)>,
    waiting: VecDeque<Event>,
    has_colour: bool,
    chat: Chat,
    /// The topmost last.
    windows: Vec<Window>,
    menu: Option<Menu>,
    /// Set when the screen is to close: whether the program is to end as well.
    ending: Option<bool>,
}

impl<'a> Desk<'a> {
    pub(crate) fn open(assistant: &'a mut Assistant, console: &'a mut dyn Console) -> Result<Self> {
        if IS_FLOPPY {
            return Err(Failure::failed("not-on-floppy", &[]));
        }
        let display = console.full_screen().ok_or_else(|| Failure::failed("no-screen", &[]))?;
        let (columns, rows) = display.size();
        let needed = usize::from(columns) * usize::from(rows) * size_of::<Cell>() + WORKING_MEMORY;
        if let Some(free) = console.resources().free.filter(|&free| free < needed) {
            return Err(Failure::failed("screen-memory", &[&(needed - free).div_ceil(1024)]));
        }
        let (picture, spots, waiting, mut chat, windows) = <(_, _, _, Chat, _)>::default();
        chat.welcome(assistant);
        chat.follow_pack(assistant);
        chat.catch_up(assistant);
        let has_colour = display.has_colour();
        Ok(Self {
            assistant,
            console,
            display,
            picture,
            spots,
            waiting,
            has_colour,
            chat,
            windows,
            menu: None,
            ending: None,
        })
    }

    /// Says whether the user wants to end the program, and not just the screen.
    pub(crate) fn run(mut self) -> bool {
        let mut is_changed = true;
        loop {
            if let Some(is_quit) = self.ending {
                return is_quit;
            } else if core::mem::take(&mut is_changed) {
                self.draw();
            }
            let mut event = self.waiting.pop_front().or_else(|| self.display.event(false));
            if event.is_none() {
                match self.work() {
                    Some(has_news) => is_changed = has_news,
                    None => event = self.display.event(true),
                }
            }
            if let Some(event) = event {
                self.handle(event);
                is_changed = true;
            }
        }
    }

    pub(crate) fn microseconds(&mut self) -> u64 {
        self.console.microseconds()
    }

    /// Does a little of the top window's reading, if any is due.
    pub(crate) fn work(&mut self) -> Option<bool> {
        let Some(Window::Picker(picker)) = self.windows.last_mut() else { return None };
        picker.work(self.assistant)
    }

    pub(crate) fn draw(&mut self) {
        let (columns, rows) = self.display.size();
        let (screen, buffer) = (Rect::new(0, 0, columns, rows), &mut self.picture.buffer);
        buffer.resize(screen);
        self.spots.clear();
        let painter = &mut Painter {
            buffer,
            has_colour: self.has_colour,
            spots: &mut self.spots,
            cursor: None,
        };
        if columns < SMALLEST.0 || rows < SMALLEST.1 {
            painter.fill(screen, " ", Look::Text);
            painter.text(screen, &WORDS.say("too-small", &[]), Look::Text);
        } else {
            let desk = inside(screen, 0, 1);
            match self.windows.last() {
                None => self.chat.draw(painter, desk),
                Some(_) => painter.fill(desk, "\u{2591}", Look::Desktop),
            }
            let shown = if let Some(Window::Confirm(..)) = self.windows.last() { 2 } else { 1 };
            let first = self.windows.len().saturating_sub(shown);
            self.windows[first..].iter_mut().for_each(|window| window.draw(painter, desk));
            menu::draw_status(painter, row(screen, rows - 1));
            menu::draw_bar(painter, screen, self.menu.as_ref());
        }
        self.picture.cursor =
            painter.cursor.filter(|&at| self.menu.is_none() && screen.contains(at.into()));
        self.display.show(&self.picture);
    }

    pub(crate) fn handle(&mut self, event: Event) {
        let mut action = match (event, self.windows.last_mut()) {
            (Event::Key(key), _) => Action::Key(key),
            (Event::Click(x, y), _) => {
                let spot = self.spots.iter().rfind(|(area, _)| area.contains((x, y).into()));
                spot.map_or(Action::Nothing, |(_, action)| action.clone())
            }
            (Event::Wheel(rows), window) => {
                match window {
                    None => self.chat.page.scroll(rows.into()),
                    Some(Window::Help(page)) => page.scroll(rows.into()),
                    Some(Window::Picker(picker)) => picker.scroll(rows.into()),
                    Some(_) => {}
                }
                return;
            }
            (Event::Paste(text), None) => return self.chat.paste(&text, self.assistant),
            (Event::Paste(text), Some(Window::Picker(picker))) => return picker.type_text(&text),
            (Event::Closed, _) => return self.ending = Some(true),
            (Event::Paste(_) | Event::Resized, _) => return,
        };
        while action != Action::Nothing {
            action = self.act(action);
        }
    }

    /// Gives what follows from `action`.
    fn act(&mut self, action: Action) -> Action {
        if !matches!(action, Action::Key(_) | Action::Close) {
            self.menu = None;
        }
        match (action, self.windows.last_mut()) {
            (Action::Key(key), _) => return self.press(key),
            (Action::Send(line), _) => self.send(&line),
            (Action::Confirm(text, line), _) => {
                self.windows.push(Window::Confirm(text, line, false))
            }
            (Action::Type(start), _) => {
                self.windows.clear();
                self.chat.start_line(&start);
            }
            (Action::Open(request), _) => self.open_window(&request),
            (Action::Close, _) if self.menu.is_some() => self.menu = None,
            (Action::Close, _) => _ = self.windows.pop(),
            (Action::Menu(number), _) => self.menu = Some(Menu::new(number)),
            (action, Some(window)) => return window.act(action),
            (Action::Turn(pages), None) => self.chat.page.turn(pages),
            (_, None) => {}
        }
        Action::Nothing
    }

    fn press(&mut self, key: Key) -> Action {
        let is_button = match (key, self.windows.last()) {
            (Key::Alt(letter), Some(Window::Picker(picker))) => {
                self.menu.is_none() && picker.has_button(letter)
            }
            _ => false,
        };
        match (menu::shortcut(key).filter(|_| !is_button), &mut self.menu, self.windows.last_mut())
        {
            (Some(action), ..) => action,
            (_, Some(menu), _) => menu.press(key),
            (_, _, Some(window)) => window.press(key, self.assistant),
            _ => self.chat.press(key, self.assistant),
        }
    }

    fn open_window(&mut self, request: &str) {
        let (name, text) = request.split_once(' ').unwrap_or((request, ""));
        let window = match name {
            "leave" => return self.ending = Some(false),
            "colours" => return self.has_colour = !self.has_colour,
            "cancel" => {
                self.assistant.stop_waiting();
                self.chat.drop_actions();
                return self.chat.follow_pack(self.assistant);
            }
            "help" => Window::help(),
            "inspector" => {
                let text: String = if text.trim().is_empty() {
                    WORDS.say("inspector-sample", &[])
                } else {
                    text.into()
                };
                self.windows.clear();
                let course = self.while_busy(|assistant, busy| assistant.course(&text, busy));
                Window::Inspector(Inspector { course: course.map_err(Failure::into_message), text })
            }
            _ => match Contents::named(request, self.assistant.machine()) {
                Some((name, contents)) => Window::Picker(Box::new(Picker::new(name, contents))),
                None => return,
            },
        };
        self.windows = [window].into();
    }

    fn send(&mut self, line: &str) {
        self.windows.clear();
        if line.trim().is_empty() && !self.assistant.is_waiting() {
            return;
        }
        let is_roomy = self.console.resources().free.is_none_or(|free| free > 1 << 20);
        self.chat.add_question(line, if is_roomy { 1000 } else { 60 });
        let reply = self.while_busy(|assistant, busy| assistant.respond(line, busy));
        match reply.effect {
            Effect::Quit => self.ending = Some(true),
            Effect::Clear => self.chat.welcome(self.assistant),
            Effect::Screen | Effect::None => self.chat.add_reply(&reply, self.assistant),
        }
        self.chat.follow_pack(self.assistant);
    }

    fn while_busy<T>(&mut self, work: impl FnOnce(&mut Assistant, &mut Busy) -> T) -> T {
        self.draw();
        let mut busy = Busy {
            console: self.console,
            display: &mut *self.display,
            picture: &mut self.picture,
            has_colour: self.has_colour,
            waiting: &mut self.waiting,
            warnings: String::new(),
            frames: 0,
            next_frame: 0,
        };
        busy.show_progress();
        let (done, warnings) = (work(self.assistant, &mut busy), busy.warnings);
        warnings.lines().for_each(|warning| self.chat.add_warning(warning));
        done
    }
}
