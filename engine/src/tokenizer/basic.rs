//! GPT2-BASIC's vocabularies: bytes, BPE, or a lexicon of words and phrases.

use alloc::{collections::TryReserveError, vec, vec::Vec};

pub(crate) use super::bpe::Merge;
use super::{Token, bpe, lexicon};

pub(crate) const END_OF_TEXT: Token = 0;
pub(crate) const UNKNOWN: Token = 1;
/// The ids before this are the two above and the 256 bytes.
pub(crate) const FIRST_PIECE: usize = 258;

pub(crate) fn byte_token(byte: u8) -> Token {
    Token::from(byte) + 2
}

pub(crate) enum Mode {
    Byte,
    /// Merges sorted by pair, then rank.
    Bpe(Vec<Merge>),
    Lexicon,
}

pub(crate) struct Vocabulary {
    pub(crate) mode: Mode,
    /// Every piece, end to end in id order.
    pub(super) text: Vec<u8>,
    /// Token t is `text[bounds[t]..bounds[t + 1]]`.
    pub(super) bounds: Vec<u16>,
    banned: Vec<Token>,
}

impl Vocabulary {
    /// The vocabulary that every model starts from. Only printable ASCII may be generated.
    pub(crate) fn bytes() -> Self {
        let unprintable = (0..=255).filter(|byte| !(b' '..=b'~').contains(byte));
        Self {
            mode: Mode::Byte,
            text: (0..=255).collect(),
            bounds: [0, 0].into_iter().chain(0..=256).collect(),
            banned: unprintable.map(byte_token).chain([UNKNOWN]).collect(),
        }
    }

    /// Makes exact room for more pieces. They must come to less than 64 KB in all.
    pub(crate) fn reserve(&mut self, pieces: usize, bytes: usize) -> Result<(), TryReserveError> {
        self.text.try_reserve_exact(bytes)?;
        self.bounds.try_reserve_exact(pieces)
    }

    pub(crate) fn memory(&self) -> usize {
        let merges = if let Mode::Bpe(merges) = &self.mode { size_of_val(&**merges) } else { 0 };
        self.text.capacity() + 2 * self.bounds.capacity() + 4 * self.banned.capacity() + merges
    }

    /// Gives `piece` the next id.
    pub(crate) fn push(&mut self, piece: &[u8]) {
        self.text.extend(piece);
        self.bounds.push(self.text.len() as u16);
    }

    pub(crate) fn ban(&mut self, token: Token) {
        if !self.banned.contains(&token) {
            self.banned.push(token);
        }
    }

    /// The tokens that may never be generated.
    pub(crate) fn banned(&self) -> &[Token] {
        &self.banned
    }

    pub(crate) fn size(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn piece(&self, token: Token) -> &[u8] {
        match self.bounds.get(token as usize..) {
            Some(&[start, end, ..]) => &self.text[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Tokenizes `text`, keeping only printable ASCII and single spaces, as the models were taught.
    pub(crate) fn encode(&self, text: &str) -> Vec<Token> {
        let text = normalise(text);
        let bytes = || text.iter().copied().map(byte_token).collect();
        match &self.mode {
            _ if text.is_empty() => vec![END_OF_TEXT],
            Mode::Byte => bytes(),
            Mode::Bpe(merges) => bpe::merge_all(bytes(), &|pair| {
                let at = merges.partition_point(|merge| merge.pair < pair);
                merges.get(at).copied().filter(|merge| merge.pair == pair)
            }),
            Mode::Lexicon => lexicon::encode(self, &text),
        }
    }
}

fn normalise(text: &str) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.len());
    let mut space_is_due = false;
    for byte in text.bytes() {
        if byte.is_ascii_graphic() {
            kept.extend(space_is_due.then_some(b' '));
            kept.push(byte);
            space_is_due = false;
        } else if matches!(byte, b' ' | b'\t' | b'\r' | b'\n') {
            space_is_due = !kept.is_empty();
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn with_pieces(mode: Mode, pieces: &[&str]) -> Vocabulary {
        let mut tokenizer = Vocabulary { mode, ..Vocabulary::bytes() };
        pieces.iter().for_each(|piece| tokenizer.push(piece.as_bytes()));
        tokenizer
    }

    fn bpe() -> Vocabulary {
        let (a, b) = (byte_token(b'a'), byte_token(b'b'));
        let merge = |pair, rank, result| Merge { pair, rank, result };
        let merges = vec![merge((a, a), 1, 258), merge((a, b), 0, 259), merge((258, 259), 2, 260)];
        with_pieces(Mode::Bpe(merges), &["aa", "ab", "aaab"])
    }

    fn lexicon() -> Vocabulary {
        with_pieces(Mode::Lexicon, &["ab", " ab", " ab a", "a,"])
    }

    fn split(tokenizer: &Vocabulary, text: &str) -> String {
        let pieces = tokenizer.encode(text).into_iter().map(|token| tokenizer.piece(token));
        String::from_utf8(pieces.collect::<Vec<_>>().join(&b'|')).unwrap()
    }

    #[test]
    fn bpe_applies_the_lowest_rank_first() {
        assert_eq!(split(&bpe(), "aab aaab aaa"), "a|ab| |aaab| |aa|a");
    }

    #[test]
    fn lexicon_pieces_end_at_word_ends() {
        assert_eq!(split(&lexicon(), "ab ab ab a"), "ab| ab| ab a");
        assert_eq!(split(&lexicon(), "abc a,b"), "a|b|c| |a,|b");
        assert_eq!(split(&lexicon(), "ab.c ab. ab."), "a|b|.|c| ab|.| ab|.");
    }

    #[test]
    fn text_is_normalised() {
        assert_eq!(split(&Vocabulary::bytes(), " a\t é\r\nB\u{7} "), "a| |B");
        assert_eq!(Vocabulary::bytes().encode(" é "), [END_OF_TEXT]);
    }

    proptest! {
        #[test]
        fn pieces_join_back_into_the_text(text in "[ab ,.\té]{0,40}") {
            for tokenizer in [Vocabulary::bytes(), bpe(), lexicon()] {
                let joined = split(&tokenizer, &text).replace('|', "");
                prop_assert_eq!(joined.as_bytes(), normalise(&text));
            }
        }
    }
}
