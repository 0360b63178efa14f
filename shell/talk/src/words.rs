//! A line as words and marks. Names, numbers, dates and file names are told by their shape, so a
//! model sees only a placeholder and can never misspell one.

use alloc::{string::String, vec::Vec};

use crate::PHRASES;

const OPENERS: [char; 6] = ['(', '[', '"', '\'', '\u{201c}', '\u{2018}'];
const CLOSERS: [char; 12] =
    ['.', ',', '!', '?', ';', ':', ')', ']', '"', '\'', '\u{201d}', '\u{2026}'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Mark,
    Plain,
    Name,
    Number,
    Date,
    File,
}

#[derive(Debug, Clone)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    /// In lower case with a straight apostrophe. A run such as "!!!" is its first mark.
    pub(crate) key: String,
    pub(crate) shape: Shape,
    pub(crate) follows_space: bool,
    pub(crate) opens_sentence: bool,
}

impl Word<'_> {
    /// Whether it has to come through exactly.
    pub(crate) fn is_fixed(&self) -> bool {
        !matches!(self.shape, Shape::Mark | Shape::Plain)
    }

    /// What a model sees in place of a word that it does not know, or that is fixed.
    pub(crate) fn placeholder(&self) -> &'static str {
        let endings = [("ing", "<-ing>"), ("ed", "<-ed>"), ("ly", "<-ly>"), ("s", "<-s>")];
        match self.shape {
            Shape::Mark => "<mark>",
            Shape::Name => "<name>",
            Shape::Number => "<number>",
            Shape::Date => "<date>",
            Shape::File => "<file>",
            Shape::Plain if self.text.starts_with(char::is_uppercase) => "<name>",
            Shape::Plain => {
                endings.iter().find(|(end, _)| self.key.ends_with(end)).map_or("<word>", |e| e.1)
            }
        }
    }
}

pub(crate) fn ends_sentence(mark: &str) -> bool {
    mark.starts_with(['.', '!', '?']) && !mark.contains(char::is_alphanumeric)
}

pub(crate) fn split(line: &str) -> Vec<Word<'_>> {
    let is_shouted = !line.contains(char::is_lowercase) && line.split_whitespace().count() > 2;
    let (mut words, mut opens_sentence) = (Vec::new(), true);
    for chunk in line.split_whitespace() {
        let opened = chunk.trim_start_matches(OPENERS);
        let mut core = opened.trim_end_matches(CLOSERS);
        let with_dot = opened.get(..=core.len()).unwrap_or_default();
        if PHRASES.has("titles", with_dot) {
            core = with_dot;
        }
        let (before, after) = (&chunk[..chunk.len() - opened.len()], &opened[core.len()..]);
        let parts = marks(before).chain(with_ending(core)).chain(marks(after));
        let parts = parts.filter(|part| !part.is_empty());
        for (index, text) in parts.enumerate() {
            let mut key = text.to_ascii_lowercase().replace('\u{2019}', "'");
            let shape = shape(text, &key, opens_sentence, is_shouted);
            if ends_sentence(text) {
                key.truncate(1);
            }
            words.push(Word { text, key, shape, follows_space: index == 0, opens_sentence });
            opens_sentence = ends_sentence(text) || (opens_sentence && shape == Shape::Mark);
        }
    }
    words
}

/// "Ann's" is two words, so that a rewrite can keep the one and spell out the other.
fn with_ending(word: &str) -> [&str; 2] {
    let (base, ending) = word.split_at(word.rfind(['\'', '\u{2019}']).unwrap_or(word.len()));
    let letters = ending.trim_start_matches(['\'', '\u{2019}']);
    let is_cut = PHRASES.has("short-endings", letters) && !PHRASES.has("pronouns", base);
    if is_cut { [base, ending] } else { [word, ""] }
}

/// Each mark by itself, but those that end a sentence together.
fn marks(mut text: &str) -> impl Iterator<Item = &str> {
    core::iter::from_fn(move || {
        let run = text.len() - text.trim_start_matches(['.', '!', '?']).len();
        let (mark, rest) = text.split_at(run.max(text.chars().next()?.len_utf8()));
        text = rest;
        Some(mark)
    })
}

fn shape(text: &str, key: &str, opens_sentence: bool, is_shouted: bool) -> Shape {
    let is_capital = text.starts_with(char::is_uppercase) && !PHRASES.has("first-person", key);
    let is_all_capitals = is_capital && text.len() > 1 && !text.contains(char::is_lowercase);
    let is_title = PHRASES.has("titles", key);
    // "w/o" is no path.
    let is_path = text.contains(['.', '\\', '_', '@']) || (text.contains('/') && text.len() > 3);
    let is_number = text.contains(|c: char| c.is_ascii_digit())
        || key.split('-').any(|part| PHRASES.has("numbers", part));
    let has_inner_capital =
        text.chars().skip(1).any(char::is_uppercase) && text.contains(char::is_lowercase);
    match () {
        () if !text.contains(char::is_alphanumeric) => Shape::Mark,
        () if is_path && text.contains(char::is_alphabetic) && !is_title => Shape::File,
        () if is_number => Shape::Number,
        () if PHRASES.has("dates", key) => Shape::Date,
        () if is_shouted || (is_all_capitals && PHRASES.has("shouted", key)) => Shape::Plain,
        () if is_all_capitals
            || has_inner_capital
            || is_title
            || (is_capital && !opens_sentence) =>
        {
            Shape::Name
        }
        () => Shape::Plain,
    }
}

/// For the training recipe: each word of `line` as its key, its placeholder, and whether it is fixed.
pub fn training_keys(line: &str) -> Vec<(String, &'static str, bool)> {
    split(line)
        .into_iter()
        .map(|word| (word.key.clone(), word.placeholder(), word.is_fixed()))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_must_come_through_is_told_by_its_shape() {
        let words = split(
            "Send \"A.TXT\" to Dr. O'Neil by friday, 3:30... NOW!! I owe IT $4.50 (two fees).",
        );
        let fixed: Vec<_> =
            words.iter().filter(|word| word.is_fixed()).map(|word| word.text).collect();
        assert_eq!(fixed, ["A.TXT", "Dr.", "O'Neil", "friday", "3:30", "IT", "$4.50", "two"]);
    }

    proptest! {
        #[test]
        fn words_join_back_into_the_line(line in "([aB3é.,!\"(\u{2019}\u{201d}]|Dr| ){0,24}") {
            let spaced = |word: &Word| [if word.follows_space { " " } else { "" }, word.text].concat();
            let joined: String = split(&line).iter().map(spaced).collect();
            prop_assert_eq!(joined.trim_start(), line.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
}
