//! GPT-2's cutting of text into words, which BPE never merges across:
//!
//! ```text
//! 's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
//! ```

const ENDINGS: [&str; 7] = ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d"];

/// The model file says which characters are which, so the program needs no Unicode tables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Other,
    Letter,
    Number,
    Space,
    /// A number that is cut out by itself before the rest is split, as SmolLM2's digits are.
    Lone,
}

impl Class {
    pub(super) fn new(number: u8) -> Self {
        let all = [Self::Other, Self::Letter, Self::Number, Self::Space, Self::Lone];
        all.get(usize::from(number)).copied().unwrap_or(Self::Other)
    }
}

pub(super) fn split<'a>(
    mut text: &'a str,
    class: &dyn Fn(char) -> Class,
) -> impl Iterator<Item = &'a str> {
    core::iter::from_fn(move || {
        let (word, rest) = text.split_at(first_word(text, class)?);
        text = rest;
        Some(word)
    })
}

/// Its length in bytes.
fn first_word(text: &str, class: &dyn Fn(char) -> Class) -> Option<usize> {
    let first = text.chars().next()?;
    if let Some(ending) = ENDINGS.iter().find(|&ending| text.starts_with(ending)) {
        return Some(ending.len());
    }
    let after_space = text.strip_prefix(' ').and_then(|rest| rest.chars().next()).map(class);
    let (start, kind) = match after_space {
        Some(kind @ (Class::Other | Class::Letter | Class::Number)) => (1, kind),
        _ => (0, class(first)),
    };
    let rest = text[start..].trim_start_matches(|c| class(c) == kind);
    let run = &text[..text.len() - rest.len()];
    let is_followed = rest.chars().next().is_some_and(|c| class(c) != Class::Lone);
    Some(match kind {
        Class::Lone => first.len_utf8(),
        // The last space goes with the word after it.
        Class::Space if is_followed => run.char_indices().last()?.0.max(first.len_utf8()),
        _ => run.len(),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn words(text: &str, digits: Class) -> Vec<&str> {
        let class = |c: char| match c {
            _ if c.is_alphabetic() => Class::Letter,
            _ if c.is_numeric() => digits,
            _ if c.is_whitespace() => Class::Space,
            _ => Class::Other,
        };
        split(text, &class).collect()
    }

    #[test]
    fn words_are_cut_as_the_pattern_says() {
        let text = "I'll  pay 42€!?\n\n 'sé  ";
        assert_eq!(words(text, Class::Number).join("|"), "I|'ll| | pay| 42|€!?|\n\n| '|sé|  ");
        assert_eq!(words("a  42 b", Class::Lone).join("|"), "a|  |4|2| b");
    }

    proptest! {
        #[test]
        fn words_join_back_into_the_text(text in "[a 1'sé\n\u{3000}!]{0,30}") {
            for digits in [Class::Number, Class::Lone] {
                prop_assert_eq!(words(&text, digits).concat(), &*text);
            }
        }
    }
}
