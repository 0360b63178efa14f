//! What a model does at each step, as the engine's observer shows it. `:trace`, the inspector and
//! `visual` all draw this.

use alloc::{format, string::String, vec::Vec};

use dossier_engine::{Model, Observer, Q12, Sampling, Token, likeliest};
use dossier_storage::{Result, visible};
use dossier_talk::Talk;

use crate::{Key, wording::say};

pub(crate) const USUAL_STEPS: usize = 12;
const CANDIDATES: usize = 5;
/// Of a longer context, only the latest positions are kept.
const KEPT_POSITIONS: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Step {
    pub(crate) number: usize,
    /// How many tokens the model saw, and the last of them.
    pub(crate) length: usize,
    pub(crate) seen: Vec<String>,
    /// Each stage in order, and the root mean square of its values.
    pub(crate) stages: Vec<(&'static str, Q12)>,
    /// `(layers, heads, seen)`, where 255 is all of a head's attention.
    pub(crate) attention: Vec<u8>,
    pub(crate) layers: usize,
    pub(crate) heads: usize,
    /// The likeliest tokens, and their probabilities.
    pub(crate) candidates: Vec<(String, Q12)>,
    pub(crate) chosen: String,
}

#[derive(Default)]
struct Recorder {
    step: Step,
    best: Vec<(Token, Q12)>,
}

impl Observer for Recorder {
    fn see(&mut self, stage: &'static str, values: &[Q12]) {
        match stage {
            // A prompt takes several passes, of which the last is the one that predicts.
            "embedding" => self.step = Step::default(),
            "logits" => return self.best = likeliest(values, CANDIDATES),
            _ => {}
        }
        let mean = values.iter().map(|x| i64::from(x.0).pow(2) as u64 / values.len() as u64);
        self.step.stages.push((stage, Q12(mean.sum::<u64>().isqrt() as i32)));
    }

    fn attend(&mut self, layer: usize, head: usize, shares: &[Q12]) {
        (self.step.layers, self.step.heads) = (layer + 1, head + 1);
        let kept = &shares[shares.len().saturating_sub(KEPT_POSITIONS)..];
        self.step.attention.extend(kept.iter().map(|share| (share.0 / 16).clamp(0, 255) as u8));
    }
}

impl Recorder {
    fn finish(
        self,
        number: usize,
        seen: &[String],
        chosen: String,
        name: &dyn Fn(Token) -> String,
    ) -> Step {
        let kept = self.step.attention.len() / (self.step.layers * self.step.heads).max(1);
        let candidates = self.best.iter().map(|&(token, share)| (name(token), share)).collect();
        let (length, seen) = (seen.len(), seen[seen.len().saturating_sub(kept)..].into());
        Step { number, length, seen, candidates, chosen, ..self.step }
    }
}

/// Shows `visit` up to `most` steps, for as long as it says to go on.
pub(crate) fn run(
    model: &mut Model,
    prompt: &str,
    sampling: Sampling,
    most: usize,
    visit: &mut dyn FnMut(Step) -> bool,
) -> Result<()> {
    if Talk::new(model, &mut || false).is_own() {
        return replay(model, prompt, visit);
    }
    let prompt = model.tokenizer().encode(prompt);
    let mut generation = model.generate(&prompt, sampling);
    for number in 1..=most {
        let (mut recorder, window) = (Recorder::default(), generation.window().to_vec());
        let Some(token) = generation.next_observed(&mut recorder).transpose()? else { break };
        let name = |token| label(generation.piece(token));
        let seen: Vec<String> = window.into_iter().map(name).collect();
        if !visit(recorder.finish(number, &seen, name(token), &name)) {
            break;
        }
    }
    Ok(())
}

/// Dossier's own model does not continue text. It is asked as usual, and then each step is run again.
fn replay(model: &mut Model, line: &str, visit: &mut dyn FnMut(Step) -> bool) -> Result<()> {
    let should_stop = &mut || false;
    let mut talk = Talk::new(model, should_stop);
    talk.respond(line)?;
    let script = talk.script;
    for (number, (length, chosen)) in (1..).zip(script.choices) {
        let mut recorder = Recorder::default();
        model.logits_observed(&script.tokens[..length], &mut recorder)?;
        let name = |token| label(model.tokenizer().piece(token));
        if !visit(recorder.finish(number, &script.names[..length], name(chosen), &name)) {
            break;
        }
    }
    Ok(())
}

fn label(piece: &[u8]) -> String {
    visible(&String::from_utf8_lossy(piece).replace('\n', "\\n"))
}

pub(crate) fn percent(share: Q12) -> String {
    let tenths = (share.0 * 1000 + 2048) / 4096;
    format!("{:3}.{}%", tenths / 10, tenths % 10)
}

impl Step {
    /// One head's share for each of `seen`.
    pub(crate) fn shares(&self, layer: usize, head: usize) -> &[u8] {
        self.attention
            .chunks(self.seen.len().max(1))
            .nth(layer * self.heads + head)
            .unwrap_or_default()
    }

    /// The token that a head attends to most.
    pub(crate) fn strongest(&self, layer: usize, head: usize) -> &str {
        let both = self.shares(layer, head).iter().zip(&self.seen);
        both.max_by_key(|&(share, _)| share).map_or("", |(_, name)| name)
    }

    pub(crate) fn describe(&self) -> String {
        let last = self.seen.last().map_or("", String::as_str);
        let mut text = say("trace-step", &[&self.number, &self.length, &last, &self.chosen]);
        if self.number == 1 {
            text.insert_str(0, &(say("trace-tokens", &[&self.seen.join("|")]) + "\n\n"));
        }
        // Every layer has the same stages, so only the last is shown whole.
        let inside = self.stages.iter().rposition(|(stage, _)| *stage == "ln1").unwrap_or(0);
        let shown = self.stages.iter().enumerate().filter(|&(at, _)| at == 0 || at >= inside);
        let size = |(_, &(stage, Q12(size))): (_, &(&str, Q12))| {
            format!("{stage}\u{a0}{}.{:02}", size / 4096, size % 4096 * 100 / 4096)
        };
        text += &say("trace-stages", &[&shown.map(size).collect::<Vec<_>>().join(", ")]);
        for (piece, share) in &self.candidates {
            text += &format!(
                "\n  {} {:20} \"{piece}\"",
                percent(*share).replace(' ', "\u{a0}"),
                "#".repeat(share.0 as usize * 20 / 4096)
            );
        }
        text
    }
}

/// The steps of one text, and the place that is being looked at.
pub(crate) struct Course {
    /// There is at least one.
    pub(crate) steps: Vec<Step>,
    pub(crate) at: usize,
    pub(crate) layer: usize,
    /// The first head in view.
    pub(crate) head: usize,
}

impl Course {
    pub(crate) fn new(steps: Vec<Step>) -> Option<Self> {
        (!steps.is_empty()).then_some(Self { steps, at: 0, layer: 0, head: 0 })
    }

    pub(crate) fn step(&self) -> &Step {
        &self.steps[self.at]
    }

    pub(crate) fn press(&mut self, key: Key) {
        let (steps, layers, heads) = (self.steps.len(), self.step().layers, self.step().heads);
        let (place, count, by) = match key {
            Key::Left => (&mut self.at, steps, -1),
            Key::Right => (&mut self.at, steps, 1),
            Key::Home => (&mut self.at, steps, isize::MIN),
            Key::End => (&mut self.at, steps, isize::MAX / 2),
            Key::Up => (&mut self.layer, layers, -1),
            Key::Down => (&mut self.layer, layers, 1),
            Key::PageUp => (&mut self.head, heads, -4),
            Key::PageDown => (&mut self.head, heads, 4),
            _ => return,
        };
        *place = place.saturating_add_signed(by).min(count.saturating_sub(1));
    }
}
