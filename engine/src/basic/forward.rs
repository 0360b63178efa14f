//! The forward pass.

use alloc::vec::Vec;

use dossier_storage::{File, Result};

use crate::{
    Config, Kernel, Observer, Q12, Token, Work,
    basic::cache::{Cache, Query},
    basic::linear::Multiplier,
    basic::weights::Weights,
    kernel::truncating::LANES,
};

/// Every buffer that the forward pass writes.
pub(crate) struct State {
    pub(crate) multiplier: Multiplier,
    x: Vec<Q12>,                 // (E) the residual stream
    pub(crate) normed: Vec<Q12>, // (E) and at last the head's input
    query: Vec<Q12>,             // (E)
    key_and_value: Vec<Q12>,     // (2, E)
    attended: Vec<Q12>,          // (E)
    update: Vec<Q12>,            // (E) what a block adds to the stream
    expanded: Vec<Q12>,          // (F)
    scores: Vec<Q12>,            // (P)
    cache: Cache,
    scale: Q12,
    pub(crate) logits: Vec<Q12>, // (V)
}

impl State {
    pub(crate) fn bytes(config: &Config) -> usize {
        let &Config { vocabulary, context, width, hidden, .. } = config;
        let values = longest_row(config) + 7 * width + hidden + context + vocabulary;
        Cache::values(config) * size_of::<i16>() + values * size_of::<Q12>()
    }

    /// `file` takes the blame if memory runs out.
    pub(crate) fn new(config: &Config, file: &File) -> Result<Self> {
        let zeros = |count| file.buffer(count, Q12::ZERO);
        let staged = file.buffer(longest_row(config), 0)?;
        Ok(Self {
            multiplier: Multiplier { kernel: Kernel::best(), work: Work::default(), staged },
            cache: Cache::new(Cache::values(config), file)?,
            scale: Query::scale(config.width / config.heads),
            x: zeros(config.width)?,
            normed: zeros(config.width)?,
            query: zeros(config.width)?,
            key_and_value: zeros(2 * config.width)?,
            attended: zeros(config.width)?,
            update: zeros(config.width)?,
            expanded: zeros(config.hidden)?,
            scores: zeros(config.context)?,
            logits: zeros(config.vocabulary)?,
        })
    }

    /// Runs `token` through the layers. Every earlier position must be in the cache.
    /// Unless it `is_last`, only its keys and values are wanted.
    pub(crate) fn advance(
        &mut self,
        config: &Config,
        weights: &Weights,
        token: Token,
        position: usize,
        is_last: bool,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let (width, with) = (config.width, &mut self.multiplier);
        weights.tokens.read(token as usize * width, &mut self.x)?;
        weights.positions.read(position * width, &mut self.update)?;
        add(&mut self.x, &self.update);
        observer.see("embedding", &self.x);

        for (index, layer) in weights.layers.iter().enumerate() {
            let (key, value) = self.key_and_value.split_at_mut(width);
            layer.attention_norm.apply(&self.x, &mut self.normed);
            observer.see("ln1", &self.normed);
            layer.query.apply(with, &self.normed, &mut self.query)?;
            layer.key.apply(with, &self.normed, key)?;
            layer.value.apply(with, &self.normed, value)?;
            observer.see("q", &self.query);
            observer.see("k", key);
            observer.see("v", value);

            let first = index * config.context * 2 * width;
            self.cache.store(
                first + position * 2 * width,
                &self.key_and_value,
                layer.key.file(),
            )?;
            if !is_last && index + 1 == config.layers {
                break;
            }
            // Attention, two norms and GELU.
            with.work.add(
                (2 * width + config.heads) * (position + 1) + 6 * (width + config.hidden),
                16 * width,
            );
            let query = Query {
                values: &self.query,
                heads: config.heads,
                scale: self.scale,
                exp: &weights.exp,
            };
            let watch = &mut |head, shares: &[Q12]| observer.attend(index, head, shares);
            self.cache.attend(
                first,
                query,
                &mut self.scores[..=position],
                &mut self.attended,
                watch,
            );
            observer.see("attn", &self.attended);
            layer.projection.apply(with, &self.attended, &mut self.update)?;
            add(&mut self.x, &self.update);
            observer.see("proj", &self.update);

            layer.feed_norm.apply(&self.x, &mut self.normed);
            observer.see("ln2", &self.normed);
            layer.expand.apply(with, &self.normed, &mut self.expanded)?;
            self.expanded.iter_mut().for_each(|x| *x = weights.exp.gelu(*x));
            observer.see("ff1", &self.expanded);
            layer.contract.apply(with, &self.expanded, &mut self.update)?;
            add(&mut self.x, &self.update);
            observer.see("ff2", &self.update);
            observer.see("hidden", &self.x);
        }
        Ok(())
    }

    /// Makes the head's input from the last [`Self::advance`].
    pub(crate) fn finish(&mut self, weights: &Weights, observer: &mut impl Observer) {
        weights.final_norm.apply(&self.x, &mut self.normed);
        observer.see("final_ln", &self.normed);
    }

    /// Scores every token, after [`Self::finish`].
    pub(crate) fn predict(
        &mut self,
        weights: &Weights,
        observer: &mut impl Observer,
    ) -> Result<()> {
        weights.head.score_all(&mut self.multiplier, &self.normed, &mut self.logits)?;
        observer.see("logits", &self.logits);
        Ok(())
    }
}

fn longest_row(config: &Config) -> usize {
    config.width.max(config.hidden).next_multiple_of(LANES)
}

fn add(stream: &mut [Q12], update: &[Q12]) {
    stream.iter_mut().zip(update).for_each(|(x, &change)| *x = *x + change);
}
