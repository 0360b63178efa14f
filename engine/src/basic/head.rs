//! The output head, which scores every token, or bounds them all and scores a few.

use alloc::{rc::Rc, vec::Vec};

use dossier_storage::Result;

use crate::{
    Kernel, Q12, Token,
    basic::linear::{Linear, Multiplier},
    basic::{outline::Outline, sketch::Sketch},
    budget::Budget,
    kernel::truncating::fits_16_bits,
};

/// From a file, one score reads a byte here and there across the whole head.
const MOST_STREAMED_SCORES: usize = 12;

pub(crate) struct Head {
    /// One row for each shortlisted token, or for every token.
    pub(crate) linear: Linear,
    /// In ascending order.
    pub(crate) shortlist: Option<Rc<Vec<Token>>>,
    pub(crate) sketch: Option<Sketch>,
    /// Takes the place of a sketch where the weights themselves are resident.
    pub(crate) outline: Option<Outline>,
}

impl Head {
    /// The memory that a resident sketch would add.
    pub(crate) fn sketch_bytes(&self) -> usize {
        let scales = if self.sketch.is_some() { 0 } else { size_of_val(&*self.linear.bias) };
        Sketch::bytes(&self.linear) + scales
    }

    /// Loads the weights if there is room. A 4-bit head needs only its sketch.
    pub(crate) fn hold(&mut self, budget: &mut Budget) -> Result<()> {
        if !self.sketch.as_ref().is_some_and(Sketch::is_exact) {
            self.linear.hold(budget)?;
        }
        Ok(())
    }

    /// Loads or makes the sketch, and says whether it could.
    pub(crate) fn hold_sketch(&mut self, scratch: &mut [Q12]) -> Result<bool> {
        if let Some(sketch) = &mut self.sketch {
            return sketch.hold(&self.linear);
        }
        self.sketch = Sketch::of(&self.linear, scratch)?;
        Ok(self.sketch.is_some())
    }

    /// Does now what `kernel` would otherwise leave to the first token.
    pub(crate) fn prepare(&mut self, kernel: Kernel) {
        if let Some(outline) = self.outline.as_mut().filter(|_| !kernel.is_vector()) {
            outline.prepare(&self.linear);
        }
    }

    pub(crate) fn is_resident(&self) -> bool {
        self.linear.is_resident() || self.exact_sketch().is_some()
    }

    /// The sketch, if it can stand in for the weights without a read.
    fn exact_sketch(&self) -> Option<&Sketch> {
        self.sketch.as_ref().filter(|sketch| sketch.is_exact_and_held())
    }

    /// How many single scores cost less than [`Self::score_all`].
    pub(crate) fn most_single_scores(&self) -> usize {
        match () {
            () if self.outline.is_some() => self.linear.bias.len() * 3 / 4,
            () if self.is_resident() => self.linear.bias.len() / 4,
            () => MOST_STREAMED_SCORES,
        }
    }

    pub(crate) fn score_all(
        &self,
        with: &mut Multiplier,
        input: &[Q12],
        logits: &mut [Q12],
    ) -> Result<()> {
        let scores = &mut logits[..self.linear.bias.len()];
        if self.exact_sketch().is_some() {
            self.linear.count(scores.len(), &mut with.work);
            for (row, score) in scores.iter_mut().enumerate() {
                *score = self.score_row(input, row)?;
            }
        } else {
            self.linear.apply(with, input, scores)?;
        }
        self.spread(logits);
        Ok(())
    }

    /// Sets each logit to no less than its score, if that is the quicker way. Says whether it did.
    pub(crate) fn bound_all(
        &mut self,
        with: &mut Multiplier,
        input: &[Q12],
        logits: &mut [Q12],
    ) -> Result<bool> {
        let is_quicker = !(self.linear.is_resident() && with.kernel.is_vector());
        let (rows, is_possible) = (self.linear.bias.len(), is_quicker && fits_16_bits(input));
        let has_bounds = match (&mut self.outline, &mut self.sketch) {
            (Some(outline), _) if is_possible => {
                outline.bound(&self.linear, input, &mut logits[..rows], &mut with.work)
            }
            (_, Some(sketch)) if is_possible => {
                sketch.bound(input, &self.linear.bias, &mut logits[..rows])?;
                with.work.add(rows + 17 * input.len(), rows * (input.len() / 2 + 8));
                true
            }
            _ => false,
        };
        if has_bounds {
            with.stage(input);
            self.spread(logits);
        }
        Ok(has_bounds)
    }

    /// One token's exact score, after [`Self::bound_all`].
    pub(crate) fn score(&self, with: &mut Multiplier, input: &[Q12], token: Token) -> Result<Q12> {
        let row = self.shortlist.as_ref().map_or(Ok(token as usize), |l| l.binary_search(&token));
        let Ok(row) = row else { return Ok(Q12::MIN) };
        self.linear.count(1, &mut with.work);
        let Some(weights) = self.linear.narrow_row(row) else { return self.score_row(input, row) };
        let mut sum = [Q12::ZERO];
        with.kernel.multiply(weights, &with.staged[..weights.len()], &mut sum);
        Ok(sum[0] + self.linear.bias[row])
    }

    fn score_row(&self, input: &[Q12], row: usize) -> Result<Q12> {
        match self.exact_sketch() {
            Some(sketch) => {
                Ok(Q12::saturate(self.linear.bias[row].wide() + sketch.row_sum(input, row)))
            }
            None => self.linear.apply_one(input, row),
        }
    }

    /// Moves each row's score to its token.
    fn spread(&self, logits: &mut [Q12]) {
        let Some(shortlist) = &self.shortlist else { return };
        logits[shortlist.len()..].fill(Q12::MIN);
        // Spreading from the end never overwrites a score that has yet to move.
        for (row, &token) in shortlist.iter().enumerate().rev() {
            logits[token as usize] = core::mem::replace(&mut logits[row], Q12::MIN);
        }
    }
}
