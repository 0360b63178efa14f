//! A model file's vocabulary. Every section but the first is little-endian `u32`.
//!
//! | Section | Holds |
//! |---|---|
//! | `pieces`, `bounds` | The tokens' bytes end to end, and where each starts, and the last ends |
//! | `specials` | The tokens that only their whole name gives |
//! | `bytes` | For byte-level BPE, each byte's token. A byte with none is dropped. |
//! | `merges` | Left, right, rank and result, in order |
//! | `classes` | Each run of characters: 8 times its first, plus its [`Class`](super::split::Class) |
//! | `words` | In place of those three, the CRC-32 of each word that is only read, in order. Their tokens follow those with pieces. |

use alloc::vec::Vec;

use dossier_storage::{Result, crc32};

use super::{
    Token,
    bpe::{Merge, merge_all},
    split::{Class, split},
};
use crate::{
    Manifest,
    dmf::container::{Container, Section},
};

pub(crate) const SECTIONS: [&str; 7] =
    ["pieces", "bounds", "specials", "bytes", "merges", "classes", "words"];

pub(crate) struct Stored {
    sections: Vec<Section>,
    size: Token,
}

#[derive(Clone, Copy)]
enum Part {
    Bounds = 1,
    Specials,
    Bytes,
    Merges,
    Classes,
    Words,
}

impl Stored {
    pub(super) fn open(head: &Container, manifest: &Manifest) -> Result<Self> {
        let sections = SECTIONS.iter().map(|name| Ok(head.section(name)?.0));
        Ok(Self {
            sections: sections.collect::<Result<_>>()?,
            size: manifest.config.vocabulary as Token,
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.sections.iter().map(Section::len).fold(0, usize::saturating_add)
    }

    pub(super) fn hold(&mut self) -> Result<()> {
        self.sections.iter_mut().try_for_each(|section| section.hold(true))
    }

    fn part(&self, part: Part) -> &[[u8; 4]] {
        self.sections[part as usize].held().unwrap_or_default().as_chunks().0
    }

    pub(super) fn method(&self) -> (&'static str, usize) {
        if self.part(Part::Words).is_empty() {
            ("bpe", self.part(Part::Merges).len() / 4)
        } else {
            ("lexicon", 0)
        }
    }

    fn specials(&self) -> impl Iterator<Item = (Token, &[u8])> {
        let tokens = self.part(Part::Specials).iter().map(|&token| Token::from_le_bytes(token));
        tokens.map(|token| (token, self.piece(token))).filter(|(_, name)| !name.is_empty())
    }

    pub(super) fn piece(&self, token: Token) -> &[u8] {
        let Some(&[start, end, ..]) = self.part(Part::Bounds).get(token as usize..) else {
            return &[];
        };
        let [start, end] = [start, end].map(|bound| u32::from_le_bytes(bound) as usize);
        self.sections[0].held().and_then(|pieces| pieces.get(start..end)).unwrap_or_default()
    }

    pub(super) fn token(&self, name: &str) -> Option<Token> {
        let (words, hash) = (self.part(Part::Words), crc32(0, name.as_bytes()));
        match words.binary_search_by_key(&hash, |&word| u32::from_le_bytes(word)) {
            Ok(index) => self.size.checked_sub((words.len() - index) as Token),
            Err(_) => {
                self.specials().find(|&(_, piece)| piece == name.as_bytes()).map(|(token, _)| token)
            }
        }
    }

    pub(super) fn encode(&self, mut text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        let special_at = |text: &str, at: usize| {
            let found = self.specials().filter(|(_, name)| text.as_bytes()[at..].starts_with(name));
            let (token, name) = found.max_by_key(|(_, name)| name.len())?;
            text.is_char_boundary(at + name.len()).then_some((at, token, at + name.len()))
        };
        while let Some((start, token, end)) =
            text.char_indices().find_map(|(at, _)| special_at(text, at))
        {
            tokens.extend(self.encode_plain(&text[..start]).into_iter().chain([token]));
            text = &text[end..];
        }
        tokens.extend(self.encode_plain(text));
        tokens
    }

    pub(super) fn encode_plain(&self, text: &str) -> Vec<Token> {
        if !self.part(Part::Words).is_empty() {
            return text
                .split_whitespace()
                .filter_map(|word| self.token(&word.to_ascii_lowercase()))
                .collect();
        }
        let (bytes, classes) = (self.part(Part::Bytes), self.part(Part::Classes));
        let merges = self.part(Part::Merges).as_chunks::<4>().0;
        let find = |pair| {
            let sides =
                |row: &[[u8; 4]; 4]| (u32::from_le_bytes(row[0]), u32::from_le_bytes(row[1]));
            let [_, _, rank, result] = merges[merges.binary_search_by_key(&pair, sides).ok()?];
            Some(Merge {
                pair,
                rank: i32::from_le_bytes(rank),
                result: Token::from_le_bytes(result),
            })
        };
        let class = |c: char| {
            let after = classes.partition_point(|&run| u32::from_le_bytes(run) / 8 <= c.into());
            Class::new(classes[..after].last().map_or(0, |run| run[0] % 8))
        };
        let byte_token = |byte: u8| Some(Token::from_le_bytes(*bytes.get(usize::from(byte))?));
        let word = |word: &str| {
            merge_all(
                word.bytes().filter_map(byte_token).filter(|&t| t < self.size).collect(),
                &find,
            )
        };
        split(text, &class).flat_map(word).collect()
    }
}
