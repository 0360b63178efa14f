//! Text to tokens and back.

pub(crate) mod basic;
mod bpe;
mod lexicon;
pub(crate) mod split;
pub(crate) mod stored;

use alloc::vec::Vec;

use dossier_storage::Result;

use crate::{Manifest, dmf::container::Container};
use stored::Stored;

/// An index into a model's vocabulary.
pub type Token = u32;

/// A model's vocabulary.
pub struct Tokenizer(pub(crate) Kind);

pub(crate) enum Kind {
    Basic(basic::Vocabulary),
    Stored(Stored),
}

impl Tokenizer {
    /// It cannot be used until [`Self::hold`].
    pub(crate) fn open(head: &Container, manifest: &Manifest) -> Result<Self> {
        Ok(Self(Kind::Stored(Stored::open(head, manifest)?)))
    }

    pub(crate) fn stored_bytes(&self) -> usize {
        if let Kind::Stored(stored) = &self.0 { stored.bytes() } else { 0 }
    }

    pub(crate) fn hold(&mut self) -> Result<()> {
        if let Kind::Stored(stored) = &mut self.0 { stored.hold() } else { Ok(()) }
    }

    /// The bytes that `token` stands for: none for an unknown one, or GPT2-BASIC's special ones.
    pub fn piece(&self, token: Token) -> &[u8] {
        match &self.0 {
            Kind::Basic(vocabulary) => vocabulary.piece(token),
            Kind::Stored(stored) => stored.piece(token),
        }
    }

    /// Tokenizes `text` as the model was taught. GPT2-BASIC keeps only printable ASCII and single
    /// spaces. In a model file, a special token's name gives that token, as on Hugging Face.
    pub fn encode(&self, text: &str) -> Vec<Token> {
        match &self.0 {
            Kind::Basic(vocabulary) => vocabulary.encode(text),
            Kind::Stored(stored) => stored.encode(text),
        }
    }

    /// The same for what a user typed, in which nothing is special.
    pub fn encode_plain(&self, text: &str) -> Vec<Token> {
        match &self.0 {
            Kind::Basic(vocabulary) => vocabulary.encode(text),
            Kind::Stored(stored) => stored.encode_plain(text),
        }
    }

    /// `byte`, `bpe` or `lexicon`, and how many merges it has.
    pub fn method(&self) -> (&'static str, usize) {
        match &self.0 {
            Kind::Basic(vocabulary) => match &vocabulary.mode {
                basic::Mode::Byte => ("byte", 0),
                basic::Mode::Bpe(merges) => ("bpe", merges.len()),
                basic::Mode::Lexicon => ("lexicon", 0),
            },
            Kind::Stored(stored) => stored.method(),
        }
    }

    /// The special token, or the whole word, that is spelled so.
    pub fn token(&self, name: &str) -> Option<Token> {
        if let Kind::Stored(stored) = &self.0 { stored.token(name) } else { None }
    }
}
