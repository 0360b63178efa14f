//! What the assistant can tell of itself.

use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

use dossier_kb::Verdict;
use dossier_packs::Pack;

use super::{
    Assistant,
    library::{Library, Search},
};
use crate::{Console, VERSION, loader::describe_footprint, wording::say};

const EXPLAINED_HITS: usize = 3;

/// How the last answer was chosen.
pub(super) enum Reasons {
    None,
    Told(String),
    Searched { question: String, search: Search, went_to_model: bool },
}

impl Library {
    pub(crate) fn describe_packs(&self) -> String {
        let row = |(place, pack): (usize, &Pack)| {
            let mark = if place == self.active { '*' } else { ' ' };
            let (id, count) = (format!("{:8}", pack.id), format!("{:5}", record_count(pack)));
            say("pack-row", &[&mark, &id, &count, &pack.title])
        };
        self.packs().iter().enumerate().map(row).collect::<Vec<_>>().join("\n")
    }
}

pub(crate) fn record_count(pack: &Pack) -> usize {
    pack.shelves.iter().map(|shelf| shelf.base.count()).sum()
}

impl Assistant {
    /// How sure the last search was, in percent. An exact name is certain.
    pub(crate) fn confidence(&self) -> i32 {
        match &self.reasons {
            Reasons::Searched { search, .. } => search.findings.confidence,
            _ => 100,
        }
    }

    pub(super) fn describe_pack(&mut self) -> String {
        let mut parts = vec![say("pack-active", &[&self.pack().id, &self.pack().title])];
        match self.pack().usage() {
            Ok(usage) => parts.extend(usage.map(|text| text.trim_ascii_end().into())),
            Err(error) => self.library.faults.push(error.to_string()),
        }
        parts.push(say("about", &[&VERSION]));
        parts.join("\n\n")
    }

    pub(super) fn describe_sources(&self) -> String {
        let mut lines = vec![say("sources", &[])];
        for pack in self.library.packs() {
            for shelf in &pack.shelves {
                let id = format!("  {:8}", pack.id);
                lines.push(say("sources-row", &[&id, &shelf.path, &shelf.base.count()]));
            }
        }
        let notes = &self.library.notes;
        let has_notes = !notes.segments().is_empty();
        lines.extend(has_notes.then(|| say("sources-notes", &[&notes.folder().path()])));
        let model = self.own_model().map(|place| place.path());
        lines.extend(model.map(|path| say("sources-model", &[&self.pack().id, &path])));
        lines.extend(
            self.thread
                .iter()
                .map(|last| say("sources-last", &[&last.found.record.title, &last.found.credit])),
        );
        lines.join("\n")
    }

    pub(super) fn describe_status(&self, console: &dyn Console) -> String {
        let saving = match self.chat.number {
            _ if self.is_private => say("status-private", &[]),
            Some(number) => say("status-chat", &[&number]),
            None => say("status-unsaved", &[]),
        };
        let mut lines = vec![
            say("pack-active", &[&self.pack().id, &self.pack().title]),
            say("status-home", &[&self.machine.home.resolve(""), &self.facts.all().len()]),
            saving,
        ];
        lines.extend(self.last_answer.iter().map(|last| {
            let id = last.id.as_deref().unwrap_or("-");
            say("status-last", &[&last.source.name(), &id, &self.confidence()])
        }));
        lines.push(self.loader.describe_machine(console));
        lines.extend(self.talker.footprint().map(describe_footprint));
        lines.join("\n")
    }

    pub(super) fn describe_reasons(&mut self) -> String {
        let (question, search, went_to_model) = match &self.reasons {
            Reasons::None => return say("no-history", &[]),
            Reasons::Told(reason) => return reason.clone(),
            Reasons::Searched { question, search, went_to_model } => {
                (question, search, went_to_model)
            }
        };
        let findings = &search.findings;
        let corrections = findings.corrections.iter();
        let mut lines: Vec<_> =
            corrections.map(|(typed, meant)| say("why-corrected", &[typed, meant])).collect();
        lines.push(match findings.terms.is_empty() {
            true => say("why-no-terms", &[question]),
            false => say("why-terms", &[&findings.terms.join(" ")]),
        });
        for (rank, hit) in findings.hits.iter().enumerate().take(EXPLAINED_HITS) {
            let Some(found) = self.library.hit(search, rank) else { continue };
            let pack = format!(
                "  {}",
                if found.pack.is_empty() { say("note-label", &[]) } else { found.pack }
            );
            lines.push(say("why-hit", &[&pack, &found.record.id, &hit.words(), &hit.meaning()]));
        }
        let verdict = match findings.verdict {
            Verdict::Answer => "why-answer",
            Verdict::Offer => "why-offer",
            Verdict::Decline => "why-decline",
        };
        lines.extend(findings.hits.first().map(|_| say(verdict, &[&findings.confidence])));
        lines.extend(went_to_model.then(|| say("why-model", &[])));
        lines.join("\n")
    }
}
