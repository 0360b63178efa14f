//! The main window: the conversation, and the line that is being typed.

use alloc::{format, string::String, vec::Vec};

use dossier_talk::rewrite_request;
use ratatui::{layout::Rect, widgets::BorderType};
use unicode_width::UnicodeWidthChar;

use super::{
    Action, WORDS,
    page::Page,
    paint::{Look, Painter, after, inside, row},
};
use crate::{
    Key, LineEditor, Typed,
    assistant::Assistant,
    editor::LONGEST_LINE,
    reply::{Reply, Source, Topic},
};

#[derive(Default)]
pub(super) struct Chat {
    pub(super) page: Page,
    editor: LineEditor,
    /// The paragraph of the last question.
    latest: usize,
    /// The paragraph of the last answer's actions, which hold only until the next line.
    actions: Option<usize>,
    /// The first character of the line that is in view.
    scroll: usize,
    title: String,
    prompt: String,
    /// What Tab could complete the line to, until the next key.
    choices: String,
}

impl Chat {
    /// Starts afresh, with the active pack's emblem.
    pub(super) fn welcome(&mut self, assistant: &Assistant) {
        (self.page, self.latest, self.actions) = (Page::default(), 0, None);
        add_emblem(&mut self.page, assistant, assistant.pack_place());
        self.page.add(&format!("{}\n", WORDS.say("welcome", &[])), Look::Text);
        let examples =
            WORDS.phrases("examples").map(|line| (line.into(), Action::Send(line.into())));
        self.page.add_links(&WORDS.say("try", &[]), Look::Aside, examples.collect());
    }

    /// Adds the turns that were taken before the screen opened. Only the last answer is kept whole.
    pub(super) fn catch_up(&mut self, assistant: &Assistant) {
        let (turns, answer) = assistant.recent_turns();
        for (at, [line, opening]) in turns.iter().enumerate() {
            self.editor.remember(line);
            self.add_question(line, usize::MAX);
            match answer.filter(|_| at + 1 == turns.len()) {
                Some(answer) => self.add_reply(answer, assistant),
                None => self.page.add(opening, Look::Text),
            }
        }
    }

    pub(super) fn follow_pack(&mut self, assistant: &Assistant) {
        let pack = assistant.pack();
        self.title = format!("{} {}: {}", pack.icon(), pack.id, pack.title);
        self.prompt = format!("{}> ", if assistant.is_waiting() { "" } else { &pack.id });
    }

    /// `kept` is how many paragraphs there is memory for.
    pub(super) fn add_question(&mut self, line: &str, kept: usize) {
        self.drop_actions();
        self.page.keep_last(kept);
        self.page.add("", Look::Text);
        self.latest = self.page.len();
        self.page.add(&[&self.prompt, line].concat(), Look::Question);
        self.page.show_from(self.latest);
    }

    pub(super) fn drop_actions(&mut self) {
        self.page.truncate(self.actions.take().unwrap_or(usize::MAX));
    }

    pub(super) fn add_warning(&mut self, text: &str) {
        self.drop_actions();
        self.page.add(text.trim_end(), Look::Warning);
        self.page.show_from(self.page.len() - 1);
    }

    pub(super) fn add_reply(&mut self, reply: &Reply, assistant: &Assistant) {
        add_answer(&mut self.page, reply, &|topic| {
            Action::Send(format!(":show {} {}", topic.pack, topic.id))
        });
        if !reply.credit.is_empty() && !reply.is_small_talk && !assistant.is_waiting() {
            self.actions = Some(self.page.len());
            self.page.add_links("", Look::Aside, actions(reply, &assistant.pack().actions));
        }
        self.page.show_from(self.latest);
    }

    /// Puts `start` before whatever has been typed, unless that is a command already.
    pub(super) fn start_line(&mut self, start: &str) {
        let typed: String = self.editor.line().0.iter().collect();
        let text = rewrite_request(&typed).map_or(&*typed, |(_, text)| text);
        self.editor.replace(&[start, if typed.starts_with(':') { "" } else { text }].concat());
    }

    pub(super) fn paste(&mut self, text: &str, assistant: &Assistant) {
        if self.editor.line().0.len() + text.chars().count() > LONGEST_LINE {
            return self.add_warning(&WORDS.say("too-long", &[&LONGEST_LINE]));
        }
        for c in text.replace("\r\n", "\n").chars() {
            self.press(Key::Char(if c.is_whitespace() { ' ' } else { c }), assistant);
        }
    }

    pub(super) fn press(&mut self, key: Key, assistant: &Assistant) -> Action {
        let is_command = matches!(self.editor.line().0, [':' | '/', ..]);
        self.choices.clear();
        if key == Key::Tab && is_command {
            let lines = assistant.completer().complete(&String::from_iter(self.editor.line().0));
            self.choices = if lines.len() > 1 { lines.join("  ") } else { String::new() };
        }
        match (key, self.page.focused()) {
            (Key::PageUp, _) => self.page.turn(-1),
            (Key::PageDown, _) => self.page.turn(1),
            (Key::Tab, None) if !is_command => self.page.move_focus(true, self.latest),
            (Key::Tab | Key::Right | Key::Down, Some(_)) => self.page.move_focus(true, self.latest),
            (Key::BackTab, _) | (Key::Left | Key::Up, Some(_)) => {
                self.page.move_focus(false, self.latest)
            }
            (Key::Enter, Some(action)) => {
                self.page.drop_focus();
                return action;
            }
            (Key::Escape, Some(_)) => _ = self.page.drop_focus(),
            _ => {
                self.page.drop_focus();
                return match self.editor.press(key, &assistant.completer(), 1, &mut String::new()) {
                    Some(Typed::Line(line)) => Action::Send(line),
                    Some(Typed::End) => Action::Open("leave".into()),
                    Some(Typed::Cancelled) => Action::Open("cancel".into()),
                    None => Action::Nothing,
                };
            }
        }
        Action::Nothing
    }

    pub(super) fn draw(&mut self, painter: &mut Painter, area: Rect) {
        let inner = painter.frame(area, &self.title, BorderType::Double, Look::Frame);
        let text = Rect { height: inner.height - 2, ..inside(inner, 1, 0) };
        self.page.draw(painter, text, Rect { x: inner.right(), width: 1, ..text });
        let rule = row(area, area.height - 3);
        painter.fill(rule, "\u{2500}", Look::Frame);
        painter.text(rule, "\u{255f}", Look::Frame);
        painter.text(inside(rule, 2, 0), &self.choices, Look::Link);
        painter.text(after(rule, rule.width - 1), "\u{2562}", Look::Frame);

        let field =
            painter.text(row(inside(inner, 1, 0), inner.height - 1), &self.prompt, Look::Question);
        let (line, cursor) = self.editor.line();
        let columns =
            |from: usize| line[from..cursor].iter().map(|c| c.width().unwrap_or(1)).sum::<usize>();
        self.scroll = self.scroll.min(cursor.saturating_sub(usize::from(field.width) / 4));
        while self.scroll < cursor && columns(self.scroll) >= field.width.into() {
            self.scroll += 1;
        }
        let shown: String = line[self.scroll..].iter().collect();
        painter.text(field, &shown, if shown.starts_with(':') { Look::Code } else { Look::Title });
        painter.cursor = self
            .page
            .focused()
            .is_none()
            .then_some((field.x + columns(self.scroll) as u16, field.y));
    }
}

/// A reply, its source, and links to its topics.
pub(super) fn add_answer(page: &mut Page, reply: &Reply, open: &dyn Fn(&Topic) -> Action) {
    if !reply.title.is_empty() {
        page.add(&[&reply.title, "\n"].concat(), Look::Title);
    }
    page.add_body(&reply.body);
    if !reply.credit.is_empty() {
        page.add(&["\n", &reply.credit].concat(), Look::Aside);
    }
    // A list has its titles in the body already.
    let is_listed = reply.id.is_none() && reply.source != Source::Tool;
    let label =
        |number, topic: &Topic| if is_listed { format!("{number}") } else { topic.title.clone() };
    let links: Vec<_> = (1..)
        .zip(&reply.topics)
        .map(|(number, topic)| (label(number, topic), open(topic)))
        .collect();
    if !links.is_empty() {
        page.add_links(
            &if is_listed { String::new() } else { WORDS.say("see-also", &[]) },
            Look::Aside,
            links,
        );
    }
}

pub(super) fn add_emblem(page: &mut Page, assistant: &Assistant, place: usize) {
    let pack = &assistant.packs()[place];
    // A row of art must not lose its spaces to wrapping.
    page.add(&pack.sprite().replace(' ', "\u{a0}"), Look::Link);
    page.add(&format!("\n{}: {}\n", pack.id, pack.title), Look::Title);
}

fn actions(reply: &Reply, labels: &str) -> Vec<(String, Action)> {
    let applies = |label: &&str| {
        !label.is_empty() && (!label.eq_ignore_ascii_case("more") || !reply.topics.is_empty())
    };
    let own = labels.split(',').map(str::trim).filter(applies).map(|label| {
        let mut rows = WORDS.phrases("actions").filter_map(|row| row.split_once(';'));
        let spaced = label.replace('_', " ");
        let template = rows.find(|(known, _)| known.eq_ignore_ascii_case(label)).map(|row| row.1);
        let action = template.map_or(Action::Send(spaced.clone()), |t| {
            Action::parse(t, [&reply.body, &reply.title])
        });
        (spaced, action)
    });
    let shared = WORDS.phrases("answer-actions").filter_map(|row| row.split_once(';'));
    // Only a record or a note has a source to look into.
    shared
        .skip(usize::from(reply.id.is_none()))
        .map(|(label, action)| (label.into(), Action::parse(action, ["", ""])))
        .chain(own)
        .collect()
}
