use alloc::{string::String, vec::Vec};

use dossier_storage::visible;

/// A space at which a row does not break.
pub(super) const TIE: char = '\u{a0}';

/// Breaks a paragraph into rows of at most `width` columns, each with the paragraph's indent.
pub(crate) fn wrap(paragraph: &str, width: usize, measure: &dyn Fn(char) -> usize) -> Vec<String> {
    let paragraph = visible(paragraph);
    let mut rest = paragraph.trim_ascii();
    let indent = (paragraph.len() - paragraph.trim_ascii_start().len()).min(width / 2);
    let mut rows = Vec::new();
    while !rest.is_empty() {
        let mut used = indent;
        let overflow = rest.char_indices().find(|&(at, c)| {
            used += measure(c);
            used > width && at > 0
        });
        let end = overflow.map_or(rest.len(), |(at, _)| {
            rest.as_bytes()[..=at].iter().rposition(|&byte| byte == b' ').unwrap_or(at)
        });
        let untied = rest[..end].trim_ascii_end().chars().map(|c| if c == TIE { ' ' } else { c });
        rows.push(core::iter::repeat_n(' ', indent).chain(untied).collect());
        rest = rest[end..].trim_ascii_start();
    }
    rows.resize(rows.len().max(1), String::new());
    rows
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn rows_break_at_spaces_and_keep_their_indent() {
        assert_eq!(
            wrap("  one two  three 4\u{a0}four", 11, &|_| 1),
            ["  one two", "  three", "  4 four"]
        );
        assert_eq!(wrap("\x1b[2J\u{9b}", 9, &|_| 1), ["^[[2J?"]);
    }

    proptest! {
        #[test]
        fn rows_fit_and_lose_nothing(text in "[ a-c漢\x1b]{0,80}", width in 1..30usize) {
            let measure = |c: char| if c.is_ascii() { 1 } else { 2 };
            let rows = wrap(&text, width, &measure);
            for row in &rows {
                let is_one_character = row.trim().chars().count() == 1;
                prop_assert!(row.chars().map(measure).sum::<usize>() <= width || is_one_character);
            }
            prop_assert_eq!(rows.concat().replace(' ', ""), text.replace(' ', "").replace('\x1b', "^["));
        }
    }
}
