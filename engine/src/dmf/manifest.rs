//! What a model file says of itself.

use alloc::string::String;

use dossier_storage::{File, Result};

use super::container::Container;
use crate::{Config, Token};

/// Keeps every index and every byte count of a layer within 32 bits.
const LARGEST_SIDE: usize = 1 << 14;
const LARGEST_VOCABULARY: usize = 1 << 18;
const MOST_LAYERS: usize = 128;

/// The head of a `.DMF` model file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// What it is installed as.
    pub name: String,
    /// Its kind of layers.
    pub family: Family,
    /// Its shape.
    pub config: Config,
    /// How many heads have keys and values of their own. It divides the heads.
    pub key_heads: usize,
    /// How many tokens, from the first, it can generate.
    pub outputs: usize,
    /// What a norm adds to the variance, in units of 2^-32.
    pub epsilon: u32,
    /// The token that ends a text.
    pub end: Token,
    /// How it is talked to.
    pub chat: Chat,
    /// Past this many positions, attention keeps only the first block and recent ones.
    pub sparse_after: Option<usize>,
}

/// A kind of transformer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// Layer norms, learned positions, biases and GELU.
    Gpt2,
    /// RMS norms, rotary positions and SwiGLU.
    Llama,
}

/// The form of prompt that a model was trained on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chat {
    /// None: it only continues text.
    Plain,
    /// Turns between `<|im_start|>` and `<|im_end|>`.
    ChatMl,
    /// Whole words in, and a reply or edits out, as Dossier's own recipe teaches.
    Words,
}

pub(crate) const FAMILIES: [(&str, Family); 2] = [("gpt2", Family::Gpt2), ("llama", Family::Llama)];
pub(crate) const CHATS: [(&str, Chat); 3] =
    [("plain", Chat::Plain), ("chatml", Chat::ChatMl), ("words", Chat::Words)];

impl Manifest {
    /// A plain model in which every head has keys and every token can be generated.
    pub fn new(name: &str, family: Family, config: Config) -> Self {
        let (name, key_heads, outputs) = (name.into(), config.heads, config.vocabulary);
        let (epsilon, end, chat) = (42950, 0, Chat::Plain);
        Self { name, family, config, key_heads, outputs, epsilon, end, chat, sparse_after: None }
    }

    /// Reads only a file's head.
    pub fn read(file: File) -> Result<Self> {
        Self::of(&Container::open(file)?)
    }

    /// Compares every part of a file with its checksum.
    pub fn verify(file: File) -> Result<()> {
        Container::open(file)?.verify()
    }

    pub(crate) fn of(head: &Container) -> Result<Self> {
        fn choice<T: Copy>(head: &Container, key: &str, names: &[(&str, T)]) -> Result<T> {
            let found = names.iter().find(|(name, _)| Some(*name) == head.find(key));
            found.map(|&(_, value)| value).ok_or_else(|| head.bad(key))
        }
        let manifest = Self {
            name: head.value("name")?,
            family: choice(head, "family", &FAMILIES)?,
            config: Config {
                vocabulary: head.value("vocabulary")?,
                context: head.value("context")?,
                width: head.value("width")?,
                heads: head.value("heads")?,
                layers: head.value("layers")?,
                hidden: head.value("hidden")?,
            },
            key_heads: head.value("key_heads")?,
            outputs: head.value("outputs")?,
            epsilon: head.value("epsilon")?,
            end: head.value("end")?,
            chat: choice(head, "chat", &CHATS)?,
            sparse_after: Some(head.value("sparse_after")?).filter(|&length| length > 0),
        };
        manifest.fault().map_or(Ok(manifest), |key| Err(head.bad(key)))
    }

    /// The first value that the engine cannot run with.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let Config { vocabulary, context, width, heads, layers, hidden } = self.config;
        let checks = [
            ("name", (1..=64).contains(&self.name.len()) && !self.name.contains(char::is_control)),
            ("vocabulary", (2..=LARGEST_VOCABULARY).contains(&vocabulary)),
            ("context", (1..=LARGEST_SIDE).contains(&context)),
            ("width", (1..=LARGEST_SIDE).contains(&width)),
            ("hidden", (1..=LARGEST_SIDE).contains(&hidden)),
            ("layers", (1..=MOST_LAYERS).contains(&layers)),
            ("heads", width.is_multiple_of(heads.saturating_mul(2))),
            ("key_heads", heads.is_multiple_of(self.key_heads)),
            ("outputs", (2..=vocabulary).contains(&self.outputs)),
            ("end", (self.end as usize) < vocabulary),
        ];
        checks.into_iter().find(|(_, is_sound)| !is_sound).map(|(key, _)| key)
    }

    pub(crate) fn parameters(&self) -> u64 {
        let Config { vocabulary, width, layers, hidden, .. } = self.config;
        let layer = 2 * width + self.key_and_value() + self.expanded() + hidden;
        let head = if self.outputs < vocabulary { self.outputs } else { 0 };
        width as u64 * (layers * layer + vocabulary + head) as u64
    }

    /// D: the channels of one head.
    pub(crate) fn channels(&self) -> usize {
        self.config.width / self.config.heads
    }

    /// The values in one position's keys and values together.
    pub(crate) fn key_and_value(&self) -> usize {
        2 * self.key_heads * self.channels()
    }

    /// The outputs of a feed-forward block's first matrix. Llama's has its gates first.
    pub(crate) fn expanded(&self) -> usize {
        self.config.hidden * if self.family == Family::Llama { 2 } else { 1 }
    }
}
