//! Takes a line, and gives a [`Reply`]. The first stage that claims the line answers it.

mod answer;
mod basic_talk;
mod browse;
mod chats;
mod commands;
mod files;
mod follow_up;
mod found;
mod history;
mod library;
mod memory;
mod notes;
mod reports;
mod talker;
mod tools;

use alloc::{collections::VecDeque, string::String, vec::Vec};

use dossier_packs::Pack;
use dossier_sessions::Facts;
use dossier_storage::{Encoding, Folder};

pub(crate) use answer::canonical;
pub(crate) use browse::Shelving;
pub(crate) use commands::command_names;
pub(crate) use library::Library;
pub(crate) use reports::record_count;

use crate::{
    Completer, Console, Machine,
    catalog::Place,
    failure::{Result, warn},
    input::too_long,
    loader::Loader,
    reply::{Reply, Source, Topic},
    wording::say,
};
use chats::Chat;
use files::Dialog;
use found::Found;
use history::History;
use reports::Reasons;
use talker::Talker;

/// In bytes.
pub(crate) const LONGEST_QUESTION: usize = 16 * 1024;

pub(crate) struct Assistant {
    machine: Machine,
    library: Library,
    facts: Facts,
    talker: Talker,
    pub(crate) loader: Loader,
    /// Whether another line can follow, and so whether a topic can be picked by its number.
    pub(crate) is_conversing: bool,
    /// Whether nothing may be written to the user's data folder.
    pub(crate) is_private: bool,
    /// For files that have no byte-order mark.
    pub(crate) encoding: Encoding,
    /// The time that the last line took.
    pub(crate) spent: Spent,
    /// Whether the files were read just now, so that none can have changed.
    is_fresh: bool,
    /// What a number opens.
    topics: Vec<Topic>,
    thread: Option<Thread>,
    reasons: Reasons,
    history: History,
    chat: Chat,
    /// What the next line answers.
    dialog: Option<Dialog>,
    /// What `:save` and `:print` take.
    last_answer: Option<Reply>,
}

/// The last fact that was given, for follow-ups.
struct Thread {
    question: String,
    found: Found,
    /// What "more" opens, in turn.
    unread: VecDeque<Topic>,
}

/// Microseconds in each stage.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spent {
    pub(crate) exact: u64,
    pub(crate) search: u64,
    pub(crate) model: u64,
    pub(crate) total: u64,
}

impl Assistant {
    /// `model` stands in for every pack's own. `root` may hold GPT2-BASIC's memory file.
    pub(crate) fn new(
        machine: &Machine,
        mut library: Library,
        root: &Folder,
        model: Option<Place>,
    ) -> Self {
        Self {
            facts: memory::open(&machine.home, root, &mut library.faults),
            chat: Chat::new(&machine.home),
            encoding: machine.current.encoding(),
            machine: machine.clone(),
            library,
            talker: Talker::new(model),
            loader: Loader::default(),
            is_conversing: true,
            is_private: false,
            spent: Spent::default(),
            is_fresh: true,
            topics: Vec::new(),
            thread: None,
            reasons: Reasons::None,
            history: History::default(),
            dialog: None,
            last_answer: None,
        }
    }

    pub(crate) fn pack(&self) -> &Pack {
        &self.library.packs()[self.library.active]
    }

    pub(crate) fn completer(&self) -> Completer {
        Completer { packs: self.library.packs().iter().map(|pack| pack.id.clone()).collect() }
    }

    /// The start of each of the last lines and replies, and the very last reply if it was an answer.
    pub(crate) fn recent_turns(&self) -> (Vec<&[String; 2]>, Option<&Reply>) {
        let turns = self.history.last_page();
        let is_last = |answer: &&Reply| {
            turns.last().is_some_and(|[_, reply]| *reply == history::opening(&answer.text()))
        };
        let answer = self.last_answer.as_ref().filter(is_last);
        (turns, answer)
    }

    /// Whether the next line answers a question of the assistant's, so that a blank one counts.
    pub(crate) fn is_waiting(&self) -> bool {
        self.dialog.is_some()
    }

    pub(crate) fn stop_waiting(&mut self) {
        self.dialog = None;
    }

    pub(crate) fn respond(&mut self, typed: &str, console: &mut dyn Console) -> Reply {
        let _span = tracing::info_span!("respond").entered();
        if typed.len() > LONGEST_QUESTION {
            return self.refuse(too_long());
        }
        let start = console.microseconds();
        self.spent = Spent::default();
        self.refresh();
        let mut reply = self.claim(typed.trim(), console);
        self.spent.total = console.microseconds() - start;
        tracing::info!(source = reply.source.name(), id = reply.id.as_deref());

        if reply.pack.is_empty() {
            reply.pack = self.pack().id.clone();
        }
        if reply.source != Source::Command {
            self.history.add(typed.trim(), &reply.text());
            self.save_turn(typed.trim(), &reply, console);
        }
        // "Thanks" does not take the place of the answer that it follows.
        let is_answer = ![Source::Command, Source::Golden, Source::None].contains(&reply.source);
        if is_answer && !reply.is_small_talk && self.dialog.is_none() {
            self.last_answer = Some(reply.clone());
        }
        self.library.faults.drain(..).for_each(|fault| warn(console, &fault));
        reply
    }

    fn claim(&mut self, typed: &str, console: &mut dyn Console) -> Reply {
        let (line, dialog) =
            (typed.split_whitespace().collect::<Vec<_>>().join(" "), self.dialog.take());
        let done = tracing::info_span!("command")
            .in_scope(|| self.command(typed, console))
            .or_else(|| Some(self.go_on(dialog?, &line)))
            .or_else(|| tracing::info_span!("follow_up").in_scope(|| self.follow_up(&line).map(Ok)))
            .or_else(|| tracing::info_span!("tool").in_scope(|| self.tool(typed, &line, console)))
            .or_else(|| tracing::info_span!("memory").in_scope(|| self.memory(&line).map(Ok)));
        match done {
            Some(done) => done.unwrap_or_else(|failure| plain(failure.into_message())),
            None => self.answer(&line, console),
        }
    }

    /// Another program, or an editor, may have changed the files since the last line.
    fn refresh(&mut self) {
        let is_fresh = core::mem::take(&mut self.is_fresh) && !self.is_conversing;
        if !is_fresh {
            if self.library.refresh() {
                self.forget_search();
            }
            self.refresh_facts();
        }
        self.library.searcher.system = self.facts.system();
    }

    /// The last search's hits point into files that have changed.
    fn forget_search(&mut self) {
        if let Reasons::Searched { .. } = self.reasons {
            self.reasons = Reasons::Told(say("why-changed", &[]));
        }
    }

    pub(crate) fn refuse(&self, reason: String) -> Reply {
        Reply { pack: self.pack().id.clone(), ..Reply::new(Source::None, reason) }
    }
}

fn plain(text: String) -> Reply {
    Reply::new(Source::Command, text)
}

fn tell(key: &str, values: &[&dyn core::fmt::Display]) -> Result<Reply> {
    Ok(plain(say(key, values)))
}

/// The first word in lower case, and the rest.
fn first_word(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}
