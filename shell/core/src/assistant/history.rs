//! The start of each line and reply in this conversation, a page at a time.

use alloc::{collections::VecDeque, format, string::String, vec::Vec};

use crate::wording::say;

const KEPT_TURNS: usize = 96;
const PAGE_TURNS: usize = 10;

#[derive(Default)]
pub(super) struct History {
    turns: VecDeque<[String; 2]>,
    /// How many pages before the last the view is.
    pages_back: usize,
}

impl History {
    pub(super) fn add(&mut self, line: &str, reply: &str) {
        self.turns.drain(..self.turns.len().saturating_sub(KEPT_TURNS - 1));
        self.turns.push_back([line, reply].map(opening));
        self.pages_back = 0;
    }

    pub(super) fn last_line(&self) -> Option<&str> {
        self.turns.back().map(|[line, _]| &**line)
    }

    pub(super) fn last_page(&self) -> Vec<&[String; 2]> {
        self.turns.range(self.turns.len().saturating_sub(PAGE_TURNS)..).collect()
    }

    /// Moves the view towards the latest turn by `pages`, and shows it.
    pub(super) fn scroll(&mut self, pages: isize) -> String {
        let count = self.turns.len();
        if count == 0 {
            return say("no-history", &[]);
        }
        let back = self.pages_back.saturating_add_signed(pages.saturating_neg());
        self.pages_back = back.min((count - 1) / PAGE_TURNS);
        let end = (count - self.pages_back * PAGE_TURNS).max(PAGE_TURNS.min(count));
        let start = end.saturating_sub(PAGE_TURNS);
        let turns =
            self.turns.range(start..end).map(|[line, reply]| format!("> {line}\n  {reply}"));
        let place =
            (count > PAGE_TURNS).then(|| say("history-page", &[&(start + 1), &end, &count]));
        turns.chain(place).collect::<Vec<_>>().join("\n")
    }
}

/// The first line of `text`, cut to fit a row of a list.
pub(super) fn opening(text: &str) -> String {
    const LONGEST: usize = 70;
    let line = text.lines().next().unwrap_or_default();
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => [&line[..end], "..."].concat(),
        None => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_is_full_and_the_view_stops_at_both_ends() {
        let mut history = History::default();
        (1..=100).for_each(|number| history.add(&format!("q{number}"), "a"));
        for (pages, first) in
            [(1, 91), (-1, 81), (isize::MIN, 5), (-1, 5), (1, 11), (isize::MAX, 91)]
        {
            let page = history.scroll(pages);
            assert!(page.starts_with(&format!("> q{first}\n")), "{page}");
            assert_eq!(page.matches("> q").count(), PAGE_TURNS);
        }
    }
}
