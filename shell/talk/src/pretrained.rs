//! A pretrained model, by way of its chat template. Small ones need examples to follow.

use alloc::{format, string::String, vec::Vec};

use dossier_engine::{Chat, Sampling, Token, Tokenizer};

use crate::{
    Halt, PHRASES, Talk, Tone,
    check::{shares_openers, states_a_fact},
    requests::unquoted,
    words::{ends_sentence, split},
};

const LONGEST_REPLY: usize = 96;
const PROMPT_PART: usize = 64;
const SENTENCES_OF_SMALL_TALK: usize = 2;

pub(crate) fn reply(talk: &mut Talk, line: &str) -> Result<String, Halt> {
    let facts =
        talk.facts.iter().map(|(subject, value)| PHRASES.say("chat-fact", &[subject, value]));
    let task = PHRASES.say("chat-task", &[]) + &facts.collect::<String>();
    let examples: Vec<_> =
        examples("chat-examples").map(|[line, reply]| [line.into(), reply.into()]).collect();
    let prompt = prompt(talk, &task, &examples, talk.turns, line)?;
    let reply = complete(talk, &prompt, SENTENCES_OF_SMALL_TALK)?;
    if states_a_fact(&reply, line) { Err(Halt::Unsure) } else { Ok(reply) }
}

pub(crate) fn rewrite(talk: &mut Talk, tone: Tone, text: &str) -> Result<String, Halt> {
    let (name, turn) = (tone.name(), |text: &str| PHRASES.say("rewrite-turn", &[&text]));
    let examples: Vec<_> =
        examples(&format!("{name}-examples")).map(|[old, new]| [turn(old), new.into()]).collect();
    let prompt =
        prompt(talk, &PHRASES.say(&format!("{name}-task"), &[]), &examples, &[], &turn(text))?;
    let new = complete(talk, &prompt, usize::MAX)?;
    if shares_openers(text, &new) && shares_openers(&new, text) {
        Ok(new)
    } else {
        Err(Halt::Unsure)
    }
}

pub(crate) fn summarise(talk: &mut Talk, text: &str) -> Result<String, Halt> {
    let (task, turn) = (PHRASES.say("summary-task", &[]), PHRASES.say("summary-turn", &[&text]));
    let prompt = prompt(talk, &task, &[], &[], &turn)?;
    let summary = complete(talk, &prompt, SENTENCES_OF_SMALL_TALK)?;
    if shares_openers(&summary, text) { Ok(summary) } else { Err(Halt::Unsure) }
}

fn examples(key: &str) -> impl Iterator<Item = [&'static str; 2]> + use<> {
    PHRASES.phrases(key).filter_map(|row| row.split_once(';')).map(Into::into)
}

/// The task and its examples, as many of the latest `turns` as fit, and the line.
fn prompt(
    talk: &mut Talk,
    task: &str,
    examples: &[[String; 2]],
    turns: &[[String; 2]],
    line: &str,
) -> Result<Vec<Token>, Halt> {
    let chat = talk.model.manifest().map_or(Chat::Plain, |manifest| manifest.chat);
    let template = Template { tokenizer: talk.model.tokenizer(), chat };
    let exchange = |[line, reply]: &[String; 2]| {
        [template.turn("user", line), template.turn("assistant", reply)].concat()
    };
    let mut start = template.turn("system", task);
    start.extend(examples.iter().flat_map(exchange));
    let end = [template.turn("user", line), template.opening("assistant", "")].concat();

    let context = talk.model.config().context;
    let used = start.len() + end.len() + LONGEST_REPLY.min(context / 4);
    let mut room = context.checked_sub(used).ok_or(Halt::TooLong)?;
    let fits = |turn: &Vec<Token>| room.checked_sub(turn.len()).map(|left| room = left).is_some();
    let kept: Vec<_> = turns.iter().rev().map(exchange).take_while(fits).collect();
    talk.forgotten = turns.len() - kept.len();
    Ok(start.into_iter().chain(kept.into_iter().rev().flatten()).chain(end).collect())
}

struct Template<'a> {
    tokenizer: &'a Tokenizer,
    chat: Chat,
}

impl Template<'_> {
    /// The start of a turn. Whatever `text` holds, it gives no special token.
    fn opening(&self, role: &str, text: &str) -> Vec<Token> {
        if self.chat == Chat::ChatMl {
            let body = self.tokenizer.encode_plain(&format!("{role}\n{text}"));
            return [self.tokenizer.encode("<|im_start|>"), body].concat();
        }
        let label =
            examples("plain-roles").find(|[name, _]| *name == role).map_or("", |row| row[1]);
        self.tokenizer.encode_plain(format!("{label}{text}").trim_end())
    }

    fn turn(&self, role: &str, text: &str) -> Vec<Token> {
        let end = if self.chat == Chat::ChatMl { "<|im_end|>\n" } else { "\n" };
        [self.opening(role, text), self.tokenizer.encode(end)].concat()
    }
}

/// The first line that follows `prompt`, cut after `sentences`.
fn complete(talk: &mut Talk, prompt: &[Token], mut sentences: usize) -> Result<String, Halt> {
    // A long prompt is read a part at a time, so that it can be stopped.
    for end in (talk.model.cached(prompt)..prompt.len()).step_by(PROMPT_PART).skip(1) {
        if (talk.should_stop)() {
            return Err(Halt::Stopped);
        }
        talk.model.logits(&prompt[..end])?;
    }
    let (mut generation, mut text) = (talk.model.generate(prompt, Sampling::GREEDY), Vec::new());
    for _ in 0..LONGEST_REPLY {
        if (talk.should_stop)() {
            return Err(Halt::Stopped);
        }
        let piece =
            generation.next().transpose()?.map_or(&b"\n"[..], |token| generation.piece(token));
        let said = String::from_utf8_lossy(&text);
        sentences -= usize::from(piece.starts_with(b" ") && is_finished(&said));
        if sentences == 0 || piece.contains(&b'\n') {
            return Ok(unquoted(said.trim()).into());
        }
        text.extend(piece);
    }
    Err(Halt::Unsure)
}

fn is_finished(text: &str) -> bool {
    split(text).last().is_some_and(|last| ends_sentence(last.text))
}

#[test]
fn a_title_ends_no_sentence() {
    assert_eq!(["Ask Ann.", "Ask Dr.", "Ask"].map(is_finished), [true, false, false]);
}
