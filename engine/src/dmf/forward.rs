//! The forward pass of both families, for a batch of tokens.

use dossier_storage::Result;

use super::{
    attention::Query,
    functions::{Norm, gelu, narrow, rotate, sine, swiglu},
    state::State,
    weights::Weights,
};
use crate::{Config, Family, Kernel, Manifest, Observer, Q12, Token, threads::share};

/// With fewer positions and heads than this, waking a thread costs more than it saves.
const WORTH_SHARING: usize = 128;

impl State {
    /// Runs `tokens` through the layers. Every position before `first` must be in the cache.
    pub(super) fn advance(
        &mut self,
        manifest: &Manifest,
        weights: &Weights,
        tokens: &[Token],
        first: usize,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let Config { width, hidden, .. } = manifest.config;
        let (count, pair, kernel) =
            (tokens.len(), manifest.key_and_value(), self.multiplier.kernel);
        let (all, last) = (..count * width, (count - 1) * width..count * width);
        self.embed(manifest, weights, tokens, first)?;
        observer.see("embedding", &self.x[last.clone()]);

        for (index, layer) in weights.layers.iter().enumerate() {
            normalise(kernel, &layer.attention_norm, &self.x[all], &mut self.normed);
            observer.see("ln1", &self.normed[last.clone()]);
            layer.query.apply(&mut self.multiplier, &self.normed[all], &mut self.update)?;
            layer.key_and_value.apply(&mut self.multiplier, &self.normed[all], &mut self.wide)?;
            self.remember(index, first, count);
            observer.see("q", &self.update[last.clone()]);
            observer.see("k", &self.wide[(count - 1) * pair..][..pair / 2]);
            observer.see("v", &self.wide[count * pair - pair / 2..count * pair]);

            self.attend(manifest, index, first, count, observer);
            observer.see("attn", &self.normed[last.clone()]);
            layer.projection.apply(&mut self.multiplier, &self.normed[all], &mut self.update)?;
            add(kernel, &mut self.x[all], &self.update);
            observer.see("proj", &self.update[last.clone()]);

            normalise(kernel, &layer.feed_norm, &self.x[all], &mut self.normed);
            observer.see("ln2", &self.normed[last.clone()]);
            layer.expand.apply(&mut self.multiplier, &self.normed[all], &mut self.wide)?;
            self.activate(manifest, count);
            let activated = &self.activated[..count * hidden];
            observer.see("ff1", &activated[(count - 1) * hidden..]);
            layer.contract.apply(&mut self.multiplier, activated, &mut self.update)?;
            add(kernel, &mut self.x[all], &self.update);
            observer.see("ff2", &self.update[last.clone()]);
            observer.see("hidden", &self.x[last.clone()]);
        }
        self.x.copy_within(last, 0);
        Ok(())
    }

    /// Scores every token as the one to follow the last [`Self::advance`].
    pub(super) fn predict(
        &mut self,
        weights: &Weights,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let (width, with) = (weights.head.inputs, &mut self.multiplier);
        normalise(with.kernel, &weights.final_norm, &self.x[..width], &mut self.normed);
        observer.see("final_ln", &self.normed[..width]);
        weights.head.apply(with, &self.normed[..width], &mut self.logits)?;
        observer.see("logits", &self.logits);
        Ok(())
    }

    fn embed(
        &mut self,
        manifest: &Manifest,
        weights: &Weights,
        tokens: &[Token],
        first: usize,
    ) -> Result<()> {
        let table = weights.tokens.as_ref().unwrap_or(&weights.head);
        self.turns.clear();
        for ((position, &token), x) in (first..).zip(tokens).zip(self.x.chunks_mut(table.inputs)) {
            let known = if (token as usize) < table.rows { token } else { manifest.end };
            x.fill(Q12::ZERO);
            table.add_row(&mut self.multiplier, known as usize, x)?;
            if let Some(positions) = &weights.positions {
                positions.add_row(&mut self.multiplier, position, x)?;
            }
            let angles =
                weights.rotation.iter().map(|&step| (step as u32).wrapping_mul(position as u32));
            self.turns.extend(angles.map(|angle| [sine(angle.wrapping_add(1 << 30)), sine(angle)]));
        }
        Ok(())
    }

    /// Turns the queries and keys to their positions, narrows them, and stores keys and values.
    fn remember(&mut self, layer: usize, first: usize, count: usize) {
        let cache = &mut self.caches[layer];
        let (channels, pairs) = (cache.channels, self.turns.len() / count);
        let (width, keys) = (self.x.len() / self.batch, cache.key_heads * channels);
        self.multiplier.kernel.vectorised(
            #[inline(always)]
            || {
                for token in 0..count {
                    let query = &mut self.update[token * width..][..width];
                    let both = &mut self.wide[token * 2 * keys..][..2 * keys];
                    for head in query.chunks_mut(channels).chain(both[..keys].chunks_mut(channels))
                    {
                        rotate(head, &self.turns[token * pairs..][..pairs]);
                    }
                    cache.store(first + token, both);
                    for (at, head) in (token * width / channels..).zip(query.chunks(channels)) {
                        self.query_shifts[at] =
                            narrow(head, &mut self.queries[at * channels..][..channels]);
                    }
                }
            },
        );
    }

    /// Leaves every head's output in `normed`.
    fn attend(
        &mut self,
        manifest: &Manifest,
        layer: usize,
        first: usize,
        count: usize,
        observer: &mut impl Observer,
    ) {
        let (cache, heads, channels) =
            (&self.caches[layer], manifest.config.heads, manifest.channels());
        let seen = cache.slots.count_from(first + count - 1);
        let scale = ((1 << 30) / ((channels as u64) << 28).isqrt()) as i32;
        let (kernel, unit, group) =
            (self.multiplier.kernel, channels + seen, heads / cache.key_heads);
        let (queries, shifts) = (&self.queries, &self.query_shifts);
        let threads = self.multiplier.threads.filter(|_| count * heads * seen >= WORTH_SHARING);
        self.attended.resize(heads * count * unit, Q12::ZERO);
        // By head and then token, so that each thread gets early and late positions alike.
        share(threads, &mut self.attended, unit, &|start, units| {
            kernel.vectorised(
                #[inline(always)]
                || {
                    for (index, unit) in (start..).zip(units.chunks_mut(unit)) {
                        let (head, token) = (index / count, index % count);
                        let at = token * heads + head;
                        let (values, shift) = (&queries[at * channels..][..channels], shifts[at]);
                        let (key_head, position) = (head / group, first + token);
                        let (out, shares) = unit.split_at_mut(channels);
                        cache.attend(
                            Query { values, shift, scale, key_head, position },
                            out,
                            shares,
                        );
                    }
                },
            );
        });
        for (index, unit) in self.attended.chunks_mut(unit).enumerate() {
            let ((out, shares), head, token) =
                (unit.split_at_mut(channels), index / count, index % count);
            self.normed[(token * heads + head) * channels..][..channels].copy_from_slice(out);
            if token + 1 == count && observer.wants_detail() {
                shares.iter_mut().for_each(|share| share.0 = (share.0 + 4) >> 3);
                observer.attend(layer, head, shares);
            }
        }
    }

    fn activate(&mut self, manifest: &Manifest, count: usize) {
        let (hidden, family, wide) = (manifest.config.hidden, manifest.family, &self.wide);
        let (kernel, expanded) = (self.multiplier.kernel, manifest.expanded());
        share(
            self.multiplier.threads,
            &mut self.activated[..count * hidden],
            hidden,
            &|first, outs| {
                kernel.vectorised(
                    #[inline(always)]
                    || {
                        for (out, x) in
                            outs.chunks_mut(hidden).zip(wide[first * expanded..].chunks(expanded))
                        {
                            let (gates, ups) = x.split_at(hidden);
                            let both = out.iter_mut().zip(gates);
                            match family {
                                Family::Gpt2 => both.for_each(|(out, &x)| *out = gelu(x)),
                                Family::Llama => both
                                    .zip(ups)
                                    .for_each(|((out, &gate), &x)| *out = swiglu(gate, x)),
                            }
                        }
                    },
                );
            },
        );
    }
}

fn normalise(kernel: Kernel, norm: &Norm, inputs: &[Q12], outputs: &mut [Q12]) {
    kernel.vectorised(
        #[inline(always)]
        || {
            for (input, output) in
                inputs.chunks(norm.gain.len()).zip(outputs.chunks_mut(norm.gain.len()))
            {
                norm.apply(input, output);
            }
        },
    );
}

fn add(kernel: Kernel, stream: &mut [Q12], update: &[Q12]) {
    kernel.vectorised(
        #[inline(always)]
        || stream.iter_mut().zip(update).for_each(|(x, &change)| *x = *x + change),
    );
}
