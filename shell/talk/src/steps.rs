//! One of Dossier's own models, a token at a time. The caller chooses each token, and may also put
//! in tokens of its own, which is how decoding is constrained.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use dossier_engine::{Q12, Token, likeliest};

use crate::{Halt, Talk, words::Word};

const CANDIDATES: usize = 4;

pub(crate) struct Steps<'a, 'b> {
    pub(crate) talk: &'a mut Talk<'b>,
}

/// The course of one reply, so that it can be traced.
#[derive(Default)]
#[non_exhaustive]
pub struct Script {
    /// Every token that the model was given.
    pub tokens: Vec<Token>,
    /// How each is spelled. The model's file has only a hash of a word that it reads.
    pub names: Vec<String>,
    /// Each time that it was asked: how many of the tokens it had, and what was taken.
    pub choices: Vec<(usize, Token)>,
}

/// A token that the model offers.
pub(crate) struct Offer {
    token: Token,
    /// A word has a space before it. Anything else is a sign in angle brackets.
    pub(crate) piece: String,
    pub(crate) percent: i32,
}

impl<'a, 'b> Steps<'a, 'b> {
    pub(crate) fn new(talk: &'a mut Talk<'b>) -> Self {
        talk.script = Script::default();
        Self { talk }
    }

    pub(crate) fn token(&self, name: &str) -> Option<Token> {
        self.talk.model.tokenizer().token(name)
    }

    fn push(&mut self, token: Token, name: &str) {
        self.talk.script.tokens.push(token);
        self.talk.script.names.push(name.into());
    }

    pub(crate) fn length(&self) -> usize {
        self.talk.script.tokens.len()
    }

    /// Forgets all but the first `length` tokens.
    pub(crate) fn go_back(&mut self, length: usize) {
        self.cut(length..self.length());
    }

    /// Forgets the tokens in `range`, and keeps those after it.
    pub(crate) fn cut(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            let Script { tokens, names, choices } = &mut self.talk.script;
            choices.retain(|&(seen, _)| seen <= range.start);
            tokens.drain(range.clone());
            names.drain(range);
        }
    }

    /// Records the choice, for a token that the model is not given back.
    pub(crate) fn choose(&mut self, offer: &Offer) {
        self.talk.script.choices.last_mut().into_iter().for_each(|choice| choice.1 = offer.token);
    }

    pub(crate) fn take(&mut self, offer: &Offer) {
        self.choose(offer);
        self.push(offer.token, &offer.piece);
    }

    /// A model that lacks the sign was not taught this task.
    pub(crate) fn push_sign(&mut self, name: &str) -> Result<(), Halt> {
        self.token(name).map(|token| self.push(token, name)).ok_or(Halt::Unsure)
    }

    /// Gives the word itself if the model knows it and `is_hidden` is not set, and else its placeholder.
    pub(crate) fn push_word(&mut self, word: &Word, is_hidden: bool) -> Result<(), Halt> {
        let is_seen = !is_hidden && !word.key.starts_with('<');
        match self.token(&word.key).filter(|_| is_seen) {
            Some(token) => self.push(token, &word.key),
            None => self.push_sign(word.placeholder())?,
        }
        Ok(())
    }

    /// The likeliest next tokens, best first.
    pub(crate) fn offers(&mut self) -> Result<Vec<Offer>, Halt> {
        if (self.talk.should_stop)() {
            return Err(Halt::Stopped);
        } else if self.talk.script.tokens.len() > self.talk.model.config().context {
            return Err(Halt::TooLong);
        }
        let Script { tokens, choices, .. } = &mut self.talk.script;
        let best = likeliest(self.talk.model.logits(tokens)?, CANDIDATES);
        choices.extend(best.first().map(|&(token, _)| (tokens.len(), token)));
        let offer = |(token, probability): (Token, Q12)| {
            let piece = String::from_utf8_lossy(self.talk.model.tokenizer().piece(token)).into();
            Offer { token, piece, percent: probability.0 * 100 / Q12::ONE.0 }
        };
        Ok(best.into_iter().map(offer).collect())
    }

    pub(crate) fn best(&mut self) -> Result<Offer, Halt> {
        self.offers()?.into_iter().next().ok_or(Halt::Unsure)
    }
}

/// Joins words, and gives each sentence its capital.
#[derive(Default)]
pub(crate) struct Sentence {
    pub(crate) text: String,
    is_open: bool,
}

impl Sentence {
    /// A word that the model chose, in lower case.
    pub(crate) fn add(&mut self, word: &str) {
        self.add_spaced(word, !word.starts_with(['.', ',', '!', '?', ';', ':']), false);
    }

    /// `is_exact` keeps even its first letter as it is.
    pub(crate) fn add_spaced(&mut self, word: &str, has_space: bool, is_exact: bool) {
        self.text.extend((has_space && !self.text.is_empty()).then_some(' '));
        let start = self.text.len();
        self.text += word;
        let wants_capital = !self.is_open || crate::PHRASES.has("first-person", word);
        if let Some(first) = self.text.get_mut(start..=start).filter(|_| wants_capital && !is_exact)
        {
            first.make_ascii_uppercase();
        }
        self.is_open = !crate::words::ends_sentence(word)
            && (self.is_open || word.contains(char::is_alphanumeric));
    }
}
