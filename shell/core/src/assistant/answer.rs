//! The stages that answer a new question: an exact name, a search, the model, and a decline.

use alloc::{format, string::String, vec::Vec};
use core::cmp::Reverse;

use dossier_kb::{Kind, Verdict, legacy};
use dossier_packs::Origin;

use super::{
    Assistant, Found, Thread,
    library::{Scope, Search},
    reports::Reasons,
};
use crate::{
    Console,
    catalog::Place,
    reply::{Reply, Source, Topic},
    wording::{PHRASES, say},
};

const OFFERED_TOPICS: usize = 3;
const RELATED_TOPICS: usize = 4;
const FAIR_PERCENT_OF_WORDS: i32 = 33;

/// The line without GPT2-BASIC's polite prefixes, or any closing punctuation.
pub(crate) fn canonical(line: &str) -> &str {
    let line = line.trim_ascii();
    let bare = PHRASES.after("legacy-prefixes", line).unwrap_or(line);
    let bare =
        if bare.ends_with("/?") { bare } else { bare.trim_end_matches(['.', '!', '?', ' ']) };
    if bare.is_empty() { line } else { bare }
}

impl Assistant {
    pub(super) fn answer(&mut self, line: &str, console: &mut dyn Console) -> Reply {
        let question = canonical(line);
        let start = console.microseconds();
        let named = tracing::info_span!("golden_or_name").in_scope(|| self.named(question));
        let searching = console.microseconds();
        self.spent.exact = searching - start;
        if let Some(found) = named {
            self.reasons = Reasons::Told(say("why-exact", &[&question, &found.record.id]));
            return self.quote(found, question);
        }

        let search = tracing::info_span!("records").in_scope(|| self.search(question));
        let (verdict, first) =
            (search.findings.verdict, search.findings.hits.first().map(|hit| hit.kind));
        let best =
            match (verdict == Verdict::Answer).then(|| self.library.hit(&search, 0)).flatten() {
                Some(sure) if sure.source != Source::Record || sure.pack != self.pack().id => {
                    Some(sure)
                }
                sure => self.legacy_choice(question, &search).or(sure),
            };
        let is_offer = verdict == Verdict::Offer && first == Some(Kind::Fact);
        let nearest = self.topics_of(&search, if is_offer { OFFERED_TOPICS } else { 0 });
        let top = (first == Some(Kind::Decline)).then(|| self.library.hit(&search, 0)).flatten();
        let is_grave = top.is_some_and(|top| PHRASES.has("grave-records", &top.record.id));
        self.spent.search = console.microseconds() - searching;
        self.reasons =
            Reasons::Searched { question: question.into(), search, went_to_model: false };

        // "It has rained all week" is near the record that declines the weather, but asks nothing.
        let is_open = best.as_ref().is_none_or(|found| found.record.kind == Kind::Decline);
        let generated = match self.own_model() {
            Some(place @ Place::Folder(_)) => {
                let is_small_talk = verdict == Verdict::Offer && first == Some(Kind::Golden);
                let is_its_turn = best.is_none() && (is_small_talk || self.pack().is_legacy);
                is_its_turn.then(|| self.basic_talk(&place, question, console))
            }
            _ => (is_open && !is_grave).then(|| self.small_talk(line, console)),
        };
        if let Some(reply) = generated.flatten() {
            // Like "thanks", small talk does not break a thread.
            return reply;
        } else if let Some(found) = best {
            return self.quote(found, question);
        }
        (self.topics, self.thread) = (Vec::new(), None);
        match () {
            () if !nearest.is_empty() => self.list(Source::None, say("offer", &[]), nearest),
            () if self.pack().is_legacy => Reply::new(Source::None, say("unknown-here", &[])),
            () => Reply::new(Source::None, say("unknown", &[])),
        }
    }

    /// The record that the whole question names, as in "xcopy", "hello" or "what does ver do".
    fn named(&mut self, question: &str) -> Option<Found> {
        let name = PHRASES.after("name-openers", question).unwrap_or(question);
        let name = PHRASES.before("name-closers", name).unwrap_or(name);
        self.library.by_name(question).or_else(|| {
            let found = (name != question).then(|| self.library.by_name(name))?;
            found.filter(|found| found.record.kind == Kind::Fact)
        })
    }

    /// A `GOLDEN.TXT` mostly rewords its pack's records, so a record, with its title, comes first.
    fn search(&mut self, question: &str) -> Search {
        let records = self.library.search(question, Scope::RecordsAndNotes);
        let mut shelves = self.library.packs().iter().flat_map(|pack| &pack.shelves);
        if records.findings.verdict != Verdict::Answer
            && shelves.any(|s| s.origin == Origin::Golden)
        {
            let golden = self.library.search(question, Scope::GoldenFiles);
            if golden.findings.verdict == Verdict::Answer {
                return golden;
            }
        }
        records
    }

    /// GPT2-BASIC's packs were written for its looser scoring, and their model would do worse than
    /// a near miss. So the fair matches in the active one are chosen among as it would choose.
    fn legacy_choice(&mut self, question: &str, search: &Search) -> Option<Found> {
        let active = self.pack().is_legacy.then(|| self.pack().id.clone())?;
        let hits = search.findings.hits.iter().enumerate();
        let fair =
            hits.filter(|(_, hit)| hit.kind == Kind::Fact && hit.words() >= FAIR_PERCENT_OF_WORDS);
        let rows =
            fair.filter_map(|(rank, hit)| Some((self.library.hit(search, rank)?, hit.record)));
        let own = rows.filter(|(found, _)| found.pack == active);
        let best =
            own.max_by_key(|(found, row)| (legacy::points(question, &found.record), Reverse(*row)));
        best.map(|(found, _)| found)
    }

    pub(super) fn reply_of(&mut self, found: &Found) -> Reply {
        let Found { pack, source, credit, record } = found;
        let related = record.related.iter().filter_map(|id| self.library.by_id(pack, id));
        Reply {
            pack: pack.clone(),
            id: (*source != Source::None).then(|| record.id.clone()),
            // A short typed note is its own title.
            title: if credit.is_empty() || record.body.trim_end_matches('.') == record.title {
                String::new()
            } else {
                record.title.clone()
            },
            credit: credit.clone(),
            topics: related.take(RELATED_TOPICS).map(Found::topic).collect(),
            ..Reply::new(*source, record.body.clone())
        }
    }

    /// Gives `found` as the answer to `question`.
    pub(super) fn quote(&mut self, found: Found, question: &str) -> Reply {
        let (reply, record) = (self.reply_of(&found), &found.record);
        // "Thanks" between a question and its follow-up does not break the thread.
        if record.kind == Kind::Fact || !reply.topics.is_empty() {
            self.topics = reply.topics.clone();
        }
        if record.kind == Kind::Fact {
            let unread = self.topics.clone().into();
            self.thread = Some(Thread { question: question.into(), found, unread });
        }
        reply
    }

    /// The best `count` facts that a search found.
    pub(super) fn topics_of(&mut self, search: &Search, count: usize) -> Vec<Topic> {
        let facts =
            search.findings.hits.iter().enumerate().filter(|(_, hit)| hit.kind == Kind::Fact);
        facts
            .take(count)
            .filter_map(|(rank, _)| self.library.hit(search, rank))
            .map(Found::topic)
            .collect()
    }

    /// Lists `topics` under `heading`, to be opened by number.
    pub(super) fn list(
        &mut self,
        source: Source,
        mut heading: String,
        topics: Vec<Topic>,
    ) -> Reply {
        for (number, Topic { pack, id, title }) in (1..).zip(&topics) {
            let owner = if pack.is_empty() { &say("note-label", &[]) } else { pack };
            heading += &format!("\n  {number}. {title} ({owner} {id})");
        }
        heading.extend(["\n", &say(if self.is_conversing { "pick" } else { "pick-by-id" }, &[])]);
        self.topics = topics.clone();
        Reply { topics, ..Reply::new(source, heading) }
    }
}
