//! The keyboard and the screen, through DOS so that redirection and screen readers work.

use alloc::{boxed::Box, string::String, vec::Vec};

use dossier_core::{
    Canvas, Completer, Console, Display, Key, LineEditor, OutputError, Resources, Screen, Style,
    Typed,
};
use dossier_storage::{Cause, Encoding};

use crate::{
    bios,
    disk::cause,
    handle::Handle,
    keyboard,
    runtime::{
        call::{Registers, interrupt},
        heap,
        process::take_break,
    },
    survey,
    video::{text::TextScreen, vga::Vga},
};

const SERIAL_COLUMNS: usize = 80;

pub(crate) struct DosConsole {
    encoding: Encoding,
    shows_output: bool,
    /// Whether the BIOS is left alone, as a serial console or a screen reader needs.
    is_plain: bool,
    editor: LineEditor,
    clock: bios::Clock,
}

impl DosConsole {
    pub(crate) fn new(encoding: Encoding) -> Self {
        let shows_output = Handle::OUTPUT.is_console();
        let (editor, clock) = Default::default();
        Self { encoding, shows_output, is_plain: false, editor, clock }
    }

    fn columns(&self) -> usize {
        if self.is_plain { SERIAL_COLUMNS } else { bios::columns() }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(text.len() + 1);
        for byte in self.encoding.encode(text) {
            bytes.extend((byte == b'\n').then_some(b'\r'));
            bytes.push(byte);
        }
        bytes
    }

    fn read_key(&self) -> Option<Key> {
        let read = || interrupt(0x21, Registers::new(0x0700)).ax as u8;
        match read() {
            // A serial terminal sends DEL for Backspace.
            0x7F if self.is_plain => Some(Key::Backspace),
            0x00 => keyboard::key(0, read(), self.encoding),
            character => keyboard::key(character, 0, self.encoding),
        }
    }
}

impl Console for DosConsole {
    fn screen(&self) -> Option<Screen> {
        let screen = self.shows_output.then(|| Screen::new(self.columns()))?;
        Some(if self.is_plain { screen } else { screen.paged(bios::rows()) })
    }

    fn has_keyboard(&self) -> bool {
        if self.is_plain { Handle::INPUT.is_terminal() } else { Handle::INPUT.is_console() }
    }

    fn write(&mut self, text: &str, style: Style) -> Result<(), OutputError> {
        let bytes = self.encode(text);
        let attribute = match style {
            Style::Title => 0x0F,
            Style::Code => 0x0E,
            Style::Warning => 0x0C,
            Style::Aside => 0x03,
            _ => bios::NORMAL,
        };
        if self.shows_output && !self.is_plain && attribute != bios::NORMAL {
            bios::paint(attribute, bytes.iter().take_while(|&&byte| byte != b'\r').count());
        }
        Handle::OUTPUT.write(&bytes).map_err(|code| OutputError::Failed(cause(code)))
    }

    fn write_error(&mut self, text: &str) {
        // There is nowhere left to report a failure.
        let _ = Handle::ERROR.write(&self.encode(text));
    }

    fn read_input(&mut self, buffer: &mut [u8]) -> Result<usize, Cause> {
        Handle::INPUT.read(buffer).map_err(cause)
    }

    /// The prompt and the echo go to standard error, which stays on the screen under `>`.
    fn edit_line(&mut self, prompt: &str, completer: &Completer) -> Typed {
        self.write_error(prompt);
        // Backspace cannot climb to the row above, so a long line scrolls within its own.
        let room = self.columns().saturating_sub(prompt.chars().count() + 1);
        loop {
            let Some(key) = self.read_key() else { continue };
            let mut echo = String::new();
            let typed = self.editor.press(key, completer, room, &mut echo);
            self.write_error(&echo);
            if let Some(typed) = typed {
                return typed;
            }
        }
    }

    fn wait_for_key(&mut self) -> bool {
        !matches!(self.read_key(), Some(Key::Escape | Key::Cancel | Key::Char('q' | 'Q')))
    }

    fn interrupted(&mut self) -> bool {
        if !self.is_plain {
            return take_break() | bios::take_stop_key();
        } else if self.has_keyboard() {
            // DOS looks for Ctrl-C when it is asked whether a key is waiting.
            interrupt(0x21, Registers::new(0x0B00));
        }
        take_break()
    }

    fn clear_screen(&mut self) {
        if !self.is_plain {
            bios::clear_screen();
        }
    }

    fn microseconds(&mut self) -> u64 {
        self.clock.microseconds()
    }

    fn resources(&self) -> Resources {
        let mut found = heap::resources();
        found.cpu = survey::cpu();
        found
    }

    fn make_plain(&mut self) {
        (self.is_plain, self.shows_output) = (true, Handle::OUTPUT.is_terminal());
    }

    fn full_screen(&mut self) -> Option<Box<dyn Display>> {
        (!self.is_plain).then(|| Box::new(TextScreen::open(self.encoding)) as _)
    }

    fn canvas(&mut self) -> Option<Box<dyn Canvas>> {
        Some(Box::new((!self.is_plain).then(|| Vga::open(self.encoding))??))
    }

    fn now(&mut self) -> [u16; 5] {
        let [date, time] = [0x2A00, 0x2C00].map(|ax| interrupt(0x21, Registers::new(ax)));
        [date.cx, date.dx >> 8, date.dx & 0xFF, time.cx >> 8, time.cx & 0xFF]
    }
}
