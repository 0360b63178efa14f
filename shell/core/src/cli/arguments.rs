use alloc::{format, string::String, vec::Vec};

use dossier_engine::{Bits, Kernel, Q12, Sampling};
use dossier_storage::Encoding;
use dossier_wording::nearest;
use getargs::{Opt, Options};

use super::{original::Mode, tail};
use crate::{
    Machine,
    failure::{Failure, Result},
    loader::Loader,
    output::Format,
    wording::PHRASES,
};

/// Commands whose words are free text, in which nothing is an option.
const TAKE_TEXT: [&str; 3] = ["ask", "generate", "visual"];

#[derive(Default)]
pub(crate) struct Arguments {
    /// The command, and what follows it.
    pub(crate) words: Vec<String>,
    pub(super) pack: Option<String>,
    pub(super) root: Option<String>,
    pub(super) model: Option<String>,
    pub(super) format: Format,
    pub(super) is_strict: bool,
    pub(super) is_private: bool,
    pub(crate) wants_fix: bool,
    pub(crate) encoding: Option<Encoding>,
    pub(super) max_tokens: Option<usize>,
    pub(super) wants_ids: bool,
    pub(super) wants_trace: bool,
    pub(super) mode: Option<Mode>,
    pub(super) name: Option<String>,
    pub(super) bits: Option<Bits>,
    temperature: Option<Q12>,
    top_k: Option<usize>,
    top_p: Option<Q12>,
    seed: u64,
    pub(super) loader: Loader,
    pub(super) is_plain: bool,
    pub(super) wants_help: bool,
    pub(super) wants_version: bool,
}

#[derive(Clone, Copy)]
enum Setter {
    Flag(fn(&mut Arguments) -> &mut bool),
    Format(Format),
    Mode(Mode),
    /// Gives nothing if the value will not do.
    Value(fn(&mut Arguments, &str) -> Option<()>),
}

const OPTIONS: [(&str, Setter); 32] = [
    ("pack", Setter::Value(|all, id| set(&mut all.pack, Some(id.into())))),
    ("root", Setter::Value(|all, path| set(&mut all.root, Some(path.into())))),
    ("model", Setter::Value(|all, path| set(&mut all.model, Some(path.into())))),
    ("json", Setter::Format(Format::Json)),
    ("records", Setter::Format(Format::Records)),
    ("strict", Setter::Flag(|all| &mut all.is_strict)),
    ("private", Setter::Flag(|all| &mut all.is_private)),
    ("fix", Setter::Flag(|all| &mut all.wants_fix)),
    ("encoding", Setter::Value(|all, name| set(&mut all.encoding, Encoding::named(name)))),
    ("max-tokens", Setter::Value(|all, count| set(&mut all.max_tokens, count.parse().ok()))),
    ("ids", Setter::Flag(|all| &mut all.wants_ids)),
    ("temperature", Setter::Value(|all, text| set(&mut all.temperature, decimal(text)))),
    ("top-k", Setter::Value(|all, count| set(&mut all.top_k, count.parse().ok()))),
    (
        "top-p",
        Setter::Value(|all, text| set(&mut all.top_p, decimal(text).filter(|&p| p <= Q12::ONE))),
    ),
    ("seed", Setter::Value(|all, number| number.parse().ok().map(|seed| all.seed = seed))),
    (
        "kernel",
        Setter::Value(|all, name| {
            set(
                &mut all.loader.kernel,
                Kernel::available().find(|kernel| kernel.name().eq_ignore_ascii_case(name)),
            )
        }),
    ),
    ("memory", Setter::Value(|all, size| set(&mut all.loader.limits.bytes, kilobytes(size)))),
    (
        "threads",
        Setter::Value(|all, text| set(&mut all.loader.threads, count(text).filter(|&n| n <= 256))),
    ),
    ("context", Setter::Value(|all, text| set(&mut all.loader.limits.context, count(text)))),
    (
        "sparse-after",
        Setter::Value(|all, text| set(&mut all.loader.limits.sparse_after, count(text))),
    ),
    ("bits", Setter::Value(|all, text| set(&mut all.bits, count(text).and_then(Bits::new)))),
    ("name", Setter::Value(|all, name| set(&mut all.name, Some(name.into())))),
    ("trace", Setter::Flag(|all| &mut all.wants_trace)),
    ("perf", Setter::Mode(Mode::Perf)),
    ("kernel-perf", Setter::Mode(Mode::KernelPerf)),
    ("vectors", Setter::Mode(Mode::Vectors)),
    ("sampling-matrix", Setter::Mode(Mode::Sampling)),
    ("quality", Setter::Mode(Mode::Quality)),
    ("demo", Setter::Mode(Mode::Demo)),
    ("plain", Setter::Flag(|all| &mut all.is_plain)),
    ("help", Setter::Flag(|all| &mut all.wants_help)),
    ("version", Setter::Flag(|all| &mut all.wants_version)),
];

impl Arguments {
    pub(super) fn parse(given: &[String]) -> Result<Self> {
        let mut all = Self::default();
        // A quoted question that starts with a dash, such as "-d switch of pkunzip", is no option.
        let is_question = |word: &String| {
            word.starts_with('-') && word.split('=').next().is_some_and(|name| name.contains(' '))
        };
        let (open, text) =
            given.split_at(given.iter().position(is_question).unwrap_or(given.len()));
        let mut parser = Options::new(open.iter().map(String::as_str));
        loop {
            while let Some(option) = parser.next_opt().map_err(refuse)? {
                all.take(option, &mut || parser.value().map_err(refuse))?;
            }
            let command = all.words.first().map(|command| command.to_ascii_lowercase());
            if parser.opts_ended() || command.is_some_and(|command| TAKE_TEXT.contains(&&*command))
            {
                break;
            }
            let Some(word) = parser.next_positional() else { break };
            all.words.push(word.into());
        }
        all.words.extend(parser.positionals().map(String::from));
        all.words.extend_from_slice(text);
        all.wants_help |= match &all.words[..] {
            [_, last] if last == "/?" => true,
            [first, ..] => ["/?", "/help", "help"].contains(&&*first.to_ascii_lowercase()),
            [] => false,
        };
        Ok(all)
    }

    /// The options and paths after a command in a conversation. One path needs no quotes.
    pub(crate) fn of_command(text: &str, machine: &Machine) -> Result<Self> {
        let mut all = Self::parse(&tail::split(text))?;
        let whole = [text, &all.words.join(" ")].map(|path| machine.path(path));
        all.words = match whole.into_iter().find(|path| {
            !path.is_empty() && machine.matches(path).iter().all(|found| machine.exists(found))
        }) {
            Some(path) => [path].into(),
            None => all.words.iter().map(|word| machine.path(word)).collect(),
        };
        Ok(all)
    }

    /// `--top-k` or `--top-p` alone asks for sampling, so it implies a temperature of one.
    pub(super) fn sampling(&self) -> Sampling {
        let mut sampling = Sampling::GREEDY;
        let implied = (self.top_k.is_some() || self.top_p.is_some()).then_some(Q12::ONE);
        sampling.temperature = self.temperature.or(implied).unwrap_or(Q12::ZERO);
        sampling.top_k = self.top_k.unwrap_or(0);
        sampling.top_p = self.top_p.unwrap_or(Q12::ONE);
        sampling.seed = self.seed;
        sampling
    }

    fn take<'a>(
        &mut self,
        option: Opt<&str>,
        value: &mut dyn FnMut() -> Result<&'a str>,
    ) -> Result {
        let name = match option {
            Opt::Short('h' | '?') => "help",
            Opt::Short('V') => "version",
            Opt::Short(_) => "",
            Opt::Long(name) => name,
        };
        let mut aliases = PHRASES.phrases("flag-aliases").filter_map(|row| row.split_once(';'));
        let name =
            aliases.find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map_or(name, |row| row.1);
        let Some(&(name, setter)) =
            OPTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            return Err(match nearest(name, &mut OPTIONS.iter().map(|&(known, _)| known)) {
                Some(near) => Failure::usage("near-option", &[&option, &near]),
                None => Failure::usage("no-option", &[&option]),
            });
        };
        match setter {
            Setter::Flag(flag) => *flag(self) = true,
            Setter::Mode(mode) => self.mode = Some(mode),
            Setter::Format(format) if [Format::Text, format].contains(&self.format) => {
                self.format = format
            }
            Setter::Format(_) => return Err(Failure::usage("two-formats", &[])),
            Setter::Value(set) => {
                let value = value()?;
                let taken = (!value.is_empty()).then(|| set(self, value)).flatten();
                taken.ok_or_else(|| Failure::usage("bad-value", &[&name, &value]))?;
            }
        }
        Ok(())
    }
}

fn set<T>(field: &mut Option<T>, value: Option<T>) -> Option<()> {
    *field = Some(value?);
    Some(())
}

fn refuse(error: getargs::Error<&str>) -> Failure {
    Failure::usage("try-help", &[&error])
}

fn count(text: &str) -> Option<usize> {
    text.parse().ok().filter(|&count| count > 0)
}

/// Reads `200`, `200K` or `200 KB`, and gives bytes.
fn kilobytes(text: &str) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    let number = text.strip_suffix("kb").or(text.strip_suffix('k')).unwrap_or(&text);
    let count: u32 = number.trim_ascii().parse().ok()?;
    Some((count as usize).saturating_mul(1024))
}

/// Reads a number such as `0.8`, `.95` or `2`, to four places.
fn decimal(text: &str) -> Option<Q12> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_number =
        text != "." && whole.bytes().chain(fraction.bytes()).all(|b| b.is_ascii_digit());
    let scaled: usize = is_number.then(|| format!("{whole}{fraction:0<4.4}"))?.parse().ok()?;
    // The limit keeps the product within 32 bits.
    (scaled <= 1_000_000).then(|| Q12(((scaled * 4096 + 5000) / 10_000) as i32))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(words: &[&str]) -> Result<Arguments> {
        Arguments::parse(&words.iter().map(|&word| word.into()).collect::<Vec<_>>())
    }

    #[test]
    fn options_end_at_a_question_but_not_at_other_words() {
        let asked = parse(&["--PACK=dev", "ASK", "--json", "dir", "/?", "--strict", "--"]).unwrap();
        assert_eq!(asked.words, ["ASK", "dir", "/?", "--strict", "--"]);
        assert!(asked.format == Format::Json && !asked.is_strict && !asked.wants_help);
        assert_eq!(parse(&["ask", "-d in pkunzip"]).unwrap().words, ["ask", "-d in pkunzip"]);
        assert_eq!(parse(&["ask", "--", "-d"]).unwrap().words, ["ask", "-d"]);
        assert_eq!(parse(&["pack", "list", "--root", "a b"]).unwrap().root.unwrap(), "a b");
    }

    #[test]
    fn memory_is_in_kilobytes_however_it_is_typed() {
        for size in ["200", "200k", "200KB", "200 kb"] {
            assert_eq!(parse(&["--memory", size]).unwrap().loader.limits.bytes, Some(204_800));
        }
    }

    #[test]
    fn bad_values_are_refused() {
        for option in [
            "--top-p=1.5",
            "--temperature=-1",
            "--temperature=.",
            "--seed=x",
            "--root=",
            "--ids=1",
            "--memory=2MB",
            "--pack",
        ] {
            assert!(matches!(parse(&[option]), Err(Failure::Usage(_))), "{option}");
        }
    }

    proptest! {
        #[test]
        fn decimals_round_to_the_nearest_step(scaled in 0..=1_000_000u32) {
            let found = decimal(&format!("{}.{:04}", scaled / 10_000, scaled % 10_000)).unwrap();
            prop_assert!((f64::from(found.0) - f64::from(scaled) * 0.4096).abs() <= 0.5);
        }

        #[test]
        fn a_question_keeps_every_word(first in "[a-z]+", rest in prop::collection::vec("[-=/?a-zé ]{0,6}", 0..5)) {
            let words: Vec<&str> = ["ask", &first].into_iter().chain(rest.iter().map(|w| &**w)).collect();
            prop_assert_eq!(parse(&words).unwrap().words, words);
        }
    }
}
