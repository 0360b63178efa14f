//! GPT2-BASIC's models, run with exactly its arithmetic.

mod cache;
pub(crate) mod decoding;
pub(crate) mod files;
mod forward;
pub(crate) mod functions;
mod head;
mod linear;
mod outline;
mod plan;
mod sketch;
mod weights;

use alloc::{string::String, vec::Vec};

use dossier_storage::Result;

use crate::{
    Config, Observer, Token,
    model::reusable,
    tokenizer::basic::{END_OF_TEXT, UNKNOWN},
};

pub(crate) struct Network {
    config: Config,
    pub(crate) profile: String,
    pub(crate) weights: weights::Weights,
    pub(crate) state: forward::State,
    /// The tokens whose keys and values are in the cache.
    pub(crate) cached: Vec<Token>,
}

impl Network {
    /// Computes the head's input, starting where `tokens` first differs from the cache.
    pub(crate) fn read(&mut self, tokens: &[Token], observer: &mut impl Observer) -> Result<()> {
        let tokens = if tokens.is_empty() { &[END_OF_TEXT] } else { tokens };
        self.cached.truncate(reusable(&self.cached, tokens));
        for (position, &token) in tokens.iter().enumerate().skip(self.cached.len()) {
            let known = if (token as usize) < self.config.vocabulary { token } else { UNKNOWN };
            self.state.advance(
                &self.config,
                &self.weights,
                known,
                position,
                position + 1 == tokens.len(),
                observer,
            )?;
            self.cached.push(token);
        }
        self.state.finish(&self.weights, observer);
        Ok(())
    }
}
