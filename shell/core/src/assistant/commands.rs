//! Lines that start with `:` or `/`.

use alloc::{string::String, vec::Vec};

use dossier_engine::Sampling;
use dossier_wording::nearest;

use super::{
    Assistant, first_word, history::History, library::Scope, plain, reports::Reasons, tell,
};
use crate::{
    Console, IS_FLOPPY,
    failure::{Failure, Result},
    reply::{Effect, Reply, Source, Topic},
    trace::{self, Course, Step, USUAL_STEPS},
    wording::{help_rows, say},
};

const FOUND_TOPICS: usize = 9;

type Command = fn(&mut Assistant, &str, &mut dyn Console) -> Result<Reply>;

const COMMANDS: [(&str, Command); 36] = [
    ("help", |_, _, _| tell("help", &[&help_rows("command-")])),
    ("packs", |assistant, _, _| Ok(plain(assistant.library.describe_packs()))),
    ("pack", |assistant, id, _| assistant.switch_pack(id)),
    ("model", if_whole(Assistant::switch_model)),
    ("trace", if_whole(Assistant::trace)),
    ("about", |assistant, _, _| Ok(plain(assistant.describe_pack()))),
    ("capabilities", |_, _, _| tell("capabilities", &[])),
    ("limits", |_, _, _| tell("limits", &[])),
    ("sources", |assistant, _, _| Ok(plain(assistant.describe_sources()))),
    ("status", |assistant, _, console| Ok(plain(assistant.describe_status(console)))),
    ("find", |assistant, words, _| assistant.find(words, Scope::RecordsAndNotes)),
    ("show", |assistant, name, _| assistant.show(name)),
    ("why", |assistant, _, _| Ok(plain(assistant.describe_reasons()))),
    ("note", |assistant, text, _| assistant.add_note(text)),
    ("notes", |assistant, words, _| assistant.notes(words)),
    ("import", Assistant::import),
    ("remember", |assistant, text, _| assistant.remember(text)),
    ("memory", |assistant, _, _| Ok(assistant.list_facts())),
    ("forget", |assistant, subject, _| assistant.forget(subject)),
    ("history", |assistant, _, _| Ok(plain(assistant.history.scroll(isize::MAX)))),
    ("up", |assistant, _, _| Ok(plain(assistant.history.scroll(-1)))),
    ("down", |assistant, _, _| Ok(plain(assistant.history.scroll(1)))),
    ("home", |assistant, _, _| Ok(plain(assistant.history.scroll(isize::MIN)))),
    ("end", |assistant, _, _| Ok(plain(assistant.history.scroll(isize::MAX)))),
    ("chats", |assistant, words, _| assistant.chats(words)),
    ("resume", |assistant, number, _| assistant.resume(number)),
    ("doctor", |assistant, words, _| assistant.doctor(words)),
    ("explain", |assistant, line, _| assistant.explain_line(line)),
    ("calc", |assistant, sum, _| assistant.calculate(sum)),
    ("summarize", Assistant::summarise_file),
    ("write", Assistant::write),
    ("save", |assistant, path, _| assistant.save(path)),
    ("print", |assistant, _, _| assistant.print()),
    ("screen", |_, _, _| Ok(Reply { effect: Effect::Screen, ..tell("on-screen", &[])? })),
    ("clear", |assistant, _, _| Ok(assistant.clear())),
    ("quit", |_, _, _| Ok(Reply { effect: Effect::Quit, ..tell("goodbye", &[])? })),
];

const fn if_whole(command: Command) -> Command {
    if IS_FLOPPY { |_, _, _| tell("not-on-floppy", &[]) } else { command }
}

const ALIASES: [(&str, &str); 8] = [
    ("?", "help"),
    ("h", "history"),
    ("u", "up"),
    ("d", "down"),
    ("cls", "clear"),
    ("exit", "quit"),
    ("q", "quit"),
    ("summarise", "summarize"),
];

pub(crate) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(name, _)| name)
}

impl Assistant {
    pub(super) fn command(
        &mut self,
        line: &str,
        console: &mut dyn Console,
    ) -> Option<Result<Reply>> {
        let (word, argument) = first_word(line);
        let typed = word.strip_prefix([':', '/'])?;
        // "/h switch of xcopy" is a question.
        let is_alias =
            |(alias, _): &&(&str, _)| *alias == typed && (argument.is_empty() || alias.len() > 4);
        let name = ALIASES.iter().find(is_alias).map_or(typed, |(_, name)| name);
        if let Some((_, command)) = COMMANDS.iter().find(|(known, _)| *known == name) {
            return Some(command(self, argument, console));
        }
        // So are a smiley, and a DOS switch that is nothing like a command.
        if name.len() < 2 || !name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        match nearest(name, &mut command_names()) {
            Some(near) if word.starts_with(':') || name.len() > 3 => {
                Some(tell("near-command", &[&word, &near]))
            }
            _ => word.starts_with(':').then(|| tell("no-command", &[&word])),
        }
    }

    fn trace(&mut self, prompt: &str, console: &mut dyn Console) -> Result<Reply> {
        let steps: Vec<String> =
            self.course(prompt, console)?.steps.iter().map(Step::describe).collect();
        Ok(plain(steps.join("\n\n")))
    }

    /// What the current model does with `prompt`.
    pub(crate) fn course(&mut self, prompt: &str, console: &mut dyn Console) -> Result<Course> {
        if prompt.trim().is_empty() {
            return Err(Failure::usage("trace-what", &[]));
        }
        let mut steps = Vec::new();
        self.with_model(&self.current_model(), console, |model, console| {
            trace::run(model, prompt, Sampling::GREEDY, USUAL_STEPS, &mut |step| {
                steps.push(step);
                !console.interrupted()
            })
        });
        let fault = || {
            self.library.faults.pop().map_or(Failure::failed("trace-none", &[]), Failure::Failed)
        };
        Course::new(steps).ok_or_else(fault)
    }

    fn switch_pack(&mut self, id: &str) -> Result<Reply> {
        if !id.is_empty() {
            self.library.active = self.library.find_pack(id).map_err(Failure::Usage)?;
        }
        tell("pack-active", &[&self.pack().id, &self.pack().title])
    }

    pub(super) fn find(&mut self, words: &str, scope: Scope) -> Result<Reply> {
        if words.is_empty() {
            return tell("find-what", &[]);
        }
        let mut search = self.library.search(words, scope);
        search.findings.hits.retain(|hit| hit.words() > 0);
        match self.topics_of(&search, FOUND_TOPICS) {
            topics if topics.is_empty() => tell("find-none", &[]),
            topics => Ok(self.list(Source::Command, say("found", &[]), topics)),
        }
    }

    /// Takes `ID`, or `PACK ID` as a source line gives it.
    pub(super) fn show(&mut self, name: &str) -> Result<Reply> {
        if name.is_empty() {
            return tell("show-what", &[]);
        }
        let (pack, id) = name.rsplit_once(' ').unwrap_or(("", name));
        let topic = Topic { pack: pack.trim_end().into(), id: id.into(), title: String::new() };
        self.open(&topic).map_or_else(|| tell("no-record", &[&name]), Ok)
    }

    pub(super) fn clear(&mut self) -> Reply {
        (self.topics, self.thread, self.reasons) = (Vec::new(), None, Reasons::None);
        (self.history, self.chat.number, self.last_answer) = (History::default(), None, None);
        self.talker.turns.clear();
        Reply { effect: Effect::Clear, ..plain(say("cleared", &[])) }
    }
}
