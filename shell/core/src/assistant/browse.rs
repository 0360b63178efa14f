//! What the full screen's windows read. None of it changes the conversation.

use alloc::{format, string::String, vec::Vec};

use dossier_kb::Kind;
use dossier_packs::{Origin, Pack};
use dossier_sessions::Fact;

use super::{Assistant, Found, history::opening, library::Scope};
use crate::{
    Machine,
    reply::{Reply, Topic},
};

const BEST_TOPICS: usize = 12;
const LISTED_CHATS: usize = 200;

/// A place among all the topics, or among all the notes.
pub(crate) struct Shelving {
    is_notes: bool,
    shelf: usize,
    record: usize,
}

impl Shelving {
    pub(crate) fn new(is_notes: bool) -> Self {
        Self { is_notes, shelf: 0, record: 0 }
    }
}

impl Assistant {
    pub(crate) fn machine(&self) -> &Machine {
        &self.machine
    }

    pub(crate) fn packs(&self) -> &[Pack] {
        self.library.packs()
    }

    pub(crate) fn pack_place(&self) -> usize {
        self.library.active
    }

    pub(crate) fn facts(&self) -> Vec<Fact> {
        self.facts.all()
    }

    /// The records that match `words` best. It also takes `shelving` back to the start.
    pub(crate) fn best_topics(&mut self, words: &str, shelving: &mut Shelving) -> Vec<Topic> {
        *shelving = Shelving::new(shelving.is_notes);
        if words.trim().is_empty() {
            return Vec::new();
        }
        let named =
            self.library.by_name(words.trim()).filter(|found| found.record.kind == Kind::Fact);
        let mut topics: Vec<Topic> =
            named.filter(|_| !shelving.is_notes).map(Found::topic).into_iter().collect();
        let mut search = self
            .library
            .search(words, if shelving.is_notes { Scope::Notes } else { Scope::RecordsAndNotes });
        search.findings.hits.retain(|hit| hit.words() > 0);
        for topic in self.topics_of(&search, BEST_TOPICS) {
            topics.extend((!topics.contains(&topic)).then_some(topic));
        }
        topics
    }

    /// Reads one more record, from the active pack first, and gives it if it is a topic.
    /// Gives nothing after the last.
    pub(crate) fn next_topic(&self, at: &mut Shelving) -> Option<Option<Topic>> {
        let (packs, notes) = (self.packs(), &self.library.notes);
        let turned = packs[self.library.active..].iter().chain(&packs[..self.library.active]);
        let shelves = turned.flat_map(|pack| pack.shelves.iter().map(move |shelf| (pack, shelf)));
        let wanted = shelves.filter(|(_, shelf)| (shelf.origin == Origin::Notes) == at.is_notes);
        let segments = notes.segments().iter().enumerate().rev().filter(|_| at.is_notes);
        let mut bases = (segments.map(|(place, segment)| ("", Some(place), &segment.base)))
            .chain(wanted.map(|(pack, shelf)| (&*pack.id, None, &shelf.base)));
        let (pack, segment, base) = bases.nth(at.shelf)?;
        if at.record >= base.count() {
            (at.shelf, at.record) = (at.shelf + 1, 0);
            return Some(None);
        }
        at.record += 1;
        let record = base.record(at.record - 1).ok().filter(|record| {
            record.kind == Kind::Fact && segment.is_none_or(|place| notes.is_live(place, record))
        });
        Some(record.map(|record| Topic { pack: pack.into(), id: record.id, title: record.title }))
    }

    /// The record called `ID` or `PACK ID`, as a reply.
    pub(crate) fn look_up(&mut self, name: &str) -> Option<Reply> {
        let (pack, id) = name.rsplit_once(' ').unwrap_or(("", name));
        let found = self.library.by_id(pack, id)?;
        Some(self.reply_of(&found))
    }

    /// The latest conversations, each with its date and its first line.
    pub(crate) fn chat_titles(&mut self) -> Vec<(u32, String)> {
        let numbers = self.chat.saved.numbers().unwrap_or_default();
        let title = |number| {
            let mut first = String::new();
            let date = self.read_chat(number, &mut |turn| {
                first = opening(&turn.question);
                false
            });
            Some((number, format!("{} {first}", date.ok()?.get(..10)?)))
        };
        numbers.into_iter().rev().take(LISTED_CHATS).filter_map(title).collect()
    }

    pub(crate) fn chat_text(&mut self, number: &str) -> String {
        self.chats(&["show ", number].concat())
            .map_or_else(|why| why.into_message(), |reply| reply.body)
    }
}
