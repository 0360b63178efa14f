//! Dossier's own model file, `.DMF`, which holds a GPT-2 or a Llama.
//!
//! [`container`] has the frame and [`manifest`] the keys. The sections are the tokenizer's, and:
//!
//! | Section | Holds |
//! |---|---|
//! | `tokens`, `positions`, `head` | matrices, as [tiles](crate::kernel::tiles) |
//! | `N.query`, `N.key_and_value`, `N.projection`, `N.expand`, `N.contract` | layer N's matrices |
//! | `N.attention_norm`, `N.feed_norm`, `final_norm` | gains, as `i32` with 16 bits of fraction |
//! | `NAME.bias` | for GPT-2, the biases of a layer's matrix or of a norm, with 12 bits of fraction |
//! | `rotation` | for Llama, each pair of channels' turn per position, with 32 bits of fraction |
//!
//! Activations are [`Q12`](crate::Q12). Each vector is shifted into 16 bits by itself before a
//! multiply, because pretrained models have a few values thousands of times the usual size.

mod attention;
pub(crate) mod container;
mod forward;
pub(crate) mod functions;
pub(crate) mod manifest;
pub(crate) mod matrix;
mod state;
mod weights;

use alloc::{boxed::Box, vec::Vec};

use dossier_storage::{Cause, File, Result};

use crate::{
    Config, Family, Footprint, Limits, Manifest, Model, Observer, Token, Tokenizer,
    basic::functions::ExpTable,
    budget::Budget,
    model::{self, reusable},
};
use attention::Slots;
use container::Container;
use matrix::Matrix;
use state::{Plan, State};
use weights::Weights;

/// A larger mapped file would take longer to check than to give its first tokens.
const QUICKLY_CHECKED: u64 = 4 << 20;
const USUAL_CONTEXT: usize = 1024;
/// Each is a batch and the bytes streamed at once. The first whose buffers are cheap is taken.
const BUFFERS: [(usize, usize); 3] = [(64, 256 * 1024), (8, 16 * 1024), (1, 8 * 1024)];

pub(crate) struct Network {
    pub(crate) manifest: Manifest,
    weights: Weights,
    pub(crate) state: State,
    slots: Slots,
    /// The tokens that the cache has seen.
    pub(crate) cached: Vec<Token>,
    /// For the sampler.
    pub(crate) exp: ExpTable,
}

pub(crate) fn open(file: File, limits: Limits) -> Result<Model> {
    let head = Container::open(file)?;
    let manifest = Manifest::of(&head)?;
    let context = limits.context.unwrap_or(USUAL_CONTEXT).clamp(1, manifest.config.context);
    let slots = Slots::new(context, limits.sparse_after.or(manifest.sparse_after));
    let mut tokenizer = Tokenizer::open(&head, &manifest)?;
    let mut weights = Weights::read(&head, &manifest)?;

    let tiles = |matrix: &mut Matrix| matrix.tile_bytes();
    let tile = weights.multiplied().map(tiles).max().max(weights.looked_up().map(tiles).max());
    let plan = |(batch, streamed): (usize, usize)| Plan {
        manifest: &manifest,
        slots,
        // A small model gains nothing from large buffers.
        batch: batch.min(context.div_ceil(16)),
        streamed: streamed.min(head.file.size() as usize / 64).max(tile.unwrap_or(0)),
    };
    let whole = limits.bytes.unwrap_or(usize::MAX);
    let fixed = fixed_bytes(&manifest, context) + tokenizer.stored_bytes();
    let (mut budget, least) = (Budget(whole), plan(BUFFERS[2]));
    budget.require(least.bytes().saturating_add(fixed), head.file.path())?;
    let cheap = least.bytes().saturating_add((whole - fixed - least.bytes()) / 16);
    let plan = BUFFERS.map(plan).into_iter().find(|plan| plan.bytes() <= cheap).unwrap_or(least);
    budget.take(fixed + plan.bytes());
    tokenizer.hold()?;
    let state = plan.make(&head.file)?;

    let (mut resident, mut streamed) = (0, 0);
    for matrix in weights.multiplied() {
        *if hold(matrix, &mut budget)? { &mut resident } else { &mut streamed } += 1;
    }
    // Copying a table to save one read a token would never pay.
    for matrix in weights.looked_up().filter(|_| head.file.map().is_some()) {
        hold(matrix, &mut budget)?;
    }
    let (config, cached) = (Config { context, ..manifest.config }, Vec::with_capacity(context));
    let network = Network { manifest, weights, state, slots, cached, exp: ExpTable::standard() };
    let footprint = Footprint { bytes: whole - budget.0, resident, streamed };
    let network = model::Network::Dmf(Box::new(network));
    Ok(Model { config, tokenizer, network, warnings: Vec::new(), footprint })
}

/// Gains, biases, the tokens of a context, a sampler, and the structures and text that hold it all.
fn fixed_bytes(manifest: &Manifest, context: usize) -> usize {
    let Config { width, layers, .. } = manifest.config;
    let biases = if manifest.family == Family::Gpt2 { 7 * width + manifest.expanded() } else { 0 };
    (layers + 1) * (4 * (2 * width + biases) + 2048) + 8 * (context + manifest.outputs) + 4096
}

/// Says whether both the budget and the machine had room.
fn hold(matrix: &mut Matrix, budget: &mut Budget) -> Result<bool> {
    match (matrix.section.len() <= budget.0)
        .then(|| matrix.section.hold(matrix.section.file.size() <= QUICKLY_CHECKED))
    {
        Some(Ok(())) => Ok(budget.take(matrix.section.len())),
        Some(Err(error)) if !matches!(error.cause(), Cause::OutOfMemory(_)) => Err(error),
        _ => Ok(false),
    }
}

impl Network {
    /// Sets the logits, starting where `tokens` first differs from the cache.
    pub(crate) fn run(&mut self, tokens: &[Token], observer: &mut impl Observer) -> Result<()> {
        let done =
            self.read(tokens, observer).and_then(|()| self.state.predict(&self.weights, observer));
        self.state.multiplier.kernel.rest();
        // A batch that failed may have overwritten what the ring held.
        done.inspect_err(|_| self.cached.clear())
    }

    fn read(&mut self, tokens: &[Token], observer: &mut impl Observer) -> Result<()> {
        let tokens = if tokens.is_empty() { &[self.manifest.end] } else { tokens };
        let kept = reusable(&self.cached, tokens);
        let can_return = self.slots.can_return(self.cached.len(), kept);
        self.cached.truncate(if can_return { kept } else { attention::BLOCK });
        while let first = self.cached.len()
            && first < tokens.len()
        {
            let count = self.slots.batch_from(first).min(self.state.batch);
            let batch = &tokens[first..tokens.len().min(first + count)];
            self.state.advance(&self.manifest, &self.weights, batch, first, observer)?;
            self.cached.extend(batch);
        }
        Ok(())
    }
}
