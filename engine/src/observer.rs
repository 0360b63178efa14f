use crate::Q12;

/// Sees inside a forward pass. A pass without one is compiled apart, and pays nothing.
pub trait Observer {
    /// A stage has ended with these values for the newest token. The stages are `embedding`; for
    /// each layer `ln1`, `q`, `k`, `v`, `attn`, `proj`, `ln2`, `ff1`, `ff2` and `hidden`; and then
    /// `final_ln` and `logits`. Those are the names in GPT2-BASIC's vector files.
    fn see(&mut self, _stage: &'static str, _values: &[Q12]) {}

    /// The share of one head's attention that each kept position has, the oldest first.
    fn attend(&mut self, _layer: usize, _head: usize, _shares: &[Q12]) {}

    /// Whether it needs every logit and every share. Without them a step can take its short cuts.
    fn wants_detail(&self) -> bool {
        true
    }
}

impl Observer for () {
    fn wants_detail(&self) -> bool {
        false
    }
}

impl Observer for &mut dyn Observer {
    fn see(&mut self, stage: &'static str, values: &[Q12]) {
        (**self).see(stage, values);
    }

    fn attend(&mut self, layer: usize, head: usize, shares: &[Q12]) {
        (**self).attend(layer, head, shares);
    }

    fn wants_detail(&self) -> bool {
        (**self).wants_detail()
    }
}
