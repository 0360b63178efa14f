//! Rewriting by one of Dossier's own models, as edits from left to right.
//!
//! ```text
//! <polite> go away <edit> go could you please (keep) away (keep) <last> ? <end>
//! ```
//!
//! The model reads the text, and is then shown each word again. It may insert words, and then keeps
//! or drops the one that it was shown. A kept word is copied from the text, and a name, a number, a
//! date or a file name is always kept. Where it is unsure of replacing some words, it is taken back
//! once, and made to keep them.

use alloc::{string::String, vec::Vec};

use crate::{
    Halt, PHRASES, Talk, Tone,
    steps::{Sentence, Steps},
    words::{Shape, Word, split},
};

/// In percent: how sure the model must be of a whole replacement, and of every single step.
const SURE_TO_REPLACE: i32 = 49;
const SURE_OF_EACH: i32 = 40;

/// What the model does before it next keeps a word, or ends.
struct Edit {
    dropped: usize,
    inserted: Vec<String>,
    /// How sure it is of all that, and of the least sure step, in percent.
    whole: i32,
    least: i32,
}

pub(crate) fn rewrite(talk: &mut Talk, tone: Tone, text: &str) -> Result<String, Halt> {
    let (words, context) = (split(text), talk.model.config().context);
    if 2 * words.len() + 8 > context {
        return Err(Halt::TooLong);
    }
    let mut steps = Steps::new(talk);
    steps.push_sign(&["<", tone.name(), ">"].concat())?;
    words.iter().try_for_each(|word| steps.push_word(word, word.is_fixed()))?;
    steps.push_sign("<edit>")?;

    let (mut sentence, mut at, mut has_retreated, mut must_keep) =
        (Sentence::default(), 0, false, false);
    while at <= words.len() {
        let (start, rest) = (steps.length(), &words[at..]);
        let edit = next_edit(&mut steps, rest)?;
        let dropped = &rest[..edit.dropped];
        let is_barred =
            dropped.iter().any(|word| word.is_fixed() || steps.token(&word.key).is_none());
        // Short forms and marks are changed for grammar's sake, and so cannot be left as they are.
        let is_choice = |word: &Word| {
            !word.opens_sentence && word.key.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        let is_doubtful =
            is_barred || (edit.whole < SURE_TO_REPLACE && dropped.iter().any(is_choice));
        tracing::info!(edit.dropped, edit.whole, edit.least);
        if is_doubtful && !has_retreated && dropped.iter().all(is_choice) {
            steps.go_back(start);
            for word in dropped {
                steps.push_word(word, word.is_fixed())?;
                copy(word, false, true, &mut sentence);
            }
            (at, has_retreated, must_keep) = (at + edit.dropped, true, true);
            continue;
        }
        // Straight after being overruled, it may try to finish what it began.
        let is_leftover = core::mem::take(&mut must_keep)
            && (edit.dropped > 0 || edit.inserted.iter().any(|word| word.len() > 1));
        if is_doubtful || is_leftover || edit.least < SURE_OF_EACH {
            return Err(Halt::Unsure);
        }
        edit.inserted.iter().for_each(|word| sentence.add(word));
        at += edit.dropped + 1;
        if let Some(word) = words.get(at - 1) {
            let is_joined = edit.dropped == 0 && edit.inserted.is_empty();
            copy(word, is_name(&steps, word, words.get(at)), is_joined, &mut sentence);
        }
    }
    Ok(sentence.text)
}

fn next_edit(steps: &mut Steps, words: &[Word]) -> Result<Edit, Halt> {
    let mut edit = Edit { dropped: 0, inserted: Vec::new(), whole: 100, least: 100 };
    let show = |steps: &mut Steps, at: usize| match words.get(at) {
        Some(word) => steps.push_word(word, word.is_fixed()),
        None => steps.push_sign("<last>"),
    };
    show(steps, 0)?;
    loop {
        let offer = steps.best()?;
        let percent = (offer.percent + 1).min(100);
        (edit.whole, edit.least) = (edit.whole * percent / 100, edit.least.min(percent));
        match (&*offer.piece, edit.dropped < words.len()) {
            ("<keep>", true) | ("<end>", false) => return Ok(edit),
            ("<drop>", true) => {
                steps.take(&offer);
                edit.dropped += 1;
                show(steps, edit.dropped)?;
            }
            (piece, _) => {
                edit.inserted.push(piece.strip_prefix(' ').ok_or(Halt::Unsure)?.into());
                steps.take(&offer);
            }
        }
    }
}

/// `is_joined` says that the word before it in the text was the last one written.
fn copy(word: &Word, is_name: bool, is_joined: bool, sentence: &mut Sentence) {
    let is_exact = is_name || matches!(word.shape, Shape::Name | Shape::File);
    let is_inner_mark = word.shape == Shape::Mark && word.follows_space;
    let text = if is_name || is_inner_mark || word.is_fixed() { word.text } else { &word.key };
    let is_closer = !word.follows_space && !word.text.starts_with(char::is_alphanumeric);
    sentence.add_spaced(text, word.follows_space || !(is_joined || is_closer), is_exact);
}

/// A sentence's first word has a capital anyway, as has all of a shout. It is a name if it is
/// unknown, or calls to someone.
fn is_name(steps: &Steps, word: &Word, next: Option<&Word>) -> bool {
    let is_capitalised = word.text.starts_with(char::is_uppercase);
    let is_called =
        next.is_some_and(|next| next.key == ",") && !PHRASES.has("interjections", &word.key);
    (is_capitalised || !word.text.is_ascii()) && (steps.token(&word.key).is_none() || is_called)
}
