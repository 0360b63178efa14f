//! The full screen, by way of crossterm. Every way out of the program gives the terminal back.

use std::{
    io::{self, Stdout},
    panic,
    sync::{
        Once,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use dossier_core::{Display, Event, Key, Picture};
use ratatui::{
    Terminal,
    backend::CrosstermBackend,
    crossterm::{
        cursor::Show,
        event::{
            self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste,
            EnableMouseCapture, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind,
        },
        execute,
        style::Print,
        terminal::{self, EnterAlternateScreen, LeaveAlternateScreen},
    },
    style::{Color, Style},
};

/// The nearest of xterm's 256 colours to each of the PC's 16. A theme would change ANSI's own.
const PALETTE: [u8; 16] = [16, 19, 34, 37, 124, 127, 130, 248, 240, 63, 83, 87, 203, 207, 227, 231];
const WHEEL_ROWS: i8 = 3;
/// Left alone, xterm sends Alt+X as an accented letter. These save, set and restore its mode 1036.
const ALT_SENDS_ESCAPE: [&str; 2] = ["\x1b[?1036s\x1b[?1036h", "\x1b[?1036r"];

static IS_OPEN: AtomicBool = AtomicBool::new(false);

pub(crate) struct FullScreen {
    terminal: Terminal<CrosstermBackend<Stdout>>,
    has_colour: bool,
}

impl FullScreen {
    pub(crate) fn open(has_colour: bool) -> io::Result<Self> {
        static GUARDS: Once = Once::new();
        GUARDS.call_once(guard_exits);
        let screen =
            Self { terminal: Terminal::new(CrosstermBackend::new(io::stdout()))?, has_colour };
        IS_OPEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            EnableMouseCapture,
            EnableBracketedPaste,
            Print(ALT_SENDS_ESCAPE[0])
        )?;
        Ok(screen)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if IS_OPEN.swap(false, Ordering::SeqCst) {
        // A terminal that has gone needs nothing put back.
        let _ = execute!(
            io::stdout(),
            Print(ALT_SENDS_ESCAPE[1]),
            DisableBracketedPaste,
            DisableMouseCapture,
            LeaveAlternateScreen,
            Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

fn guard_exits() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
    #[cfg(unix)]
    {
        use signal_hook::{consts::*, iterator::Signals, low_level::emulate_default_handler};
        let Ok(mut signals) = Signals::new([SIGTERM, SIGHUP, SIGQUIT, SIGINT]) else { return };
        std::thread::spawn(move || {
            // Back at the prompt, Ctrl-C only stops a reply.
            for signal in signals
                .forever()
                .filter(|&signal| signal != SIGINT || IS_OPEN.load(Ordering::SeqCst))
            {
                restore();
                let _ = emulate_default_handler(signal);
            }
        });
    }
}

impl Display for FullScreen {
    fn size(&self) -> (u16, u16) {
        self.terminal.size().map_or((0, 0), |size| (size.width, size.height))
    }

    fn has_colour(&self) -> bool {
        self.has_colour
    }

    fn show(&mut self, picture: &Picture) {
        let (columns, rows) = picture.size();
        let places = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
        // If the terminal has gone, the next event says so.
        let _ = self.terminal.draw(|frame| {
            for (place, (symbol, attribute)) in places.zip(picture.cells()) {
                if let Some(cell) = frame.buffer_mut().cell_mut(place) {
                    cell.set_symbol(symbol).set_style(style(attribute, self.has_colour));
                }
            }
            picture.cursor().into_iter().for_each(|place| frame.set_cursor_position(place));
        });
    }

    fn event(&mut self, wait: bool) -> Option<Event> {
        loop {
            if !wait && event::poll(Duration::ZERO).is_ok_and(|is_ready| !is_ready) {
                return None;
            }
            if let event @ Some(_) = event::read().map_or(Some(Event::Closed), translate) {
                return event;
            }
        }
    }
}

fn style(attribute: u8, has_colour: bool) -> Style {
    let colour = |number: u8| Color::Indexed(PALETTE[usize::from(number & 15)]);
    match attribute {
        _ if has_colour => Style::new().fg(colour(attribute)).bg(colour(attribute >> 4)),
        0x00 => Style::new().hidden(),
        0x0F => Style::new().bold(),
        0x70 => Style::new().reversed(),
        _ => Style::new(),
    }
}

fn translate(event: event::Event) -> Option<Event> {
    match event {
        event::Event::Key(key) if !key.is_release() => translate_key(key).map(Event::Key),
        event::Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Event::Click(mouse.column, mouse.row)),
            MouseEventKind::ScrollUp => Some(Event::Wheel(-WHEEL_ROWS)),
            MouseEventKind::ScrollDown => Some(Event::Wheel(WHEEL_ROWS)),
            _ => None,
        },
        event::Event::Paste(text) => Some(Event::Paste(text)),
        event::Event::Resize(..) => Some(Event::Resized),
        _ => None,
    }
}

fn translate_key(key: KeyEvent) -> Option<Key> {
    let [control, alt] =
        [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| key.modifiers.contains(held));
    Some(match key.code {
        // Windows reports AltGr as both.
        KeyCode::Char(c) if control == alt => Key::Char(c),
        KeyCode::Char(c) if alt => Key::Alt(c.to_ascii_lowercase()),
        KeyCode::Char('c') => Key::Cancel,
        KeyCode::Char('d') => Key::EndOfInput,
        KeyCode::Char('u') | KeyCode::Esc => Key::Escape,
        KeyCode::Char('a') | KeyCode::Home => Key::Home,
        KeyCode::Char('e') | KeyCode::End => Key::End,
        KeyCode::Char('h') | KeyCode::Backspace => Key::Backspace,
        KeyCode::Char('j') | KeyCode::Enter => Key::Enter,
        KeyCode::Left if control => Key::WordLeft,
        KeyCode::Right if control => Key::WordRight,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Tab => Key::Tab,
        KeyCode::BackTab => Key::BackTab,
        KeyCode::Delete => Key::Delete,
        KeyCode::F(number) => Key::Function(number),
        _ => return None,
    })
}
