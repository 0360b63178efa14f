//! Rewriting by one of Dossier's own models, as edits from left to right.
//!
//! ```text
//! <polite> go away <edit> go could you please (keep) away (keep) <last> ? <end>
//! ```
//!
//! The model reads the text, and is then shown each word again. It may insert words, and then keeps
//! or drops the one that it was shown. A kept word is copied from the text, and a name, a number, a
//! date or a file name is always kept. Where it is unsure of replacing some words, it is taken back
//! and made to keep them.

use alloc::{string::String, vec::Vec};

use crate::{
    Halt, PHRASES, Talk, Tone,
    steps::{Sentence, Steps},
    words::{Shape, Word, ends_sentence, split},
};

/// In percent: how sure the model must be of a whole replacement, of a deletion, and of every step.
const SURE_TO_REPLACE: i32 = 49;
const SURE_TO_DELETE: i32 = 70;
const SURE_OF_EACH: i32 = 45;
/// A word that the model is this sure of dropping is too rough to leave in.
const TOO_ROUGH: i32 = 99;
const MOST_RETREATS: usize = 2;

/// What the model does before it next keeps a word, or ends.
struct Edit {
    dropped: usize,
    inserted: Vec<String>,
    /// How sure it is of all that, and of the least sure step, in percent.
    whole: i32,
    least: i32,
    /// How much it wanted to drop a word that it was made to keep.
    reluctance: i32,
}

impl Edit {
    fn is_doubtful(&self) -> bool {
        let is_replaced = self.inserted.iter().any(|word| word.starts_with(char::is_alphabetic));
        let needed = if is_replaced { SURE_TO_REPLACE } else { SURE_TO_DELETE };
        self.whole < needed || self.reluctance > 50
    }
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

    // Choices before `kept_until` stay, or it would make half of a replacement that it was denied.
    let (mut sentence, mut at, mut kept_until, mut retreats) = (Sentence::default(), 0, 0, 0);
    while at <= words.len() {
        let (start, rest) = (steps.length(), &words[at..]);
        let may_go = |&place: &usize| {
            !must_stay(&steps, &words[place..])
                && (place >= kept_until || !is_choice(&words[place]))
        };
        let droppable = (at..words.len()).take_while(may_go).count();
        let mut edit = next_edit(&mut steps, rest, droppable)?;
        let first_choice = rest[..edit.dropped].iter().position(is_choice);
        if let Some(droppable) = first_choice.filter(|_| edit.is_doubtful()) {
            (kept_until, retreats) = (at + edit.dropped, retreats + 1);
            steps.go_back(start);
            edit = next_edit(&mut steps, rest, droppable)?;
        }
        tracing::info!(edit.dropped, edit.whole, edit.least, edit.reluctance);
        if retreats > MOST_RETREATS || edit.reluctance >= TOO_ROUGH || edit.least < SURE_OF_EACH {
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

/// Whether the first of `words` is fixed, unknown, or the comma in "thank you, Ann".
fn must_stay(steps: &Steps, words: &[Word]) -> bool {
    let is_comma_of_address = words[0].key == ","
        && words.get(1).is_some_and(|name| name.shape == Shape::Name)
        && words.get(2).is_none_or(|next| ends_sentence(next.text));
    is_comma_of_address || words[0].is_fixed() || steps.token(&words[0].key).is_none()
}

/// Short forms and marks are changed for grammar's sake. Any other word could be left as it is.
fn is_choice(word: &Word) -> bool {
    word.key.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Only the first `droppable` of `words` may go.
fn next_edit(steps: &mut Steps, words: &[Word], droppable: usize) -> Result<Edit, Halt> {
    let mut edit = Edit { dropped: 0, inserted: Vec::new(), whole: 100, least: 100, reluctance: 0 };
    let show = |steps: &mut Steps, at: usize| match words.get(at) {
        Some(word) => steps.push_word(word, word.is_fixed()),
        None => steps.push_sign("<last>"),
    };
    show(steps, 0)?;
    loop {
        let mut offers = steps.offers()?;
        let drop = offers.iter().position(|offer| offer.piece == "<drop>");
        let barred =
            drop.filter(|_| edit.dropped == droppable).map_or(0, |at| offers.remove(at).percent);
        let offer = offers.first().ok_or(Halt::Unsure)?;
        // Its share of what is left to choose from.
        let percent = (100 * (offer.percent + 1) / (100 - barred).max(1)).min(100);
        (edit.whole, edit.least) = (edit.whole * percent / 100, edit.least.min(percent));
        edit.reluctance = edit.reluctance.max(barred);
        match (&*offer.piece, edit.dropped < words.len()) {
            ("<keep>", true) | ("<end>", false) => {
                steps.choose(offer);
                return Ok(edit);
            }
            ("<drop>", true) => {
                steps.take(offer);
                edit.dropped += 1;
                show(steps, edit.dropped)?;
            }
            (piece, _) => {
                edit.inserted.push(piece.strip_prefix(' ').ok_or(Halt::Unsure)?.into());
                steps.take(offer);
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
