//! The built-in data: what the assistant says, and the phrases that it listens for.

use alloc::{format, string::String};
use core::fmt::Display;

use dossier_wording::Table;

static WORDING: Table = Table::new(include_str!("../data/wording.txt"));
pub(crate) static PHRASES: Table = Table::new(include_str!("../data/phrases.txt"));

/// The text for `key`, with `values` in its numbered gaps.
pub(crate) fn say(key: &str, values: &[&dyn Display]) -> String {
    WORDING.say(key, values)
}

/// The rows of help whose keys start with `prefix`, indented.
pub(crate) fn help_rows(prefix: &str) -> String {
    let keys = WORDING.keys().filter(|key| key.starts_with(prefix));
    keys.map(|key| format!("  {}\n", say(key, &[]))).collect()
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;
    use crate::screen::WORDS;

    fn source(folder: &Path) -> String {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths
            .map(|p| if p.is_dir() { source(&p) } else { fs::read_to_string(p).unwrap() })
            .collect()
    }

    #[test]
    fn the_code_and_the_data_name_the_same_keys() {
        let code = source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        for call in ["say", "usage", "tell", "failed"].map(|name| format!("{name}(\"")) {
            for used in code.split(&call).skip(1).filter_map(|rest| rest.split('"').next()) {
                assert!(
                    WORDING.keys().chain(PHRASES.keys()).chain(WORDS.keys()).any(|key| key == used),
                    "{used} is missing"
                );
            }
        }
        for key in WORDING.keys().chain(PHRASES.keys()) {
            let name = ["command-", "call-", "option-"].iter().find_map(|p| key.strip_prefix(p));
            assert!(code.contains(&format!("\"{}\"", name.unwrap_or(key))), "{key} is unused");
        }
    }
}
