//! The tool stage: lines that the doctor, the calculator, the explainer, the summariser or the rewriter claims.

use alloc::{string::String, vec::Vec};

use dossier_kb::Kind;
use dossier_notes::Reader;
use dossier_talk::rewrite_request;
use dossier_tools::{calculate, explain, summarise};

use super::{Assistant, LONGEST_QUESTION, canonical, reports::Reasons, tell};
use crate::{
    Console,
    checkup::Checkup,
    cli::Arguments,
    failure::{Failure, Result},
    reply::{Reply, Source, Topic},
    wording::{PHRASES, say},
};

/// In bytes.
const LARGEST_SUMMARISED: u64 = 1024 * 1024;

impl Assistant {
    /// `typed` is the line with its own line ends.
    pub(super) fn tool(
        &mut self,
        typed: &str,
        line: &str,
        console: &mut dyn Console,
    ) -> Option<Result<Reply>> {
        let mut request = canonical(line);
        while let Some(rest) = PHRASES.after("polite-openers", request) {
            request = rest;
        }
        let request = PHRASES.before("polite-closers", request).unwrap_or(request);
        let is_checkup = PHRASES.after("doctor-openers", request).is_some_and(|files| {
            files
                .split([' ', ','])
                .all(|word| word.is_empty() || PHRASES.has("doctor-subjects", word))
        });
        let form = PHRASES.after("write-openers", request).filter(|_| self.is_conversing);
        if let Some(text) = PHRASES.after("summary-openers", typed) {
            Some(self.summarise(text, say("source-text", &[]), console))
        } else if let Some((tone, text)) = rewrite_request(line) {
            Some(Ok(self.rewrite(tone, text, console)))
        } else if is_checkup {
            Some(self.doctor(""))
        } else if let Some(name) = form.filter(|name| self.form(name, console).is_some()) {
            Some(self.write(name, console))
        } else if let Some(answer) = calculate(line.trim_end_matches(['.', '?', ' '])) {
            Some(Ok(self.worked_out(answer, say("source-calculator", &[]), Vec::new())))
        } else {
            // A closing dot may be part of a command, as in "del *.".
            self.explain(
                line.strip_suffix('?')
                    .filter(|rest| !rest.ends_with(['/', '?', '.']))
                    .unwrap_or(line),
            )
            .map(Ok)
        }
    }

    pub(super) fn calculate(&mut self, sum: &str) -> Result<Reply> {
        let answer =
            calculate(&["=", sum].concat()).ok_or_else(|| Failure::failed("calc-what", &[]))?;
        Ok(self.worked_out(answer, say("source-calculator", &[]), Vec::new()))
    }

    pub(super) fn explain_line(&mut self, line: &str) -> Result<Reply> {
        let explained = self.explain(&["explain ", line].concat());
        let overview = || Some(self.library.by_name(line)?).map(|found| self.quote(found, line));
        explained.or_else(overview).ok_or_else(|| Failure::failed("explain-what", &[]))
    }

    fn explain(&mut self, question: &str) -> Option<Reply> {
        let mut used: Vec<Topic> = Vec::new();
        let text = explain(question, &mut |name| {
            let found =
                self.library.by_name(name).filter(|found| found.record.kind == Kind::Fact)?;
            let (record, topic) = (found.record.clone(), found.topic());
            used.extend((!used.contains(&topic)).then_some(topic));
            Some(record)
        })?;
        let names: Vec<String> =
            used.iter().map(|topic| [&topic.pack, " ", &topic.id].concat()).collect();
        Some(self.worked_out(text, say("source-records", &[&names.join(", ")]), used))
    }

    pub(super) fn doctor(&mut self, words: &str) -> Result<Reply> {
        let arguments = Arguments::of_command(words, &self.machine)?;
        let checkup = Checkup::new(
            &arguments.words,
            arguments.encoding.unwrap_or(self.encoding),
            &self.machine,
        )?;
        let mut text = checkup.report();
        if arguments.wants_fix {
            text += &checkup.write_fixes(&self.machine)?;
        }
        Ok(self.worked_out(text, String::new(), Vec::new()))
    }

    pub(super) fn summarise_file(
        &mut self,
        words: &str,
        console: &mut dyn Console,
    ) -> Result<Reply> {
        let arguments = Arguments::of_command(words, &self.machine)?;
        let [path] = &arguments.words[..] else { return tell("summarize-what", &[]) };
        let file = self.machine.current.open(path)?;
        if file.size() > LARGEST_SUMMARISED {
            return Err(file
                .invalid(say("too-long-to-summarize", &[&(LARGEST_SUMMARISED >> 20)]))
                .into());
        }
        let (encoding, remedy) =
            (arguments.encoding.unwrap_or(self.encoding), say("encoding-remedy", &[]));
        let text = Reader { encoding, remedy: &remedy, html: self.machine.html }
            .text(&self.machine.current, path)?;
        self.summarise(&text, say("source-file", &[path]), console)
    }

    fn summarise(
        &mut self,
        text: &str,
        credit: String,
        console: &mut dyn Console,
    ) -> Result<Reply> {
        let is_short = (1..=LONGEST_QUESTION).contains(&text.len());
        if let Some(reply) = is_short.then(|| self.model_summary(text, console)).flatten() {
            return Ok(reply);
        }
        let meaning = self.library.searcher.meaning();
        match summarise(text, &|term| meaning.weight(term)) {
            sentences if sentences.is_empty() => tell("summarize-what", &[]),
            sentences => Ok(self.worked_out(sentences.join("\n"), credit, Vec::new())),
        }
    }

    fn worked_out(&mut self, text: String, credit: String, topics: Vec<Topic>) -> Reply {
        (self.topics, self.thread) = (topics.clone(), None);
        self.reasons = Reasons::Told(say("why-tool", &[]));
        Reply { credit, topics, ..Reply::new(Source::Tool, text) }
    }
}
