//! From a prompt to new tokens, one step at a time.

use alloc::vec::Vec;

use dossier_storage::Result;

use crate::{
    Model, Observer, Sampling, Token,
    basic::decoding::Rules,
    model::Network,
    sampling::Sampler,
    tokenizer::{Kind, basic::END_OF_TEXT},
};

/// An iterator over a model's new tokens. Drop it to stop early.
pub struct Generation<'a> {
    model: &'a mut Model,
    sampler: Sampler,
    /// As much of the prompt and the new tokens as the model sees.
    window: Vec<Token>,
    rules: Rules,
    finished: bool,
}

impl<'a> Generation<'a> {
    pub(crate) fn new(model: &'a mut Model, prompt: &[Token], sampling: Sampling) -> Self {
        let context = model.config.context;
        let mut window = Vec::with_capacity(context + 1);
        window.extend(&prompt[prompt.len().saturating_sub(context)..]);
        window.extend(model.manifest().map(|own| own.end).filter(|_| prompt.is_empty()));
        let outputs = model.manifest().map_or(model.config.vocabulary, |own| own.outputs);
        let sampler = Sampler::new(sampling, outputs);
        Self { model, sampler, window, rules: Rules::default(), finished: false }
    }

    /// The bytes that `token` stands for.
    pub fn piece(&self, token: Token) -> &[u8] {
        self.model.tokenizer.piece(token)
    }

    /// The tokens that the next step will see.
    pub fn window(&self) -> &[Token] {
        &self.window
    }

    /// The same as `next`, in sight of `observer`. The logits that it sees have had their bans.
    pub fn next_observed(&mut self, mut observer: &mut dyn Observer) -> Option<Result<Token>> {
        self.step(&mut observer)
    }

    fn step(&mut self, observer: &mut impl Observer) -> Option<Result<Token>> {
        if self.finished {
            return None;
        }
        let end = self.model.manifest().map_or(END_OF_TEXT, |manifest| manifest.end);
        let step = self.choose(observer);
        self.finished = !matches!(step, Ok(token) if token != end);
        (step != Ok(end)).then_some(step)
    }

    fn choose(&mut self, observer: &mut impl Observer) -> Result<Token> {
        let Self { model, sampler, window, rules, .. } = self;
        let (token, forgotten) = match (&mut model.network, &model.tokenizer.0) {
            (Network::Basic(network), Kind::Basic(vocabulary)) => {
                network.read(window, observer)?;
                (rules.choose(network, vocabulary, sampler, observer)?, 1)
            }
            (Network::Dmf(network), _) => {
                network.run(window, observer)?;
                // What is kept has to be read again, so a full window loses half at once.
                let half = model.config.context.div_ceil(2);
                (sampler.choose(&network.state.logits, &network.exp), half)
            }
            (Network::Basic(_), _) => unreachable!("a folder is opened with its own vocabulary"),
        };
        if window.len() == model.config.context {
            window.drain(..forgotten);
        }
        window.push(token);
        Ok(token)
    }
}

impl Iterator for Generation<'_> {
    type Item = Result<Token>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step(&mut ())
    }
}
