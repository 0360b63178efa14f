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
    let count = request.split_whitespace().count();
    let has = |key| request.split([' ', ',']).any(|word| PHRASES.has(key, word));
    let tone = [Tone::Formal, Tone::Polite]
        .into_iter()
        .find(|tone| count <= LONGEST_REQUEST && has(tone.name()))?;
    let text = text.trim();
    let quoted = [['"', '"'], ['\u{201c}', '\u{201d}']].into_iter().find_map(|[open, close]| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains(close))
    });
    (count == 1 || has("rewrite-verbs")).then_some((tone, quoted.unwrap_or(text)))
}

/// Whether `line` asks for nothing, unless about the assistant itself. A model has the last word.
pub fn may_be_small_talk(line: &str) -> bool {
    if line.len() > LONGEST_LINE {
        return false;
    }
    let words = split(line);
    let asks = words.iter().enumerate().any(|(at, word)| {
        // "What a day" and "was great" ask nothing, but "what is" and "does it" do.
        let is_exclaimed =
            words.get(at + 1).is_some_and(|next| PHRASES.has("exclaimed", &next.key));
        word.key == "?"
            || (word.opens_sentence && PHRASES.has("question-words", &word.key) && !is_exclaimed)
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
            "",
        ];
        assert_eq!(barred.into_iter().find(|line| may_be_small_talk(line)), None);
    }
}
