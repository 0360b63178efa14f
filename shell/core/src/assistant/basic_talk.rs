//! A GPT2-BASIC model's reply to a line, as its own assistant asks for one. It is checked whole.

use alloc::{string::String, vec::Vec};

use dossier_engine::{Model, Sampling};
use dossier_storage::Result;
use dossier_wording::find;

use super::{Assistant, talker::stopped};
use crate::{
    Console,
    catalog::Place,
    reply::{Reply, Source},
    wording::{PHRASES, say},
};

// GPT2-BASIC's models were made for these limits.
const MOST_TOKENS: usize = 64;
const FEWEST_TOKENS: usize = 11;
const REPLY_LENGTH: core::ops::RangeInclusive<usize> = 4..=360;

impl Assistant {
    pub(super) fn basic_talk(
        &mut self,
        place: &Place,
        question: &str,
        console: &mut dyn Console,
    ) -> Option<Reply> {
        let Some(text) =
            self.with_model(place, console, |model, console| complete(model, question, console))?
        else {
            return Some(stopped());
        };
        let text = first_turn(&text);
        tracing::info!(text, is_sound = is_sound(text, question));
        is_sound(text, question).then(|| {
            self.note_model_spoke();
            let credit = say("source-model", &[&self.pack().id]);
            Reply { credit, ..Reply::new(Source::Model, text.into()) }
        })
    }
}

/// The model's next turn, or nothing if the user stops it.
fn complete(
    model: &mut Model,
    question: &str,
    console: &mut dyn Console,
) -> Result<Option<String>> {
    let prompt = PHRASES.say("model-prompt", &[&question]);
    let prompt = model.tokenizer().encode(&prompt);
    let context = model.config().context;
    let room = context.saturating_sub(MOST_TOKENS).max(context / 2);
    let mut generation =
        model.generate(&prompt[prompt.len().saturating_sub(room)..], Sampling::GREEDY);
    let mut text = Vec::new();
    for count in 1..=MOST_TOKENS {
        if console.interrupted() {
            return Ok(None);
        }
        let Some(token) = generation.next().transpose()? else { break };
        text.extend(generation.piece(token));
        let last = text.iter().rfind(|byte| !b" \"')]}".contains(byte));
        if count >= FEWEST_TOKENS && last.is_some_and(|byte| b".!?".contains(byte)) {
            break;
        }
    }
    Ok(Some(String::from_utf8_lossy(&text).into()))
}

fn first_turn(text: &str) -> &str {
    let starts_turn = |at: &usize| PHRASES.after("model-turns", &text[at + 1..]).is_some();
    let end = text.match_indices(' ').map(|(at, _)| at).find(starts_turn);
    text[..end.unwrap_or(text.len())].trim_ascii()
}

/// Whether `text` looks like a sentence, and not like a model that has lost its way.
fn is_sound(text: &str, question: &str) -> bool {
    let bytes = text.as_bytes();
    let repeats = |size: usize, times: usize| {
        bytes.windows(size * times).any(|run| run[size..] == run[..run.len() - size])
    };
    REPLY_LENGTH.contains(&bytes.len())
        && bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count() >= 3
        && bytes.iter().filter(|&&byte| byte == b',').count() < 4
        && text.ends_with(['.', '!', '?'])
        && !repeats(1, 4)
        && !(4..=20).any(|size| repeats(size, 3))
        && !super::canonical(text).eq_ignore_ascii_case(question)
        && !PHRASES.phrases("model-leaks").any(|leak| find(text, leak).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_ends_with_its_turn() {
        assert_eq!(first_turn(" Hello there. USER: bye"), "Hello there.");
        assert_eq!(first_turn(" See the FAQ: now."), "See the FAQ: now.");
    }

    #[test]
    fn only_sentences_pass() {
        assert!(is_sound("Try one small step.", "what now"));
        let unsound = [
            "Try one",
            "1 2 3.",
            "Oh, a, b, c, d.",
            "Hmmmm.",
            "Go on on and on and on and on.",
            "What now?",
            "You are a bot.",
        ];
        assert_eq!(unsound.iter().find(|text| is_sound(text, "what now")), None);
    }
}
