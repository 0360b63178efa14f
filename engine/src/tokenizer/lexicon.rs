use alloc::vec::Vec;

use super::{
    Token,
    basic::{FIRST_PIECE, Vocabulary, byte_token},
};

/// Takes the longest piece that ends a word, or else one byte.
///
/// Scanning the vocabulary for each token costs far less than running that token through the
/// model, and needs no index to be built at load.
pub(super) fn encode(tokenizer: &Vocabulary, mut text: &[u8]) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let [first, ..] = *text {
        let (mut best, mut longest) = (byte_token(first), 0);
        for (token, bounds) in tokenizer.bounds.windows(2).enumerate().skip(FIRST_PIECE) {
            let (start, end) = (bounds[0] as usize, bounds[1] as usize);
            if tokenizer.text[start] == first && end - start > longest {
                let piece = &tokenizer.text[start..end];
                if text.strip_prefix(piece).is_some_and(|rest| ends_word(piece, rest)) {
                    (best, longest) = (token as Token, piece.len());
                }
            }
        }
        tokens.push(best);
        text = &text[longest.max(1)..];
    }
    tokens
}

fn ends_word(piece: &[u8], rest: &[u8]) -> bool {
    let is_word = |byte: Option<&u8>| {
        byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b".+/_-".contains(byte))
    };
    let past_full_stop = rest.strip_prefix(b".").unwrap_or(rest);
    !is_word(piece.last()) || !is_word(past_full_stop.first())
}
