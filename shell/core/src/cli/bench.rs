//! `bench`. DOS's clock ticks 18 times a second, so quick jobs are repeated until they add up.

use alloc::{format, string::String, vec::Vec};
use core::fmt::Display;

use dossier_engine::{Config, Model, Sampling, Token, synthetic};
use dossier_storage::{Folder, crc32};
use dossier_talk::Talk;

use super::{
    Call,
    meter::{Meter, Traffic},
    models::describe,
    stages::StageTimes,
};
use crate::{
    Console, Style,
    assistant::{Assistant, record_count},
    catalog::Place,
    failure::Result,
    loader::describe_footprint,
    output::{Format, json_object, quote},
    wording::{PHRASES, say},
};

const STOCK_SHAPE: Config =
    Config { vocabulary: 4096, context: 192, width: 48, heads: 4, layers: 2, hidden: 192 };
const SHORTEST_TIMING: u64 = 500_000;
/// A pretrained model makes this many tokens, and reads twice as many, as in llama.cpp's benchmark.
const USUAL_TOKENS: usize = 64;

struct Bench<'a, 'b> {
    call: &'a mut Call<'b>,
    /// Each figure's name and its JSON.
    figures: Vec<(&'static str, String)>,
    meter: Meter,
}

pub(super) fn bench(call: &mut Call, _: &[String]) -> Result {
    let mut bench = Bench { call, figures: Vec::new(), meter: Meter::default() };
    let pack_model = bench.questions()?.map(Place::in_folder);
    let place = bench.call.chosen_model()?.or(pack_model);
    if place.is_none() {
        let mut default = bench.open(&Place::of_default(bench.call.machine))?;
        bench.replies(&mut default.0, default.1)?;
    }
    let name = place.as_ref().map_or_else(|| say("bench-synthetic", &[]), Place::path);
    let place = place.unwrap_or_else(|| Place::Folder(synthetic::folder(STOCK_SHAPE, 1)));
    let (mut model, loading) = bench.open(&place)?;
    bench.line("bench-model", "model shape", &[&name, &describe(model.config())])?;
    if Talk::new(&mut model, &mut || false).is_own() {
        bench.replies(&mut model, loading)?;
    } else {
        bench.generation(&mut model, loading)?;
    }

    let (found, kernel) = (bench.call.console.resources(), bench.call.loader().kernel().name());
    let peak = found.peak.div_ceil(1024);
    bench.keep("cpu kernel mode peak_kb", &[&found.cpu, &kernel, &found.mode, &peak]);
    match bench.call.arguments.format {
        Format::Json => Ok(bench.call.console.write(&json_object(&bench.figures), Style::Plain)?),
        _ => call.print(&call.loader().describe_machine(call.console)),
    }
}

impl Bench<'_, '_> {
    /// `names` has a word for each of `values`.
    fn keep(&mut self, names: &'static str, values: &[&dyn Display]) {
        for (name, value) in names.split(' ').zip(values) {
            let text = format!("{value}");
            let is_text = ["model", "shape", "checksum", "cpu", "kernel", "mode"].contains(&name);
            self.figures.push((name, if is_text { quote(&text) } else { text }));
        }
    }

    fn print(&mut self, text: &str) -> Result {
        if self.call.arguments.format == Format::Json { Ok(()) } else { self.call.print(text) }
    }

    fn line(&mut self, key: &str, names: &'static str, values: &[&dyn Display]) -> Result {
        self.keep(names, values);
        self.print(&say(key, values))
    }

    /// Also gives the time that it took.
    fn open(&mut self, place: &Place) -> Result<(Model, u64)> {
        let start = self.call.console.microseconds();
        let metered = place.through(&|folder| self.meter.watch(folder.clone(), folder.path()));
        Ok((self.call.open_model(&metered)?, self.call.console.microseconds() - start))
    }

    /// Also gives the active pack's model.
    fn questions(&mut self) -> Result<Option<Folder>> {
        let (call, meter) = (&mut *self.call, self.meter.clone());
        let metered = |inner: Folder| meter.watch(inner, "");
        let start = call.console.microseconds();
        let mut machine = call.machine.clone();
        (machine.built_in, machine.home) = (metered(machine.built_in), metered(machine.home));
        let (mut library, _) = call.open_library(metered(call.root()), &machine)?;
        let opening = call.console.microseconds() - start;
        let records: usize = library.packs().iter().map(record_count).sum();

        let own = library.packs()[library.active].model.as_ref();
        let model = own.map(|own| call.root().folder(own.path()));
        // A model would get the unanswered questions, and it is timed by itself.
        library.installation.packs.iter_mut().for_each(|pack| pack.model = None);
        let mut assistant = Assistant::new(&machine, library, &call.root(), None);
        assistant.is_private = true;
        let (mut times, mut heaviest) = (Vec::new(), Traffic::default());
        for question in PHRASES.phrases("bench-questions") {
            times.push(mean_time(call.console, &mut |console| {
                meter.take();
                assistant.respond(question, console);
                heaviest = heaviest.max(meter.take());
                Ok(())
            })?);
        }
        let [mean, most] = mean_and_most(&times);
        self.line("bench-open", "records open_ms", &[&records, &thousandths(opening)])?;
        self.line("bench-questions", "question_ms slowest_question_ms", &[&mean, &most])?;
        self.line(
            "bench-reads",
            "question_kb question_reads",
            &[&heaviest.bytes.div_ceil(1024), &heaviest.reads],
        )?;
        Ok(model)
    }

    /// Times one of Dossier's own models. The lines differ from their first word, so none reuses the cache.
    fn replies(&mut self, model: &mut Model, loading: u64) -> Result {
        let (mut times, mut steps, mut tokens) = (Vec::new(), 0, 0);
        for line in PHRASES.phrases("bench-lines") {
            let mut counts = (0, 0);
            times.push(mean_time(self.call.console, &mut |_| {
                model.logits(&[])?;
                self.meter.take();
                let should_stop = &mut || false;
                let mut talk = Talk::new(model, should_stop);
                talk.respond(line)?;
                counts = (talk.script.choices.len() as u64, talk.script.tokens.len() as u64);
                Ok(())
            })?);
            (steps, tokens) = (steps + counts.0, counts.1);
        }
        let speed = thousandths(steps * 1_000_000_000 / times.iter().sum::<u64>().max(1));
        let ([mean, most], read) = (mean_and_most(&times), self.meter.take().bytes / tokens.max(1));
        let names = "reply_ms slowest_reply_ms reply_tokens_per_s reply_load_ms reply_kb reply_bytes_per_token";
        let memory = model.footprint().bytes.div_ceil(1024);
        self.line(
            "bench-replies",
            names,
            &[&mean, &most, &speed, &thousandths(loading), &memory, &read],
        )
    }

    fn generation(&mut self, model: &mut Model, loading: u64) -> Result {
        let count = self.call.arguments.max_tokens.unwrap_or(USUAL_TOKENS).max(1);
        let runs = prompts(model, count);
        let start = self.call.console.microseconds();
        model.generate(&runs[0].1, Sampling::GREEDY).next().transpose()?;
        let first = loading + (self.call.console.microseconds() - start);
        self.line(
            "bench-load",
            "load_ms first_token_ms",
            &[&thousandths(loading), &thousandths(first)],
        )?;
        self.keep("model_kb", &[&model.footprint().bytes.div_ceil(1024)]);
        self.print(&describe_footprint(model.footprint()))?;

        // The timing must not find the first prompt in the cache.
        model.logits(&[])?;
        let (mut tokens, mut checksum, mut before) = (0u64, 0, model.work());
        let time = mean_time(self.call.console, &mut |_| {
            (tokens, checksum, before, _) = (0, 0, model.work(), self.meter.take());
            for (count, prompt) in &runs {
                for token in model.generate(prompt, Sampling::GREEDY).take(*count) {
                    (tokens, checksum) = (tokens + 1, crc32(checksum, &token?.to_le_bytes()));
                }
            }
            Ok(())
        })?;
        let (traffic, after, each) =
            (self.meter.take(), model.work(), |total: u64| total / tokens.max(1));
        let speed = thousandths(tokens * 1_000_000_000 / time.max(1));
        let names = "tokens_per_s tokens generation_ms checksum";
        self.line(
            "bench-speed",
            names,
            &[&speed, &tokens, &thousandths(time), &format!("{checksum:08X}")],
        )?;
        let [multiplies, bytes] =
            [after.multiplies - before.multiplies, after.weight_bytes - before.weight_bytes]
                .map(each);
        self.line(
            "bench-work",
            "multiplies_per_token weight_bytes_per_token",
            &[&multiplies, &bytes],
        )?;
        let [bytes, seeks, wait] =
            [traffic.bytes, traffic.seeks * 1000, traffic.microseconds()].map(each);
        let names = "disk_bytes_per_token seeks_per_token disk_ms_per_token";
        self.line("bench-streamed", names, &[&bytes, &thousandths(seeks), &thousandths(wait)])?;
        if model.manifest().is_some() {
            self.long_prompt(model, 2 * count)?;
        }
        self.stages(model, &runs)
    }

    fn long_prompt(&mut self, model: &mut Model, length: usize) -> Result {
        let Config { vocabulary, context, .. } = model.config();
        let mut prompt: Vec<Token> =
            (0..length.min(context)).map(|at| (at * 7919 % vocabulary) as Token).collect();
        let time = mean_time(self.call.console, &mut |_| {
            // With another first token, nothing in the cache can be used.
            prompt[0] ^= 1;
            Ok(model.logits(&prompt).map(drop)?)
        })?;
        let speed = thousandths(prompt.len() as u64 * 1_000_000_000 / time.max(1));
        self.line("bench-prompt", "prompt_tokens_per_s prompt_tokens", &[&speed, &prompt.len()])
    }

    fn stages(&mut self, model: &mut Model, runs: &[(usize, Vec<Token>)]) -> Result {
        let (mut times, mut tokens) = (StageTimes::default(), 0);
        for (count, prompt) in runs {
            let mut generation = model.generate(prompt, Sampling::GREEDY);
            for _ in 0..*count {
                let step = generation.next_observed(&mut times.watch(self.call.console));
                tokens += u64::from(step.transpose()?.is_some());
            }
        }
        let each: Vec<_> = times
            .stages
            .iter()
            .map(|&(stage, _, time)| (stage, format!("{}", time / tokens.max(1))))
            .collect();
        self.figures.push(("stage_microseconds", json_object(&each).trim_end().into()));
        let shown: Vec<String> =
            each.iter().map(|(stage, time)| format!("{stage}\u{a0}{time}")).collect();
        self.print(&say("bench-stages", &[&shown.join(", ")]))
    }
}

/// How many tokens to make after each prompt. A pretrained model has one, which does not end early.
fn prompts(model: &Model, count: usize) -> Vec<(usize, Vec<Token>)> {
    if model.manifest().is_some() {
        return [(count, model.tokenizer().encode(&PHRASES.say("bench-opening", &[])))].into();
    }
    let rows = PHRASES.phrases("bench-prompts").filter_map(|row| row.split_once(';'));
    rows.map(|(count, prompt)| (count.parse().unwrap_or(0), model.tokenizer().encode(prompt)))
        .collect()
}

fn mean_time(
    console: &mut dyn Console,
    job: &mut dyn FnMut(&mut dyn Console) -> Result,
) -> Result<u64> {
    let (start, mut runs) = (console.microseconds(), 0);
    loop {
        job(console)?;
        runs += 1;
        let elapsed = console.microseconds() - start;
        if elapsed >= SHORTEST_TIMING {
            return Ok(elapsed / runs);
        }
    }
}

fn mean_and_most(times: &[u64]) -> [String; 2] {
    [times.iter().sum::<u64>() / times.len() as u64, times.iter().copied().max().unwrap_or(0)]
        .map(thousandths)
}

/// Shown to two places.
pub(super) fn thousandths(count: u64) -> String {
    format!("{}.{:02}", count / 1000, count % 1000 / 10)
}
