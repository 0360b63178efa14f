//! A tokenizer's sections.

use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};
use core::ops::RangeInclusive;

use dossier_storage::crc32;

use crate::{
    Token,
    tokenizer::{split::Class, stored::SECTIONS},
};

/// A vocabulary to store: byte-level BPE, or whole words.
#[derive(Default)]
#[non_exhaustive]
pub struct Vocabulary {
    /// Each token's bytes.
    pub pieces: Vec<Vec<u8>>,
    /// The tokens that only their whole name gives.
    pub specials: Vec<Token>,
    /// The left, the right and the result of each merge, in the order that they apply.
    pub merges: Vec<[Token; 3]>,
    /// Unicode's letters.
    pub letters: Vec<RangeInclusive<char>>,
    /// Whether each digit is a word by itself.
    pub has_lone_digits: bool,
    /// Words that are read and never generated. They follow the pieces, in the order of their CRC-32.
    pub words: Vec<String>,
}

impl Vocabulary {
    /// Gives nothing if the words are out of order, or two share a CRC.
    pub(super) fn sections(&self) -> Option<impl Iterator<Item = (&'static str, Vec<u8>)>> {
        let words: Vec<u32> = self.words.iter().map(|word| crc32(0, word.as_bytes())).collect();
        let lengths = self.pieces.iter().map(|piece| piece.len() as u32);
        let ends = lengths.scan(0, |end, length| Some(*end + length).inspect(|next| *end = *next));
        let [bytes, merges, classes] = if words.is_empty() {
            [self.bytes(), self.sorted_merges(), self.classes()]
        } else {
            Default::default()
        };
        let is_sorted = words.is_sorted_by(|a, b| a < b);
        let tables = [
            [0].into_iter().chain(ends).collect(),
            self.specials.clone(),
            bytes,
            merges,
            classes,
            words,
        ];
        let tables = tables.map(|table| table.into_iter().flat_map(u32::to_le_bytes).collect());
        is_sorted
            .then(|| SECTIONS.into_iter().zip([self.pieces.concat()].into_iter().chain(tables)))
    }

    fn bytes(&self) -> Vec<u32> {
        let mut tokens = vec![Token::MAX; 256];
        for (token, piece) in (0..).zip(&self.pieces) {
            if let ([byte], false) = (&piece[..], self.specials.contains(&token)) {
                tokens[usize::from(*byte)] = token;
            }
        }
        tokens
    }

    fn sorted_merges(&self) -> Vec<u32> {
        let ranked = (0..)
            .zip(&self.merges)
            .map(|(rank, &[left, right, result])| ([left, right], [rank, result]));
        ranked
            .collect::<BTreeMap<_, _>>()
            .into_iter()
            .flat_map(|(pair, rest)| [pair, rest])
            .flatten()
            .collect()
    }

    fn classes(&self) -> Vec<u32> {
        let mut runs: Vec<u32> = Vec::new();
        for c in '\0'..=char::MAX {
            let range = self.letters.get(self.letters.partition_point(|range| *range.end() < c));
            let class = match () {
                () if range.is_some_and(|range| range.contains(&c)) => Class::Letter,
                () if c.is_numeric() && self.has_lone_digits => Class::Lone,
                () if c.is_numeric() => Class::Number,
                () if c.is_whitespace() => Class::Space,
                () => Class::Other,
            };
            if runs.last().is_none_or(|run| run % 8 != class as u32) {
                runs.push(8 * u32::from(c) + class as u32);
            }
        }
        runs
    }
}
