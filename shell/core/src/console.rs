use alloc::{boxed::Box, string::String};

use dossier_storage::Cause;

use crate::{Canvas, Completer, Display};

/// A program's input, output and clock. Lines end in `\n` on every platform.
pub trait Console {
    /// The screen that output goes to, or nothing if it is redirected.
    fn screen(&self) -> Option<Screen>;

    /// Whether input comes from a person, and not from a file or a pipe.
    fn has_keyboard(&self) -> bool;

    /// Writes to standard output. Styled text never goes past the end of its line.
    fn write(&mut self, text: &str, style: Style) -> Result<(), OutputError>;

    /// Writes to standard error.
    fn write_error(&mut self, text: &str);

    /// Reads what redirected input has ready. Zero is its end.
    fn read_input(&mut self, buffer: &mut [u8]) -> Result<usize, Cause>;

    /// Lets the person type a line.
    fn edit_line(&mut self, prompt: &str, completer: &Completer) -> Typed;

    /// Waits between the pages of a paged [`Screen`], and says whether to go on.
    fn wait_for_key(&mut self) -> bool {
        true
    }

    /// Whether the person has asked to stop since the last call.
    fn interrupted(&mut self) -> bool;

    /// Blanks the screen.
    fn clear_screen(&mut self);

    /// A clock that never goes back.
    fn microseconds(&mut self) -> u64;

    /// The local year, month, day, hour and minute.
    fn now(&mut self) -> [u16; 5];

    /// How many columns `c` takes.
    fn width(&self, _c: char) -> usize {
        1
    }

    /// The processor, and memory as it is now.
    fn resources(&self) -> Resources {
        Resources::default()
    }

    /// From now on uses no colour and no paging, and on DOS nothing but DOS's own calls.
    fn make_plain(&mut self) {}

    /// Takes over the whole screen, if there is one and it is not plain.
    fn full_screen(&mut self) -> Option<Box<dyn Display>> {
        None
    }

    /// Switches to VGA graphics, where there are any.
    fn canvas(&mut self) -> Option<Box<dyn Canvas>> {
        None
    }
}

/// What a program has to work with. Memory is its heap, in bytes.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Resources {
    /// The kind of processor.
    pub cpu: &'static str,
    /// The system, or on DOS where the memory comes from.
    pub mode: &'static str,
    /// What is in use.
    pub in_use: usize,
    /// The most that has been in use.
    pub peak: usize,
    /// How much more there is, where that is limited.
    pub free: Option<usize>,
}

/// The size of a screen.
#[derive(Debug, Clone, Copy)]
pub struct Screen {
    pub(crate) columns: usize,
    pub(crate) page_rows: Option<usize>,
}

impl Screen {
    /// A screen that can be scrolled back.
    pub fn new(columns: usize) -> Self {
        Self { columns, page_rows: None }
    }

    /// One that cannot, so that output has to pause after each `rows`.
    pub fn paged(self, rows: usize) -> Self {
        Self { page_rows: Some(rows), ..self }
    }
}

/// What a piece of text is, so that a console can colour it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Prose.
    Plain,
    /// An answer's heading.
    Title,
    /// Something to type.
    Code,
    /// A risk to the user's data.
    Warning,
    /// A source, or related topics.
    Aside,
}

/// Why output stopped.
#[derive(Debug)]
#[non_exhaustive]
pub enum OutputError {
    /// Its reader has gone, which is no fault.
    Closed,
    /// It could not be written.
    Failed(Cause),
}

/// What came of a prompt.
#[derive(Debug, PartialEq, Eq)]
pub enum Typed {
    /// A line. A paste may hold several.
    Line(String),
    /// Ctrl-C.
    Cancelled,
    /// The end of input.
    End,
}
