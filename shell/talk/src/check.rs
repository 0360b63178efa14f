//! The check that every model's reply has to pass, whole, before anyone sees it.

use alloc::vec::Vec;

use crate::{
    PHRASES,
    words::{Shape, Word, split},
};

/// In words and marks.
const LONGEST_SMALL_TALK: usize = 45;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// A name, a number, a date or a file name is gone.
    Dropped,
    Invented,
    Negation,
    Garbled,
    /// It has too little to do with the text, or only repeats it.
    Unfitting,
}

type Verdict = Result<(), Fault>;

fn require(is_met: bool, fault: Fault) -> Verdict {
    if is_met { Ok(()) } else { Err(fault) }
}

pub(crate) fn rewrite(source: &str, reply: &str) -> Verdict {
    let (old, new) = (split(source), split(reply));
    readable(&old, &new, reply)?;
    // In their order, or "from Ann to Bob" could be turned round.
    let mut rest = new.iter();
    let is_kept = |word: &Word| match word.shape {
        Shape::Date | Shape::Number => rest.any(|other| other.key == word.key),
        _ => rest.any(|other| other.text == word.text),
    };
    require(old.iter().filter(|word| word.is_fixed()).all(is_kept), Fault::Dropped)?;
    invents_nothing(&old, &new)?;
    require(negations(&old) == negations(&new), Fault::Negation)?;
    // Other marks alone make no other tone.
    let is_changed = !spoken(&old).eq(spoken(&new));
    let is_in_proportion = is_changed && new.len() <= 2 * old.len() + 8;
    let is_civil = !new.iter().any(|word| PHRASES.has("rude", &word.key));
    require(is_in_proportion && is_civil && percent_found(&old, &new) >= 33, Fault::Unfitting)
}

/// Whether every sentence of `text` opens with a common word, or with one that `other` has.
/// Its capital hides whether such a word is a name. Dossier's own models copy those, and need no check.
pub(crate) fn shares_openers(text: &str, other: &str) -> bool {
    let (words, others) = (split(text), split(other));
    let mut openers = words
        .iter()
        .filter(|word| word.opens_sentence && word.text.starts_with(char::is_uppercase));
    openers.all(|word| {
        ["openers", "interjections"].iter().any(|list| PHRASES.has(list, &word.key))
            || others.iter().any(|other| other.key == word.key)
    })
}

/// Whether a sentence of `reply` opens as "Paris is" does, with a word that `line` lacks.
pub(crate) fn states_a_fact(reply: &str, line: &str) -> bool {
    split(reply).windows(2).any(|pair| {
        pair[0].opens_sentence
            && PHRASES.has("stating", &pair[1].key)
            && !shares_openers(pair[0].text, line)
    })
}

pub(crate) fn small_talk<'a>(
    line: &'a str,
    known: impl Iterator<Item = &'a str>,
    reply: &str,
) -> Verdict {
    let (mut old, new) = (split(line), split(reply));
    let is_echo =
        old.iter().map(|word| &word.key).eq(new.iter().map(|word| &word.key).take(old.len()));
    old.extend(known.flat_map(split));
    readable(&old, &new, reply)?;
    // "Tomorrow is a new day" gives no date.
    let specific: Vec<_> =
        new.iter().filter(|word| !PHRASES.has("near-dates", &word.key)).cloned().collect();
    invents_nothing(&old, &specific)?;
    require(new.len() <= LONGEST_SMALL_TALK && !(is_echo && line.len() > 12), Fault::Unfitting)
}

pub(crate) fn summary(source: &str, reply: &str) -> Verdict {
    let (old, new) = (split(source), split(reply));
    readable(&old, &new, reply)?;
    invents_nothing(&old, &new)?;
    // A summary may leave a sentence out, but may not turn one round.
    for said in new.chunk_by(|_, next| !next.opens_sentence) {
        let sentences = old.chunk_by(|_, next| !next.opens_sentence);
        let nearest = sentences.max_by_key(|old| percent_found(said, old)).unwrap_or_default();
        require((negations(nearest) > 0) == (negations(said) > 0), Fault::Negation)?;
    }
    require(new.len() < old.len() && percent_found(&new, &old) >= 70, Fault::Unfitting)
}

fn invents_nothing(old: &[Word], new: &[Word]) -> Verdict {
    let is_short_for = |short: &str, date: &str| {
        let mut rows = PHRASES.phrases("short-dates");
        rows.any(|row| {
            row.split(';').next() == Some(date) && row.split(';').any(|form| form == short)
        })
    };
    let is_known = |word: &Word| {
        old.iter().any(|old| old.key == word.key || is_short_for(&old.key, &word.key))
    };
    require(new.iter().filter(|word| word.is_fixed()).all(is_known), Fault::Invented)
}

fn spoken<'a>(words: &'a [Word]) -> impl Iterator<Item = &'a str> {
    words.iter().filter(|word| word.shape != Shape::Mark).map(|word| &*word.key)
}

fn negations(words: &[Word]) -> usize {
    words
        .iter()
        .filter(|word| word.key.ends_with("n't") || PHRASES.has("negations", &word.key))
        .count()
}

/// How many of the telling `words` are among `others`, going by their first letters.
fn percent_found(words: &[Word], others: &[Word]) -> usize {
    let stem =
        |word: &Word| word.key.bytes().take(4).fold(0u32, |stem, byte| stem << 8 | u32::from(byte));
    let telling = words.iter().filter(|word| {
        word.key.len() > 2 && !word.key.contains('\'') && !PHRASES.has("frame-words", &word.key)
    });
    let found = telling.clone().filter(|word| others.iter().any(|other| stem(other) == stem(word)));
    (100 * found.count()).checked_div(telling.count()).unwrap_or(100)
}

/// What the user's own text already does is not held against the reply.
fn readable(old: &[Word], new: &[Word], reply: &str) -> Verdict {
    let same = |left: &[Word], right: &[Word]| {
        left.iter().map(|w| &w.key).eq(right.iter().map(|w| &w.key))
    };
    let is_theirs = |run: &[Word]| old.windows(run.len()).any(|other| same(other, run));
    let stumbles = |pair: &[Word]| {
        let [one, next] = [&pair[0].key, &pair[1].key];
        let is_pause = |key: &str| matches!(key, "." | "," | "!" | "?" | ";");
        one == next
            || (PHRASES.has("articles", one) && PHRASES.has("articles", next))
            || ((is_pause(one) || PHRASES.has("unfinished", one)) && is_pause(next))
    };
    let loops = |(at, run): (usize, &[Word])| {
        new[at + 1..].windows(run.len()).any(|later| same(later, run))
    };
    let end = reply.trim_end_matches([')', '"', '\u{201d}']);
    let is_readable = end.ends_with(['.', '!', '?'])
        && new.first().is_some_and(|first| !matches!(&*first.key, "." | "," | "!" | "?" | ";"))
        && new.iter().any(|word| word.shape != Shape::Mark)
        && !reply.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER)
        && !new.windows(2).any(|pair| stumbles(pair) && !is_theirs(pair))
        && !new.windows(5).enumerate().any(|(at, run)| loops((at, run)) && !is_theirs(run))
        && new.iter().all(|word| {
            !word.text.contains(['<', '>', '{', '}', '*', '#', '|'])
                || is_theirs(core::slice::from_ref(word))
        });
    require(is_readable, Fault::Garbled)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_rewrite_keeps_what_matters() {
        let source = "don't send A.TXT or the 3 disks to Ann tmrw";
        let verdict = |from, to| {
            rewrite(
                source,
                &"Please do not send A.TXT or the 3 disks to Ann tomorrow.".replace(from, to),
            )
        };
        assert_eq!(verdict("Please", "Please"), Ok(()));
        for (from, to, fault) in [
            ("A.TXT", "a.txt", Fault::Dropped),
            ("3", "three", Fault::Dropped),
            ("to Ann", "to her", Fault::Dropped),
            ("Ann", "Ann and Bob", Fault::Invented),
            ("tomorrow", "on Monday", Fault::Invented),
            ("do not ", "", Fault::Negation),
            ("do not", "never not", Fault::Negation),
            ("the", "the the", Fault::Garbled),
            ("tomorrow.", "tomorrow and.", Fault::Garbled),
            ("tomorrow.", "tomorrow", Fault::Garbled),
            ("disks", "disks\u{1b}", Fault::Garbled),
        ] {
            assert_eq!(verdict(from, to), Err(fault), "{to}");
        }
        assert_eq!(rewrite("call me tmrw", "Please call Tom tomorrow."), Err(Fault::Invented));
        assert_eq!(rewrite("i sat down", "I sat down on Saturday."), Err(Fault::Invented));
        assert_eq!(rewrite("wash the windows", "Could you please help me?"), Err(Fault::Unfitting));
    }

    #[test]
    fn names_keep_their_order_and_their_place_at_a_sentences_start() {
        assert_eq!(
            rewrite("pass it from Ann to Bob", "Please pass it from Bob to Ann."),
            Err(Fault::Dropped)
        );
        assert_eq!(rewrite("sell it on eBay", "Please sell it on ebay."), Err(Fault::Dropped));
        assert!(shares_openers("Could you ask Ann? Ann has it.", "Ann has it"));
        assert!(!shares_openers("Bob has it.", "Ann has it"));
    }

    #[test]
    fn small_talk_names_only_what_it_was_told() {
        let verdict = |reply| small_talk("off to Leeds", ["Sam"].into_iter(), reply);
        assert_eq!(verdict("Enjoy Leeds today, Sam!"), Ok(()));
        assert_eq!(verdict("Leeds is in Yorkshire."), Err(Fault::Invented));
        assert!(states_a_fact("Good! Paris is lovely.", "off to Leeds"));
        assert!(!states_a_fact("Leeds is a trip. That is nice.", "off to Leeds"));
        assert_eq!(verdict("It is 200 miles away."), Err(Fault::Invented));
    }

    #[test]
    fn a_summary_does_not_turn_a_sentence_round() {
        let source =
            "The printer is not working today. Ann has ordered a ribbon. It comes in a week.";
        assert_eq!(summary(source, "The printer is not working."), Ok(()));
        assert_eq!(summary(source, "The printer is working."), Err(Fault::Negation));
    }

    proptest! {
        #[test]
        fn a_passed_rewrite_has_each_number(source in "([a-c3-5é.,] ?){1,12}", reply in "([a-c3-5é.,] ?){1,12}\\.") {
            let _ = (summary(&source, &reply), small_talk(&source, [].into_iter(), &reply));
            let digits = |text: &str| ['3', '4', '5'].map(|digit| text.contains(digit));
            prop_assert!(rewrite(&source, &reply).is_err() || digits(&source) == digits(&reply));
        }
    }
}
