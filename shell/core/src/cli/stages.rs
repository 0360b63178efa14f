//! Time by stage of the forward pass. DOS's clock is slow, but its ticks fall fairly over many tokens.

use alloc::vec::Vec;

use dossier_engine::{Observer, Q12};

use crate::Console;

#[derive(Default)]
pub(super) struct StageTimes {
    /// Each stage, how often it ran, and its microseconds.
    pub(super) stages: Vec<(&'static str, usize, u64)>,
}

pub(super) struct Stopwatch<'a> {
    times: &'a mut StageTimes,
    console: &'a mut dyn Console,
    last: u64,
}

impl StageTimes {
    /// An observer for one step.
    pub(super) fn watch<'a>(&'a mut self, console: &'a mut dyn Console) -> Stopwatch<'a> {
        Stopwatch { last: console.microseconds(), times: self, console }
    }
}

impl Observer for Stopwatch<'_> {
    fn see(&mut self, stage: &'static str, _: &[Q12]) {
        let name = match stage {
            "ln1" | "ln2" | "final_ln" => "norms",
            "q" => "qkv",
            "k" | "v" | "hidden" => return,
            "attn" => "attention",
            "proj" => "projection",
            "ff1" | "ff2" => "feed_forward",
            "logits" => "head",
            other => other,
        };
        let (now, stages) = (self.console.microseconds(), &mut self.times.stages);
        let (_, calls, time) = match stages.iter().position(|(known, ..)| *known == name) {
            Some(at) => &mut stages[at],
            None => stages.push_mut((name, 0, 0)),
        };
        (*calls, *time, self.last) = (*calls + 1, *time + (now - self.last), now);
    }

    fn wants_detail(&self) -> bool {
        false
    }
}
