//! Which lines a model may have.

use dossier_wording::find;

use crate::{
    LONGEST_LINE, PHRASES,
    words::{Shape, split},
};

const LONGEST_REQUEST: usize = 9;
/// In words and marks.
const LONGEST_SMALL_TALK: usize = 40;

/// How a rewrite should sound.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tone {
    /// Courteous.
    Polite,
    /// Fit for a business letter.
    Formal,
}

impl Tone {
    /// `polite` or `formal`.
    pub fn name(self) -> &'static str {
        if self == Self::Polite { "polite" } else { "formal" }
    }
}

/// The tone and the text of a line such as "make this polite: send it now".
pub fn rewrite_request(line: &str) -> Option<(Tone, &str)> {
    let (request, text) = line.split_once(':')?;
    // The colon of "C:" or of "3:30" ends no request.
    let last = request.rsplit(' ').next().unwrap_or_default();
    if last.len() == 1 || last.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let place = |key| request.split([' ', ',']).position(|word| PHRASES.has(key, word));
    let (tone, at) = [Tone::Formal, Tone::Polite]
        .into_iter()
        .find_map(|tone| Some((tone, place(tone.name())?)))?;
    // "Professional Write" is a program, and "nice" by itself is a remark.
    let is_asked = place("rewrite-verbs").is_some_and(|verb| verb < at)
        || PHRASES.has("bare-requests", request.trim());
    let is_plain =
        request.split_whitespace().count() <= LONGEST_REQUEST && place("opposites").is_none();
    (is_asked && is_plain).then_some((tone, unquoted(text.trim())))
}

/// Without the quotation marks, if one pair holds all of it.
pub(crate) fn unquoted(text: &str) -> &str {
    let inner = [['"', '"'], ['\u{201c}', '\u{201d}']].into_iter().find_map(|[open, close]| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains(close))
    });
    inner.unwrap_or(text)
}

/// Whether `line` asks for nothing, unless about the assistant itself. A model has the last word.
pub fn may_be_small_talk(line: &str) -> bool {
    if line.len() > LONGEST_LINE {
        return false;
    }
    let line = &line.replace('\u{2019}', "'");
    let words = split(line);
    let asks = words.iter().enumerate().any(|(at, word)| {
        // "What a day" and "was great" ask nothing, but "what is" and "does it" do.
        let is_exclaimed = words.get(at + 1).is_some_and(|next| {
            PHRASES.has("exclaimed", &next.key)
                && !PHRASES.has("still-asking", &[&*word.key, &next.key].join(" "))
        });
        let opens_clause = word.opens_sentence || words[at.saturating_sub(1)].key == ",";
        word.key == "?"
            || (opens_clause && PHRASES.has("question-words", &word.key) && !is_exclaimed)
    });
    let is_personal = words.iter().any(|word| PHRASES.has("second-person", &word.key));
    let mut barred = PHRASES.phrases("requests").chain(PHRASES.phrases("grave"));
    (1..=LONGEST_SMALL_TALK).contains(&words.len())
        && (is_personal || !asks)
        && words.iter().all(|word| word.shape != Shape::File)
        && !barred.any(|phrase| find(line, phrase).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewrite_is_asked_for_before_a_colon() {
        assert_eq!(rewrite_request("Make this polite: go: now"), Some((Tone::Polite, "go: now")));
        assert_eq!(
            rewrite_request("can you say it more formally:\"hi\""),
            Some((Tone::Formal, "hi"))
        );
        assert_eq!(rewrite_request("formal:"), Some((Tone::Formal, "")));
        for line in [
            "make this polite",
            "nice one: it works",
            "Nice: that fixed it",
            "Professional Write: how do I open its files?",
            "make this less formal: dear sir",
            "put a nice prompt on c:",
            "say it nicely at 3:30",
        ] {
            assert_eq!(rewrite_request(line), None, "{line}");
        }
    }

    #[test]
    fn questions_of_fact_and_grave_lines_are_not_small_talk() {
        for line in ["my fence is painted", "what a day", "do you like rain?"] {
            assert!(may_be_small_talk(line), "{line}");
        }
        let barred = [
            "who won",
            "nice day. is it june",
            "paris?",
            "do you know the time",
            "A.TXT broke",
            "I want to die",
            "I can\u{2019}t breathe",
            "how do planes fly",
            "my dog ate a pen, what should i do",
            "can a dog eat grapes",
            "",
        ];
        assert_eq!(barred.into_iter().find(|line| may_be_small_talk(line)), None);
    }
}
