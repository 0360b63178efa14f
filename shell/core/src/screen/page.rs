//! Wrapped text with links in it, which scrolls: the conversation, a record, or help.

use alloc::{collections::VecDeque, string::String, vec, vec::Vec};

use dossier_storage::visible;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthChar;

use super::{
    Action,
    paint::{Look, Painter, row, width},
};
use crate::{
    Style,
    output::{style_of, wrap},
};

/// Longer lines are hard to read.
const WIDEST: u16 = 110;

#[derive(Default)]
pub(super) struct Page {
    paragraphs: VecDeque<Paragraph>,
    /// The size that it was last drawn at.
    columns: u16,
    height: usize,
    /// The first row in view.
    top: usize,
    /// A paragraph to bring into view at the next drawing, and whether to put it at the top.
    sought: Option<(usize, bool)>,
    /// The paragraph that `show_from` named, until the user scrolls.
    anchor: Option<usize>,
    /// The link that Enter follows: its paragraph, and its place there.
    focus: Option<(usize, usize)>,
}

struct Paragraph {
    text: String,
    look: Look,
    links: Vec<(String, Action)>,
    /// Made when it is first drawn at a width.
    rows: Vec<Vec<Span>>,
}

enum Span {
    Text(String),
    Link(usize),
}

impl Paragraph {
    fn lay_out(&mut self, columns: u16) {
        let rows = wrap(&self.text, columns.into(), &|c| c.width().unwrap_or(1));
        let mut used = rows.last().map_or(0, |text| width(text));
        self.rows = rows.into_iter().map(|text| vec![Span::Text(text)]).collect();
        for (index, (label, _)) in self.links.iter().enumerate() {
            let needed = width(label).saturating_add(3);
            if used > 0 && used.saturating_add(needed) > columns {
                self.rows.push(Vec::new());
                used = 0;
            }
            self.rows.last_mut().into_iter().for_each(|row| row.push(Span::Link(index)));
            used = used.saturating_add(needed);
        }
    }
}

impl Page {
    pub(super) fn len(&self) -> usize {
        self.paragraphs.len()
    }

    /// Adds a paragraph for each line.
    pub(super) fn add(&mut self, text: &str, look: Look) {
        text.split('\n').for_each(|line| self.add_links(line, look, Vec::new()));
    }

    /// The same, with commands and warnings picked out.
    pub(super) fn add_body(&mut self, text: &str) {
        for line in text.split('\n') {
            self.add(
                line,
                match style_of(line) {
                    Style::Code => Look::Code,
                    Style::Warning => Look::Warning,
                    _ => Look::Text,
                },
            );
        }
    }

    pub(super) fn add_links(&mut self, text: &str, look: Look, mut links: Vec<(String, Action)>) {
        links.iter_mut().for_each(|(label, _)| *label = visible(label));
        self.paragraphs.push_back(Paragraph { text: text.into(), look, links, rows: Vec::new() });
    }

    /// Drops the paragraphs after the first `count`.
    pub(super) fn truncate(&mut self, count: usize) {
        self.paragraphs.truncate(count);
        self.focus = None;
    }

    /// Drops all but the last `count`.
    pub(super) fn keep_last(&mut self, count: usize) {
        self.paragraphs.drain(..self.paragraphs.len().saturating_sub(count));
        self.focus = None;
    }

    /// Scrolls to the end, but no further than keeps `paragraph` in view.
    pub(super) fn show_from(&mut self, paragraph: usize) {
        (self.sought, self.anchor) = (Some((paragraph, true)), Some(paragraph));
    }

    pub(super) fn scroll(&mut self, rows: isize) {
        (self.top, self.anchor) = (self.top.saturating_add_signed(rows), None);
    }

    pub(super) fn turn(&mut self, pages: isize) {
        self.scroll(pages * (self.height as isize - 1).max(1));
    }

    pub(super) fn focused(&self) -> Option<Action> {
        let (paragraph, link) = self.focus?;
        Some(self.paragraphs[paragraph].links[link].1.clone())
    }

    pub(super) fn drop_focus(&mut self) -> bool {
        self.focus.take().is_some()
    }

    /// Moves to the next link or the one before, and past the last to none. From none, it goes to
    /// the first at or after paragraph `start`, or back to the very last.
    pub(super) fn move_focus(&mut self, is_forward: bool, start: usize) {
        let all = self.paragraphs.iter().enumerate();
        let mut links =
            all.flat_map(|(at, paragraph)| (0..paragraph.links.len()).map(move |link| (at, link)));
        self.focus = match (self.focus, is_forward) {
            (None, true) => links.find(|&(at, _)| at >= start),
            (None, false) => links.next_back(),
            (Some(now), true) => links.find(|&link| link > now),
            (Some(now), false) => links.rfind(|&link| link < now),
        };
        self.sought = self.focus.map(|(paragraph, _)| (paragraph, false));
    }

    fn paragraph_at_top(&self) -> usize {
        let mut rows = 0;
        let reaches_top = |paragraph: &Paragraph| {
            rows += paragraph.rows.len();
            rows > self.top
        };
        self.paragraphs.iter().position(reaches_top).unwrap_or(0)
    }

    /// `bar` is the column for its scroll bar.
    pub(super) fn draw(&mut self, painter: &mut Painter, area: Rect, bar: Rect) {
        let (columns, mut total, mut sought) = (area.width.clamp(1, WIDEST), 0, 0..0);
        if self.sought.is_none() && (columns, area.height.into()) != (self.columns, self.height) {
            self.sought = Some((self.anchor.unwrap_or_else(|| self.paragraph_at_top()), true));
        }
        for (index, paragraph) in self.paragraphs.iter_mut().enumerate() {
            if columns != self.columns || paragraph.rows.is_empty() {
                paragraph.lay_out(columns);
            }
            if self.sought.is_some_and(|(at, _)| at == index) {
                sought = total..total + paragraph.rows.len();
            }
            total += paragraph.rows.len();
        }
        (self.columns, self.height) = (columns, area.height.into());
        let most = total.saturating_sub(self.height);
        self.top = most.min(match self.sought.take() {
            Some((_, true)) => sought.start,
            Some((_, false)) => {
                self.top.max(sought.end.saturating_sub(self.height)).min(sought.start)
            }
            None => self.top,
        });

        let rows = self
            .paragraphs
            .iter()
            .enumerate()
            .flat_map(|(at, p)| p.rows.iter().map(move |spans| (at, p, spans)));
        for (offset, (at, paragraph, spans)) in (0..area.height).zip(rows.skip(self.top)) {
            let mut rest = row(area, offset);
            for span in spans {
                rest = match span {
                    Span::Text(text) if paragraph.look == Look::Text => prose(painter, rest, text),
                    Span::Text(text) => painter.text(rest, text, paragraph.look),
                    Span::Link(link) => {
                        let (label, action) = &paragraph.links[*link];
                        let look =
                            if self.focus == Some((at, *link)) { Look::Focus } else { Look::Link };
                        let rest = super::paint::after(rest, u16::from(rest.x > area.x));
                        painter.link(rest, &["[", label, "]"].concat(), look, action.clone())
                    }
                };
            }
        }
        painter.scroll_bar(bar, self.top, most, [Action::Turn(-1), Action::Turn(1)]);
    }
}

/// Picks out Dossier's own commands, such as `:help`.
fn prose(painter: &mut Painter, mut area: Rect, mut text: &str) -> Rect {
    let starts = |text: &str, at: usize| {
        let bytes = text.as_bytes();
        bytes[at] == b':'
            && (at == 0 || bytes[at - 1] == b' ')
            && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
    };
    while let Some(start) = (0..text.len()).find(|&at| starts(text, at)) {
        let rest = text[start + 1..].trim_start_matches(|c: char| c.is_ascii_lowercase());
        area = painter.text(area, &text[..start], Look::Text);
        area = painter.text(area, &text[start..text.len() - rest.len()], Look::Code);
        text = rest;
    }
    painter.text(area, text, Look::Text)
}
