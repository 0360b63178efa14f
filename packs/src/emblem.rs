//! A pack's small picture, from the files that `SPRITE=` and `ICONS=` name.

use alloc::{format, string::String, vec::Vec};

use dossier_storage::visible;

use crate::Pack;

/// Columns and rows. GPT2-BASIC's own slots hold a sentence or two, which this keeps out.
const LARGEST_SPRITE: (usize, usize) = (30, 6);
const LARGEST_ICON: (usize, usize) = (3, 1);
const LARGEST_FILE: usize = 1024;

impl Pack {
    /// Up to 6 rows of 30 columns. A pack that has none gets its id in a box.
    pub fn sprite(&self) -> String {
        self.art(&self.slots[0], LARGEST_SPRITE).unwrap_or_else(|| {
            let line = "\u{2500}".repeat(self.id.chars().count() + 2);
            format!("\u{250c}{line}\u{2510}\n\u{2502} {} \u{2502}\n\u{2514}{line}\u{2518}", self.id)
        })
    }

    /// Up to 3 characters. A pack that has none gets its first letter.
    pub fn icon(&self) -> String {
        let initial = || format!("[{}]", self.id.chars().next().unwrap_or(' '));
        self.art(&self.slots[1], LARGEST_ICON).unwrap_or_else(initial)
    }

    fn art(&self, path: &Option<String>, (columns, rows): (usize, usize)) -> Option<String> {
        let text =
            self.root.open(path.as_ref()?).ok()?.read_text(LARGEST_FILE, self.encoding, "").ok()?;
        let lines = || text.trim_end().lines().map(str::trim_end);
        let fits = (1..=rows).contains(&lines().count())
            && lines().all(|line| line.chars().count() <= columns);
        fits.then(|| lines().map(visible).collect::<Vec<_>>().join("\n"))
    }
}
