use alloc::{string::String, vec::Vec};

/// What the assistant says to one line, before it is laid out.
#[derive(Clone, Default)]
pub(crate) struct Reply {
    pub(crate) source: Source,
    /// The pack that holds the answer, or else the active one.
    pub(crate) pack: String,
    pub(crate) id: Option<String>,
    pub(crate) title: String,
    /// A line for each paragraph. Indented lines keep their layout.
    pub(crate) body: String,
    /// The line that names the source.
    pub(crate) credit: String,
    /// What a number opens next. Unless there is an `id`, the body lists them.
    pub(crate) topics: Vec<Topic>,
    /// Like "thanks", it does not take the place of the answer that it follows.
    pub(crate) is_small_talk: bool,
    pub(crate) effect: Effect,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Source {
    Command,
    Tool,
    Memory,
    Golden,
    Note,
    Record,
    Model,
    #[default]
    None,
}

/// A record, by names that outlast any change to the files. An imported note has no pack.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Topic {
    pub(crate) pack: String,
    pub(crate) id: String,
    pub(crate) title: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Effect {
    #[default]
    None,
    Clear,
    Screen,
    Quit,
}

impl Reply {
    pub(crate) fn new(source: Source, body: String) -> Self {
        Self { source, body, ..Self::default() }
    }

    /// The whole answer, without its source.
    pub(crate) fn text(&self) -> String {
        let gap = if self.title.is_empty() { "" } else { "\n\n" };
        [&self.title, gap, &self.body].concat()
    }

    pub(crate) fn credited_text(&self) -> String {
        let gap = if self.credit.is_empty() { "" } else { "\n\n" };
        [&self.text(), gap, &self.credit].concat()
    }
}

impl Source {
    pub(crate) fn name(self) -> &'static str {
        ["command", "tool", "memory", "golden", "note", "record", "model", "none"][self as usize]
    }
}
