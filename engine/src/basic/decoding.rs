//! GPT2-BASIC's decoding masks, without its forced first words.

use core::cmp::Reverse;

use dossier_storage::Result;

use super::Network;
use crate::{
    Observer, Q12, Token,
    sampling::{Sampler, find_from, leader},
    tokenizer::basic::{END_OF_TEXT, FIRST_PIECE, Vocabulary, byte_token},
};

/// The text may not end before this many tokens.
const SHORTEST_TEXT: usize = 70;
/// After this many letters in a row, spelling on byte by byte is discouraged.
const LONG_WORD: usize = 4;
const SPELLING_PENALTY: Q12 = Q12(6144);

#[derive(Default)]
pub(crate) struct Rules {
    generated: usize,
    trailing_letters: usize,
}

impl Rules {
    /// The next token, once `network` has read those before it.
    pub(crate) fn choose(
        &mut self,
        network: &mut Network,
        vocabulary: &Vocabulary,
        sampler: &mut Sampler,
        observer: &mut impl Observer,
    ) -> Result<Token> {
        let narrowed = if observer.wants_detail() {
            None
        } else {
            self.choose_by_bounds(network, vocabulary, sampler)?
        };
        let token = match narrowed {
            Some(token) => token,
            None => {
                network.state.predict(&network.weights, &mut ())?;
                self.mask(vocabulary, &mut network.state.logits);
                sampler.choose(&network.state.logits, &network.weights.exp)
            }
        };
        observer.see("logits", &network.state.logits);
        self.generated += 1;
        for byte in vocabulary.piece(token) {
            let continued = self.trailing_letters + 1;
            self.trailing_letters = if byte.is_ascii_alphabetic() { continued } else { 0 };
        }
        Ok(token)
    }

    /// Scores only the tokens that could be chosen. Gives nothing if that is not the quicker way.
    fn choose_by_bounds(
        &self,
        Network { weights, state, .. }: &mut Network,
        vocabulary: &Vocabulary,
        sampler: &mut Sampler,
    ) -> Result<Option<Token>> {
        let (with, logits) = (&mut state.multiplier, &mut state.logits[..]);
        if !weights.head.bound_all(with, &state.normed, logits)? {
            return Ok(None);
        }
        self.mask(vocabulary, logits);
        let penalty = self.spelling_penalty(vocabulary);
        let mut score = |token: Token| {
            let is_letter = u8::try_from(token.wrapping_sub(byte_token(0)))
                .is_ok_and(|byte| byte.is_ascii_alphabetic());
            let score = weights.head.score(with, &state.normed, token);
            score.map(|score| if is_letter { score - penalty } else { score })
        };
        let (first, bound) = leader(logits);
        if bound == Q12::MIN {
            return Ok(None);
        }
        let (first_score, reach) = (score(first)?, sampler.reach(&weights.exp));
        let (mut best, mut allowance, mut next) =
            ((first_score, Reverse(first)), weights.head.most_single_scores(), 0);
        // A bound that is passed over is out of the best score's reach, and so is as good as a ban.
        while let Some(token) = find_from(logits, next, (best.0 - reach).max(Q12::MIN + Q12(1))) {
            if token != first && allowance == 0 {
                return Ok(None);
            }
            allowance -= usize::from(token != first);
            next = token as usize + 1;
            logits[next - 1] = if token == first { first_score } else { score(token)? };
            best = best.max((logits[next - 1], Reverse(token)));
        }
        Ok(Some(if sampler.is_greedy() { best.1.0 } else { sampler.choose(logits, &weights.exp) }))
    }

    fn spelling_penalty(&self, vocabulary: &Vocabulary) -> Q12 {
        let has_pieces = vocabulary.size() > FIRST_PIECE;
        if has_pieces && self.trailing_letters >= LONG_WORD { SPELLING_PENALTY } else { Q12::ZERO }
    }

    fn mask(&self, vocabulary: &Vocabulary, logits: &mut [Q12]) {
        let penalty = self.spelling_penalty(vocabulary);
        for &token in vocabulary.banned() {
            logits[token as usize] = Q12::MIN;
        }
        if self.generated < SHORTEST_TEXT {
            logits[END_OF_TEXT as usize] = Q12::MIN;
        }
        if self.generated == 0 {
            for (token, logit) in (0..).zip(logits.iter_mut()) {
                if !can_open(vocabulary.piece(token)) {
                    *logit = Q12::MIN;
                }
            }
        }
        for letter in letter_tokens() {
            logits[letter as usize] = logits[letter as usize] - penalty;
        }
    }
}

fn letter_tokens() -> impl Iterator<Item = Token> {
    (b'A'..=b'Z').chain(b'a'..=b'z').map(byte_token)
}

fn can_open(piece: &[u8]) -> bool {
    match piece {
        [b' '] | [b' ', b'"' | b'\'' | b'(', ..] => true,
        [b' ', next, ..] => next.is_ascii_alphanumeric(),
        _ => false,
    }
}
