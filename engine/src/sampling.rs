//! Choosing the next token, in integers.

use alloc::vec::Vec;
use core::cmp::Reverse;

use oorandom::Rand32;

use crate::{
    Q12, Token, basic::functions::ExpTable, dmf::functions::decay, tokenizer::basic::UNKNOWN,
};

/// How to choose among the likely tokens. The same settings give the same tokens on any machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampling {
    /// Zero always takes the likeliest token; higher values spread the choice.
    pub temperature: Q12,
    /// Only this many of the likeliest are considered. Zero means all.
    pub top_k: usize,
    /// Only the likeliest that together reach this probability are considered.
    pub top_p: Q12,
    /// Where the random numbers start.
    pub seed: u64,
}

impl Sampling {
    /// Always the likeliest token.
    pub const GREEDY: Self = Self { temperature: Q12::ZERO, top_k: 0, top_p: Q12::ONE, seed: 0 };
}

pub(crate) struct Sampler {
    settings: Sampling,
    random: Rand32,
    /// Logit and token, ordered so that sorting puts the best first.
    candidates: Vec<(Reverse<Q12>, Token)>,
}

impl Sampler {
    pub(crate) fn new(settings: Sampling, vocabulary: usize) -> Self {
        let room = if settings.temperature > Q12::ZERO { vocabulary } else { 0 };
        Self { settings, random: Rand32::new(settings.seed), candidates: Vec::with_capacity(room) }
    }

    pub(crate) fn is_greedy(&self) -> bool {
        self.settings.temperature <= Q12::ZERO
    }

    /// A token that scores more than this below another is never chosen.
    pub(crate) fn reach(&self, exp: &ExpTable) -> Q12 {
        exp.reach() * self.settings.temperature.max(Q12::ZERO) + Q12(1)
    }

    /// Picks a token that is not banned. Ties go to the lowest id.
    pub(crate) fn choose(&mut self, logits: &[Q12], exp: &ExpTable) -> Token {
        let (best, highest) = leader(logits);
        let Sampling { temperature, top_k, top_p, .. } = self.settings;
        if self.is_greedy() || highest == Q12::MIN {
            return best;
        }

        let weight = |logit: Q12| exp.exp((logit - highest) / temperature).0 as u32;
        let possible = (0..).zip(logits).filter(|&(_, &l)| l > Q12::MIN && weight(l) > 0);
        self.candidates.clear();
        self.candidates.extend(possible.map(|(token, &logit)| (Reverse(logit), token)));
        self.candidates.sort_unstable();
        if top_k > 0 {
            self.candidates.truncate(top_k);
        }

        let running_totals = || {
            self.candidates.iter().scan(0, |total, &(Reverse(logit), token)| {
                *total += weight(logit);
                Some((*total, token))
            })
        };
        let whole = running_totals().last().map_or(1, |(total, _)| total);
        let is_enough = |total: u32| i64::from(total) * 4096 >= i64::from(whole) * top_p.wide();
        let nucleus = running_totals().map(|(total, _)| total).find(|&total| is_enough(total));
        let drawn = self.random.rand_range(0..nucleus.unwrap_or(whole));
        running_totals().find(|&(total, _)| drawn < total).map_or(best, |(_, token)| token)
    }
}

/// The `count` tokens with the highest `logits`, best first, and the probability of each.
pub fn likeliest(logits: &[Q12], count: usize) -> Vec<(Token, Q12)> {
    let (_, highest) = leader(logits);
    let weight = |logit: Q12| i64::from(decay(highest - logit));
    let (mut best, mut total) = (Vec::<(Token, Q12)>::with_capacity(count + 1), 0);
    for (token, &logit) in (0..).zip(logits).filter(|&(_, &logit)| logit > Q12::MIN) {
        total += weight(logit);
        if best.len() < count || best.last().is_some_and(|&(_, last)| logit > last) {
            best.insert(best.partition_point(|&(_, other)| other >= logit), (token, logit));
            best.truncate(count);
        }
    }
    best.iter_mut().for_each(|(_, score)| *score = Q12((weight(*score) * 4096 / total) as i32));
    best
}

/// The first token with the highest logit, and that logit.
pub(crate) fn leader(logits: &[Q12]) -> (Token, Q12) {
    let (mut best, mut highest, mut next) = (UNKNOWN, Q12::MIN, 0);
    while let Some(token) =
        highest.0.checked_add(1).and_then(|more| find_from(logits, next, Q12(more)))
    {
        (best, highest, next) = (token, logits[token as usize], token as usize + 1);
    }
    (best, highest)
}

/// The first token from `start` on whose logit is at least `floor`. Runs of 16 spare a 386 its
/// loop's overhead.
#[inline(never)]
pub(crate) fn find_from(logits: &[Q12], start: usize, floor: Q12) -> Option<Token> {
    let (runs, _) = logits[start..].as_chunks::<16>();
    let skipped = start
        + 16 * runs.iter().take_while(|run| run.iter().all(|logit| logit.0 < floor.0)).count();
    logits[skipped..].iter().position(|&logit| logit >= floor).map(|at| (skipped + at) as Token)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tokens 2 to 5 have probabilities 1/8, 1/2, 1/4 and 1/8. Token 0 is banned.
    const LOGITS: [Q12; 6] = [Q12::MIN, Q12(-90_000), Q12(0), Q12(5678), Q12(2839), Q12(0)];

    fn percentages(settings: Sampling) -> [u32; 6] {
        let entries =
            (0..513).map(|i| Q12((4096.0 * f64::exp(-f64::from(i) / 32.0)).round() as i32));
        let exp = ExpTable(entries.collect());
        let mut sampler = Sampler::new(settings, LOGITS.len());
        let mut counts = [0; 6];
        for _ in 0..20_000 {
            counts[sampler.choose(&LOGITS, &exp) as usize] += 1;
        }
        counts.map(|count| (count + 100) / 200)
    }

    fn assert_near(settings: Sampling, expected: [u32; 6]) {
        let found = percentages(settings);
        let near = |(&a, b): (&u32, u32)| a.abs_diff(b) <= u32::from(b > 0);
        assert!(found.iter().zip(expected).all(near), "{found:?} for {settings:?}");
    }

    #[test]
    fn draws_follow_the_settings() {
        let warm = Sampling { temperature: Q12::ONE, ..Sampling::GREEDY };
        assert_near(Sampling::GREEDY, [0, 0, 0, 100, 0, 0]);
        assert_near(warm, [0, 0, 13, 50, 25, 13]);
        assert_near(Sampling { temperature: Q12(2048), ..warm }, [0, 0, 5, 73, 18, 5]);
        assert_near(Sampling { top_k: 3, ..warm }, [0, 0, 14, 57, 29, 0]);
        assert_near(Sampling { top_p: Q12(2867), ..warm }, [0, 0, 0, 67, 33, 0]);
        assert_near(Sampling { top_p: Q12::ZERO, ..warm }, [0, 0, 0, 100, 0, 0]);
    }

    #[test]
    fn the_likeliest_come_in_order_with_their_probabilities() {
        let found = likeliest(&LOGITS, 3).into_iter().map(|(token, p)| (token, (p.0 + 16) / 32));
        assert_eq!(found.collect::<Vec<_>>(), [(3, 64), (4, 32), (2, 16)]);
    }

    #[test]
    fn a_step_with_everything_banned_gives_the_unknown_token() {
        let mut sampler = Sampler::new(Sampling::GREEDY, 3);
        assert_eq!(sampler.choose(&[Q12::MIN; 3], &ExpTable(Vec::new())), UNKNOWN);
    }
}
