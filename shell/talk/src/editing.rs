//! Rewriting by one of Dossier's own models, as edits from left to right.
//!
//! ```text
//! <polite> go away <edit> go could you please (keep) away (keep) <last> ? <end>
//! ```
//!
//! The model reads the text, and is then shown each word again. It may insert words, and then keeps
//! or drops the one that it was shown. A kept word is copied from the text, and a name, a number, a
//! date or a file name is always kept.

use alloc::string::String;

use crate::{
    Halt, PHRASES, Talk, Tone,
    steps::{Sentence, Steps},
    words::{Shape, Word, split},
};

/// In percent: how sure the model must be of its least sure edit, and of them all together.
const SURE_OF_EACH: i32 = 30;
const SURE_OF_ALL: i32 = 5;
const KEPT_IF: i32 = 35;

pub(crate) fn rewrite(talk: &mut Talk, tone: Tone, text: &str) -> Result<String, Halt> {
    let (words, context) = (split(text), talk.model.config().context);
    if 2 * words.len() + 8 > context {
        return Err(Halt::TooLong);
    }
    let mut steps = Steps::new(talk);
    steps.push_sign(&["<", tone.name(), ">"].concat())?;
    words.iter().try_for_each(|word| steps.push_word(word, word.is_fixed()))?;
    steps.push_sign("<edit>")?;

    let (mut sentence, mut is_joined) = (Sentence::default(), false);
    let (mut least, mut together) = (100, 10_000);
    for at in 0..=words.len() {
        let word = words.get(at);
        match word {
            Some(word) => steps.push_word(word, word.is_fixed())?,
            None => steps.push_sign("<last>")?,
        }
        loop {
            let mut offers = steps.offers()?;
            // Keeping a word loses nothing, so it wins a close call with dropping it.
            let is_close = matches!(&offers[..], [first, second, ..]
                if first.piece == "<drop>" && second.piece == "<keep>" && second.percent >= KEPT_IF);
            let percent =
                offers.iter().take(1 + usize::from(is_close)).map(|offer| offer.percent).sum();
            let offer = offers.drain(usize::from(is_close)..).next().ok_or(Halt::Unsure)?;
            (least, together) = (least.min(percent), together * (percent + 1) / 100);
            match (&*offer.piece, word) {
                ("<keep>", Some(word)) => {
                    let is_name = is_name(&steps, word, words.get(at + 1));
                    let is_exact = is_name || matches!(word.shape, Shape::Name | Shape::File);
                    let is_inner_mark = word.shape == Shape::Mark && word.follows_space;
                    let text = if is_name || is_inner_mark || word.is_fixed() {
                        word.text
                    } else {
                        &word.key
                    };
                    steps.note(&offer);
                    let is_closer =
                        !word.follows_space && !word.text.starts_with(char::is_alphanumeric);
                    sentence.add_spaced(
                        text,
                        word.follows_space || !(is_joined || is_closer),
                        is_exact,
                    );
                    is_joined = true;
                    break;
                }
                ("<drop>", Some(word)) if !word.is_fixed() && steps.token(&word.key).is_some() => {
                    steps.take(&offer);
                    is_joined = false;
                    break;
                }
                ("<end>", None) => break,
                (piece, _) => {
                    sentence.add(piece.strip_prefix(' ').ok_or(Halt::Unsure)?);
                    steps.take(&offer);
                    is_joined = false;
                }
            }
        }
    }
    tracing::info!(least, together);
    let is_sure = least >= SURE_OF_EACH && together >= 100 * SURE_OF_ALL;
    if is_sure { Ok(sentence.text) } else { Err(Halt::Unsure) }
}

/// A sentence's first word has a capital anyway, as has all of a shout. It is a name if it is unknown, or calls to someone.
fn is_name(steps: &Steps, word: &Word, next: Option<&Word>) -> bool {
    let is_capitalised = word.text.starts_with(char::is_uppercase);
    let is_called =
        next.is_some_and(|next| next.key == ",") && !PHRASES.has("interjections", &word.key);
    (is_capitalised || !word.text.is_ascii()) && (steps.token(&word.key).is_none() || is_called)
}
