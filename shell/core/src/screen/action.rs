//! What a key, a click, a link or a menu does.

use alloc::string::String;

use crate::{Key, reply::Topic};

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Action {
    Nothing,
    /// Gives the assistant a line, as the prompt would.
    Send(String),
    /// The same, once the user has agreed to the first of these.
    Confirm(String, String),
    /// Starts a line for the user to finish.
    Type(String),
    /// Opens a window by its name, which words may follow.
    Open(String),
    Close,
    Menu(usize),
    Key(Key),
    /// Picks a list's row, or a step of the model.
    Row(usize),
    Button(usize),
    /// Goes to a linked record within the browser.
    Follow(Topic),
    /// Turns the pages of the topmost text.
    Turn(isize),
}

impl Action {
    /// Reads one as `screen.txt` writes it. A value is never read as a template.
    pub(super) fn parse(template: &str, values: [&str; 2]) -> Self {
        let fill = |text: &str| {
            let mut parts = text.split('{');
            let start = String::from(parts.next().unwrap_or_default());
            parts.fold(start, |filled, part| {
                filled + values[usize::from(part.starts_with('1'))] + &part[2..]
            })
        };
        match template.split_at_checked(1) {
            Some(("@", "close")) => Self::Close,
            Some(("@", name)) => Self::Open(fill(name)),
            Some(("+", start)) => Self::Type(fill(start)),
            Some(("?", line)) => Self::Confirm(String::new(), fill(line)),
            _ => Self::Send(fill(template)),
        }
    }
}
