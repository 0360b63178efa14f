use std::{
    env::consts,
    io::{self, ErrorKind, IsTerminal, Read, Write},
    sync::atomic::{AtomicBool, Ordering},
    time::Instant,
};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use dossier_core::{Completer, Console, Display, OutputError, Resources, Screen, Style, Typed};
use dossier_storage::Cause;
use peak_alloc::PeakAlloc;
use terminal_size::terminal_size_of;
use time::OffsetDateTime;
use unicode_width::UnicodeWidthChar;

use crate::{display::FullScreen, prompt::Prompt};

const USUAL_COLUMNS: usize = 80;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(crate) struct Terminal {
    output: AutoStream<io::Stdout>,
    prompt: Option<Prompt>,
    start: Instant,
    is_plain: bool,
}

impl Terminal {
    /// Colour is used on a screen, unless `colour` or `NO_COLOR` turns it off.
    pub(crate) fn new(colour: Option<bool>) -> Self {
        let choice = if colour == Some(false) { ColorChoice::Never } else { ColorChoice::Auto };
        Self {
            output: AutoStream::new(io::stdout(), choice),
            prompt: None,
            start: Instant::now(),
            is_plain: false,
        }
    }

    fn send(&mut self, text: &str) -> Result<(), OutputError> {
        let sent = self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush());
        sent.map_err(|error| match error.kind() {
            ErrorKind::BrokenPipe => OutputError::Closed,
            _ => OutputError::Failed(error.into()),
        })
    }
}

impl Console for Terminal {
    fn screen(&self) -> Option<Screen> {
        let columns =
            || terminal_size_of(io::stdout()).map_or(USUAL_COLUMNS, |(width, _)| width.0.into());
        io::stdout().is_terminal().then(|| Screen::new(columns()))
    }

    fn has_keyboard(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn write(&mut self, text: &str, style: Style) -> Result<(), OutputError> {
        let look = match style {
            Style::Title => anstyle::Style::new().bold(),
            Style::Code => AnsiColor::Green.on_default(),
            Style::Warning => AnsiColor::Red.on_default(),
            Style::Aside => AnsiColor::Cyan.on_default(),
            _ => anstyle::Style::new(),
        };
        let line = text.trim_end_matches('\n');
        self.send(&format!("{look}{line}{look:#}{}", &text[line.len()..]))
    }

    fn write_error(&mut self, text: &str) {
        // There is nowhere left to report a failure.
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn read_input(&mut self, buffer: &mut [u8]) -> Result<usize, Cause> {
        Ok(io::stdin().read(buffer)?)
    }

    fn edit_line(&mut self, prompt: &str, completer: &Completer) -> Typed {
        if self.prompt.is_none() {
            // Only a conversation outlives Ctrl-C. If this fails, Ctrl-C ends it as it does the rest.
            let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
            self.prompt = Prompt::new().ok();
        }
        let typed =
            self.prompt.as_mut().map_or(Typed::End, |editor| editor.read(prompt, completer));
        self.interrupted();
        typed
    }

    fn interrupted(&mut self) -> bool {
        INTERRUPTED.swap(false, Ordering::Relaxed)
    }

    fn clear_screen(&mut self) {
        self.prompt.as_mut().map(Prompt::clear_screen);
    }

    fn microseconds(&mut self) -> u64 {
        self.start.elapsed().as_micros() as u64
    }

    fn now(&mut self) -> [u16; 5] {
        let now = OffsetDateTime::now_local().unwrap_or_else(|_| OffsetDateTime::now_utc());
        let [month, day, hour, minute] =
            [now.month().into(), now.day(), now.hour(), now.minute()].map(u16::from);
        [now.year() as u16, month, day, hour, minute]
    }

    fn width(&self, c: char) -> usize {
        c.width().unwrap_or(1)
    }

    fn resources(&self) -> Resources {
        let mut found = Resources::default();
        (found.cpu, found.mode) = (consts::ARCH, consts::OS);
        (found.in_use, found.peak) = (HEAP.current_usage(), HEAP.peak_usage());
        found
    }

    fn make_plain(&mut self) {
        (self.output, self.is_plain) = (AutoStream::never(io::stdout()), true);
    }

    fn full_screen(&mut self) -> Option<Box<dyn Display>> {
        let has_colour = self.output.current_choice() != ColorChoice::Never;
        let is_possible = !self.is_plain && io::stdout().is_terminal();
        Some(Box::new(is_possible.then(|| FullScreen::open(has_colour))?.ok()?))
    }
}
