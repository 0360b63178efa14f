//! `generate`: a model's raw continuation, as it comes.

use alloc::{format, string::String, vec::Vec};

use dossier_storage::visible;
use dossier_talk::{Outcome, Talk};

use super::Call;
use crate::{
    Style,
    failure::{Failure, Result},
    trace,
};

const USUAL_TOKENS: usize = 64;

pub(super) fn generate(call: &mut Call, words: &[String]) -> Result {
    let place = call.required_model()?;
    let prompt = call.text(words)?;
    let mut model = call.open_model(&place)?;
    let sampling = call.arguments.sampling();
    if call.arguments.wants_trace {
        let (most, mut outcome) = (call.arguments.max_tokens.unwrap_or(trace::USUAL_STEPS), Ok(()));
        trace::run(&mut model, &prompt, sampling, most, &mut |step| {
            outcome = call.print(&(step.describe() + "\n"));
            outcome.is_ok() && !call.console.interrupted()
        })?;
        return outcome;
    }

    let should_stop = &mut || false;
    let mut talk = Talk::new(&mut model, should_stop);
    // Dossier's own models continue no text.
    if talk.is_own() {
        return match talk.respond(&prompt)? {
            Outcome::Said(reply) => call.print(&reply),
            _ => Err(Failure::failed("model-declined", &[])),
        };
    }

    let prompt = model.tokenizer().encode(&prompt);
    let (mut generation, mut pending) = (model.generate(&prompt, sampling), Vec::new());
    for count in 0..call.arguments.max_tokens.unwrap_or(USUAL_TOKENS) {
        if call.console.interrupted() {
            break;
        }
        let Some(token) = generation.next().transpose()? else { break };
        let text = match call.arguments.wants_ids {
            true => format!("{}{token}", if count == 0 { "" } else { "," }),
            false => {
                pending.extend(generation.piece(token));
                whole_characters(&mut pending)
            }
        };
        call.console.write(&text, Style::Plain)?;
    }
    Ok(call.console.write(&(String::from_utf8_lossy(&pending) + "\n"), Style::Plain)?)
}

/// Takes all but a character that the next token has to finish.
fn whole_characters(pending: &mut Vec<u8>) -> String {
    let last = pending.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
    let is_unfinished = core::str::from_utf8(last).is_err_and(|error| error.error_len().is_none());
    let rest = pending.split_off(pending.len() - if is_unfinished { last.len() } else { 0 });
    let text =
        String::from_utf8_lossy(pending).split('\n').map(visible).collect::<Vec<_>>().join("\n");
    *pending = rest;
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_character_that_spans_tokens_comes_out_whole() {
        let mut pending = Vec::new();
        let texts = [&b"a\xf0\x9f"[..], b"\x98", b"\x80\xffb"].map(|piece| {
            pending.extend(piece);
            super::whole_characters(&mut pending)
        });
        assert_eq!(texts, ["a", "", "\u{1f600}\u{fffd}b"]);
    }
}
