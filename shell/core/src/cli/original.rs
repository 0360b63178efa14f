//! GPT2-BASIC's test modes, with its record tags and keys, for the scripts that read them.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::Display;

use dossier_engine::{Config, Model, Q12, Sampling, Token, check_vectors};

use super::{Call, stages::StageTimes};
use crate::{
    Style, VERSION,
    catalog::Place,
    failure::{Failure, Result},
    output::record_line,
    trace::USUAL_STEPS,
    wording::PHRASES,
};

/// The original stops at a sentence's end after this many tokens, or else at the limit.
const FEWEST_TOKENS: usize = 31;
const MOST_TOKENS: usize = 90;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Perf,
    KernelPerf,
    Vectors,
    Sampling,
    Quality,
    Demo,
    Trace,
}

struct Suite<'a, 'b> {
    call: &'a mut Call<'b>,
    model: Model,
    profile: String,
}

pub(super) fn run(call: &mut Call, mode: Mode) -> Result {
    let stock = || {
        Place::in_folder(
            call.arguments
                .root
                .as_ref()
                .map_or(call.machine.current.clone(), |_| call.root())
                .folder("MODEL"),
        )
    };
    let place = call.chosen_model()?.unwrap_or_else(stock);
    let model = call.open_model(&place).inspect_err(|_| {
        let line = match mode {
            Mode::Perf | Mode::KernelPerf => "PERF_FAILED|stage=model_load\n",
            Mode::Trace => "TRACE_FAILED|stage=model_load\n",
            Mode::Sampling => "SAMPLING_FAILED|stage=model_load\n",
            Mode::Vectors => "VECTOR_CHECK_FAILED\n",
            Mode::Quality | Mode::Demo => "",
        };
        // The failure itself is about to be reported.
        let _ = call.console.write(line, Style::Plain);
    })?;
    let profile = model.profile().into();
    let mut suite = Suite { call, model, profile };
    match mode {
        Mode::Perf | Mode::KernelPerf => suite.perf(mode == Mode::KernelPerf),
        Mode::Vectors => suite.vectors(&place),
        Mode::Sampling => suite.sampling(),
        Mode::Quality => suite.quality(usize::MAX),
        Mode::Demo => suite.quality(3),
        Mode::Trace => suite.trace(),
    }
}

fn seconds(microseconds: u64) -> String {
    format!("{}.{:06}", microseconds / 1_000_000, microseconds % 1_000_000)
}

fn rate(tokens: usize, microseconds: u64) -> String {
    seconds(tokens as u64 * 1_000_000_000_000 / microseconds.max(1))
}

fn ends_sentence(text: &[u8]) -> bool {
    text.iter().rfind(|byte| !b" \"')]}".contains(byte)).is_some_and(|byte| b".!?".contains(byte))
}

impl Suite<'_, '_> {
    /// `keys` has a word for each of `values`.
    fn record(&mut self, tag: &str, keys: &str, values: &[&dyn Display]) -> Result {
        let values: Vec<String> = values.iter().map(ToString::to_string).collect();
        let fields = keys.split(' ').zip(values.iter().map(String::as_str));
        Ok(self.call.console.write(&record_line(tag, &fields.collect::<Vec<_>>()), Style::Plain)?)
    }

    fn text(&self, tokens: &[Token]) -> String {
        let bytes: Vec<u8> =
            tokens.iter().flat_map(|&t| self.model.tokenizer().piece(t)).copied().collect();
        String::from_utf8_lossy(&bytes).into()
    }

    /// The new tokens, and the time that they took.
    fn complete(
        &mut self,
        prompt: &[Token],
        sampling: Sampling,
        times: Option<&mut StageTimes>,
    ) -> Result<(Vec<Token>, u64)> {
        let (console, mut tokens) = (&mut *self.call.console, Vec::new());
        let (start, mut generation) =
            (console.microseconds(), self.model.generate(prompt, sampling));
        let mut times = times;
        while tokens.len() < MOST_TOKENS {
            let step = match &mut times {
                Some(times) => generation.next_observed(&mut times.watch(console)),
                None => generation.next(),
            };
            let Some(token) = step.transpose()? else { break };
            tokens.push(token);
            if tokens.len() >= FEWEST_TOKENS && ends_sentence(generation.piece(token)) {
                break;
            }
        }
        Ok((tokens, console.microseconds() - start))
    }

    fn perf(&mut self, by_stage: bool) -> Result {
        let Config { layers, width, heads, context, vocabulary, .. } = self.model.config();
        let (profile, parameters, bytes) =
            (self.profile.clone(), self.model.parameters(), self.model.footprint().bytes);
        let (cpu, kernel) = (self.call.console.resources().cpu, self.call.loader().kernel().name());
        self.record("PERF_BEGIN", "suite version", &[&"hardware-perf", &1])?;
        self.record(
            "PERF_BASIS",
            "declared note",
            &[&"unknown", &"the program cannot tell an emulator from a real machine"],
        )?;
        let keys = "timed_region sampling console_progress kv_cache build";
        self.record(
            "PERF_CONTEXT",
            keys,
            &[&"prompt_and_decode", &"greedy", &"off", &"on", &format!("dossier-{VERSION}")],
        )?;
        self.record(
            "PERF_MACHINE",
            "cpu_detected cpu_enum fpu timer",
            &[&cpu, &kernel, &"unused", &"system"],
        )?;
        let keys = "profile layers emb heads ctx vocab params fixed_bytes runtime_bytes arithmetic";
        self.record(
            "PERF_MODEL",
            keys,
            &[
                &profile,
                &layers,
                &width,
                &heads,
                &context,
                &vocabulary,
                &parameters,
                &(4 * parameters),
                &bytes,
                &"q20.12",
            ],
        )?;

        let (mut times, mut runs, mut total, mut spent) = (StageTimes::default(), 0, 0, 0);
        for (_, prompt) in PHRASES.phrases("bench-prompts").filter_map(|row| row.split_once(';')) {
            let prompt = self.model.tokenizer().encode(prompt);
            let (tokens, time) =
                self.complete(&prompt, Sampling::GREEDY, by_stage.then_some(&mut times))?;
            (runs, total, spent) = (runs + 1, total + tokens.len(), spent + time);
            let keys = "name prompt_tokens generated_tokens seconds tokens_per_sec last_token";
            let last = tokens.last().unwrap_or(&0);
            self.record(
                "PERF_RUN",
                keys,
                &[
                    &format!("prompt_{runs}"),
                    &prompt.len(),
                    &tokens.len(),
                    &seconds(time),
                    &rate(tokens.len(), time),
                    last,
                ],
            )?;
        }
        self.record(
            "PERF_SUMMARY",
            "runs tokens seconds tokens_per_sec",
            &[&runs, &total, &seconds(spent), &rate(total, spent)],
        )?;
        if by_stage {
            self.record("KERNEL_PERF_BEGIN", "version timer", &[&1, &"system"])?;
            for (stage, calls, time) in times.stages {
                self.record(
                    "KERNEL_PERF",
                    "stage calls seconds",
                    &[&stage, &calls, &seconds(time)],
                )?;
            }
            self.record("KERNEL_PERF_END", "", &[])?;
        }
        self.record("PERF_END", "", &[])
    }

    fn vectors(&mut self, place: &Place) -> Result {
        let checked = match place {
            Place::Folder(folder) => check_vectors(&mut self.model, folder),
            Place::File(..) => Ok(None),
        };
        let is_sound = matches!(checked, Ok(Some(_)));
        self.record(if is_sound { "VECTOR_CHECK_OK" } else { "VECTOR_CHECK_FAILED" }, "", &[])?;
        checked?.map(drop).ok_or_else(|| Failure::failed("vectors-absent", &[]))
    }

    fn sampling(&mut self) -> Result {
        let (Config { context, vocabulary, .. }, profile) =
            (self.model.config(), self.profile.clone());
        let (parameters, bytes) = (self.model.parameters(), self.model.footprint().bytes);
        self.record("SAMPLING_BEGIN", "suite version", &[&"sampling-matrix", &1])?;
        self.record(
            "SAMPLING_MODEL",
            "profile ctx vocab params runtime_bytes",
            &[&profile, &context, &vocabulary, &parameters, &bytes],
        )?;
        let text = PHRASES.phrases("suite-prompts").next().unwrap_or_default();
        // Each has its temperature and its top-p in hundredths, and its top-k.
        for (seed, (name, heat, top_p, top_k)) in (1..).zip([
            ("greedy", 0, 100, 0),
            ("top_k", 80, 100, 40),
            ("top_p", 80, 90, 0),
            ("both", 60, 90, 20),
        ]) {
            let [temperature, nucleus] =
                [heat, top_p].map(|n| format!("{}.{:02}", n / 100, n % 100));
            let keys = "name prompt temperature top_p top_k seed";
            self.record(
                "SAMPLING_CASE_BEGIN",
                keys,
                &[&name, &text, &temperature, &nucleus, &top_k, &seed],
            )?;
            let mut sampling = Sampling::GREEDY;
            [sampling.temperature, sampling.top_p] =
                [heat, top_p].map(|n| Q12((n * 4096 + 50) / 100));
            (sampling.top_k, sampling.seed) = (top_k, seed);
            let (tokens, time) =
                self.complete(&self.model.tokenizer().encode(text), sampling, None)?;
            let bytes: Vec<u8> = tokens
                .iter()
                .filter_map(|&token| <[u8; 1]>::try_from(self.model.tokenizer().piece(token)).ok())
                .flatten()
                .collect();
            let (letters, text) = (
                bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count(),
                self.text(&tokens),
            );
            let keys = "name generated_tokens seconds byte_tokens alpha_byte_tokens ended_sentence last_token text";
            let (has_ended, last) =
                (u8::from(ends_sentence(text.as_bytes())), tokens.last().unwrap_or(&0));
            self.record(
                "SAMPLING_RESULT",
                keys,
                &[
                    &name,
                    &tokens.len(),
                    &seconds(time),
                    &bytes.len(),
                    &letters,
                    &has_ended,
                    last,
                    &text,
                ],
            )?;
            self.record("SAMPLING_CASE_END", "name", &[&name])?;
        }
        self.record("SAMPLING_END", "", &[])
    }

    /// These records have values without keys.
    fn quality(&mut self, most: usize) -> Result {
        self.record("QUALITY_SUITE_BEGIN", "", &[&"quality"])?;
        for (number, prompt) in (1..).zip(PHRASES.phrases("suite-prompts").take(most)) {
            let name = format!("prompt_{number}");
            self.record("QUALITY_PROMPT_BEGIN", " ", &[&name, &prompt])?;
            let (tokens, _) =
                self.complete(&self.model.tokenizer().encode(prompt), Sampling::GREEDY, None)?;
            self.call.print(&[prompt, &self.text(&tokens)].concat())?;
            self.record("QUALITY_PROMPT_END", "", &[&name])?;
        }
        self.record("QUALITY_SUITE_END", "", &[&"quality"])
    }

    fn trace(&mut self) -> Result {
        let Config { layers, width, heads, context, vocabulary, .. } = self.model.config();
        let (profile, parameters, bytes) =
            (self.profile.clone(), self.model.parameters(), self.model.footprint().bytes);
        self.record("TRACE_BEGIN", "suite version", &[&"step-trace", &1])?;
        let keys = "profile layers emb heads ctx vocab params runtime_bytes";
        self.record(
            "TRACE_MODEL",
            keys,
            &[&profile, &layers, &width, &heads, &context, &vocabulary, &parameters, &bytes],
        )?;
        let tokenizer = self.model.tokenizer();
        let longest = (0..vocabulary as Token).map(|token| tokenizer.piece(token).len()).max();
        let (mode, merges) = tokenizer.method();
        self.record(
            "TRACE_TOKENIZER",
            "mode vocab merges max_token_len",
            &[&mode, &vocabulary, &merges, &longest.unwrap_or(0)],
        )?;

        let text = PHRASES.phrases("suite-prompts").next().unwrap_or_default();
        let mut tokens = self.model.tokenizer().encode(text);
        self.record("TRACE_PROMPT", "text", &[&text])?;
        self.record("TRACE_PROMPT_TOKENS", "count", &[&tokens.len()])?;
        for (position, token) in tokens.iter().enumerate() {
            self.record(
                "TRACE_INPUT_TOKEN",
                "pos id text",
                &[&position, token, &self.text(&[*token])],
            )?;
        }
        let keys = "name prompt_tokens max_new_tokens sampling";
        self.record(
            "TRACE_STAGE",
            keys,
            &[&"decode_begin", &tokens.len(), &USUAL_STEPS, &"greedy"],
        )?;
        let new: Vec<Token> = self
            .model
            .generate(&tokens, Sampling::GREEDY)
            .take(USUAL_STEPS)
            .collect::<Result<_, _>>()?;
        for (step, &token) in new.iter().enumerate() {
            self.record(
                "TRACE_STAGE",
                "name step context_len",
                &[&"forward_sample", &step, &tokens.len()],
            )?;
            let piece = self.text(&[token]);
            self.record(
                "TRACE_STEP",
                "step token text ends_sentence",
                &[&step, &token, &piece, &u8::from(ends_sentence(piece.as_bytes()))],
            )?;
            tokens.push(token);
        }
        self.record("TRACE_DECODED", "text", &[&self.text(&tokens)])?;
        self.record("TRACE_END", "generated_tokens final_context_len", &[&new.len(), &tokens.len()])
    }
}
