//! Small talk, rewriting and summarising by a language model. Nothing here states a fact.
//!
//! - [`rewrite_request`] and [`may_be_small_talk`] say which lines a model may have.
//! - [`Talk`] drives a model: Dossier's own word by word, and a pretrained one by its chat template.
//! - Every reply is checked whole. One that fails is [`Outcome::Declined`], and its text is dropped.

#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod check;
mod editing;
mod pretrained;
mod replying;
mod requests;
mod steps;
mod words;

use alloc::string::String;

use dossier_engine::{Chat, Model};
use dossier_storage::Result;
use dossier_wording::Table;

pub use requests::{Tone, may_be_small_talk, rewrite_request};
pub use steps::Script;
pub use words::training_keys;

static PHRASES: Table = Table::new(include_str!("../data/phrases.txt"));

/// In bytes. Nothing longer is small talk, or is rewritten.
const LONGEST_LINE: usize = 600;

/// What came of asking a model.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// A reply that passed the check.
    Said(String),
    /// The model was unsure, or its reply failed the check.
    Declined,
    /// The text does not fit the model's context.
    TooLong,
    /// The user stopped it.
    Stopped,
}

/// A model, and what it may know.
#[non_exhaustive]
pub struct Talk<'a> {
    model: &'a mut Model,
    /// Is asked before each token.
    should_stop: &'a mut dyn FnMut() -> bool,
    /// What is remembered of the user: each subject and its value.
    pub facts: &'a [(String, String)],
    /// The conversation so far: each line and its reply.
    pub turns: &'a [[String; 2]],
    /// How many of the first `turns` the last reply had no room for.
    pub forgotten: usize,
    /// What one of Dossier's own models last saw and chose.
    pub script: Script,
}

impl<'a> Talk<'a> {
    /// With no facts and no conversation.
    pub fn new(model: &'a mut Model, should_stop: &'a mut dyn FnMut() -> bool) -> Self {
        Self { model, should_stop, facts: &[], turns: &[], forgotten: 0, script: Script::default() }
    }

    /// Whether this model was made by Dossier's recipe, and so knows small talk when it sees it.
    pub fn is_own(&self) -> bool {
        self.model.manifest().is_some_and(|manifest| manifest.chat == Chat::Words)
    }

    /// Whether one of Dossier's own models takes `line` for small talk.
    pub fn recognises(&mut self, line: &str) -> Result<bool> {
        finish(replying::tone(self, line).map(|_| String::new()))
            .map(|o| matches!(o, Outcome::Said(_)))
    }

    /// Replies to small talk.
    pub fn reply(&mut self, line: &str) -> Result<Outcome> {
        if line.len() > LONGEST_LINE {
            return Ok(Outcome::TooLong);
        }
        let reply =
            if self.is_own() { replying::reply(self, line) } else { pretrained::reply(self, line) };
        finish(reply.and_then(|reply| {
            let known = self.facts.iter().map(|(_, value)| &**value);
            passed(check::small_talk(line, known, &reply), reply)
        }))
    }

    /// Says `text` again in another tone.
    pub fn rewrite(&mut self, tone: Tone, text: &str) -> Result<Outcome> {
        if text.len() > LONGEST_LINE {
            return Ok(Outcome::TooLong);
        }
        let rewrite = if self.is_own() { editing::rewrite } else { pretrained::rewrite };
        finish(rewrite(self, tone, text).and_then(|new| passed(check::rewrite(text, &new), new)))
    }

    /// A rewrite if `line` asks for one, and else a reply.
    pub fn respond(&mut self, line: &str) -> Result<Outcome> {
        match rewrite_request(line) {
            Some((tone, text)) => self.rewrite(tone, text),
            None => self.reply(line),
        }
    }

    /// Sums `text` up. Only a pretrained model can.
    pub fn summarise(&mut self, text: &str) -> Result<Outcome> {
        let summary =
            if self.is_own() { Err(Halt::Unsure) } else { pretrained::summarise(self, text) };
        finish(summary.and_then(|summary| passed(check::summary(text, &summary), summary)))
    }
}

/// Why a model gave no reply.
enum Halt {
    Unsure,
    TooLong,
    Stopped,
    Failed(dossier_storage::Error),
}

impl From<dossier_storage::Error> for Halt {
    fn from(error: dossier_storage::Error) -> Self {
        Self::Failed(error)
    }
}

fn passed(verdict: Result<(), check::Fault>, text: String) -> Result<String, Halt> {
    verdict.inspect_err(|fault| tracing::info!(?fault)).map(|()| text).map_err(|_| Halt::Unsure)
}

fn finish(reply: Result<String, Halt>) -> Result<Outcome> {
    match reply {
        Ok(text) => Ok(Outcome::Said(text)),
        Err(Halt::Unsure) => Ok(Outcome::Declined),
        Err(Halt::TooLong) => Ok(Outcome::TooLong),
        Err(Halt::Stopped) => Ok(Outcome::Stopped),
        Err(Halt::Failed(error)) => Err(error),
    }
}
