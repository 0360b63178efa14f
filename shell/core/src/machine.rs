use alloc::{format, string::String, vec::Vec};

use dossier_engine::{Bits, Threads};
use dossier_notes::Html;
use dossier_storage::{Folder, Result};
use dossier_tools::doctor::Survey;

/// The files that a program can reach, what it can do, and its user's standing choices.
#[derive(Clone)]
#[non_exhaustive]
pub struct Machine {
    /// Where the paths that the user types start from.
    pub current: Folder,
    /// Dossier's own installation: `MEANING.KBV`, `MODELS` and `PACKS`.
    pub built_in: Folder,
    /// Where the user's notes, facts, conversations and packs are kept.
    pub home: Folder,
    /// The pack to start in, unless `--pack` says otherwise.
    pub pack: Option<String>,
    /// The model to use, unless `--model` says otherwise.
    pub model: Option<String>,
    /// What `~` stands for at the start of a path.
    pub tilde: Option<String>,
    /// Without it, HTML cannot be imported.
    pub html: Option<Html>,
    /// Looks at the DOS that the program runs on. With it, files get CRLF and PRN prints.
    pub dos: Option<fn() -> Survey>,
    /// How many bytes of notes there is memory to index at once.
    pub batch_bytes: usize,
    /// Without it, models cannot be pulled or imported.
    pub importer: Option<&'static dyn Importer>,
    /// Gives threads for a large model: as many as the user asked for, or else the usual number.
    pub threads: Option<StartThreads>,
}

pub(crate) type StartThreads = fn(Option<usize>) -> Option<&'static dyn Threads>;

/// Makes model files of pretrained models.
pub trait Importer {
    /// Puts a repository's files in `folder`, going on from whatever is there.
    fn download(&self, repository: &str, folder: &Folder) -> Result<()>;

    /// The bytes of a model file called `name`.
    fn convert(
        &self,
        folder: &Folder,
        name: &str,
        bits: Bits,
        sparse_after: Option<usize>,
    ) -> Result<Vec<u8>>;

    /// Deletes a download.
    fn discard(&self, folder: &Folder);
}

impl Machine {
    /// A modern machine with no standing choices.
    pub fn new(current: Folder, built_in: Folder, home: Folder) -> Self {
        let (pack, model, tilde, batch_bytes) = (None, None, None, 8 << 20);
        let (html, dos, importer, threads) = (None, None, None, None);
        Self {
            current,
            built_in,
            home,
            pack,
            model,
            tilde,
            html,
            dos,
            batch_bytes,
            importer,
            threads,
        }
    }

    /// A path as it was typed in a conversation, where no shell takes off quotes or expands `~`.
    pub(crate) fn path(&self, typed: &str) -> String {
        let path = ['"', '\''].iter().find_map(|&q| typed.strip_prefix(q)?.strip_suffix(q));
        let path = path.unwrap_or(typed);
        match (path.strip_prefix("~/"), &self.tilde) {
            (Some(rest), Some(home)) => format!("{home}/{rest}"),
            _ => path.into(),
        }
    }

    /// `text` as this machine's other programs expect it in a file.
    pub(crate) fn encode(&self, text: &str) -> Vec<u8> {
        self.current
            .encoding()
            .encode(&text.replace('\n', if self.dos.is_some() { "\r\n" } else { "\n" }))
    }

    pub(crate) fn exists(&self, path: &str) -> bool {
        self.current.stamp(path).is_some() || self.current.folder(path).list().is_ok()
    }

    /// The paths that `*` and `?` in the last part stand for, or else the path itself.
    pub(crate) fn matches(&self, path: &str) -> Vec<String> {
        let (folder, pattern) = path.split_at(name_start(path));
        let is_pattern = pattern.contains(['*', '?']);
        let names = is_pattern.then(|| self.current.folder(folder).list().ok()).flatten();
        // On DOS, *.* also takes names that have no extension.
        let pattern = if pattern == "*.*" { "*" } else { pattern };
        let names =
            names.into_iter().flatten().filter(|name| fits(pattern.as_bytes(), name.as_bytes()));
        let paths: Vec<String> = names.map(|name| [folder, &name].concat()).collect();
        if paths.is_empty() { [path.into()].into() } else { paths }
    }
}

/// Where the last part of `path` starts.
pub(crate) fn name_start(path: &str) -> usize {
    path.rfind(['/', '\\', ':']).map_or(0, |at| at + 1)
}

fn fits(pattern: &[u8], name: &[u8]) -> bool {
    // Whether the pattern so far can stand for each start of the name.
    let mut reached: Vec<bool> = (0..=name.len()).map(|length| length == 0).collect();
    for &wanted in pattern {
        if wanted == b'*' {
            (1..reached.len()).for_each(|at| reached[at] |= reached[at - 1]);
        } else {
            reached.pop();
            reached
                .iter_mut()
                .zip(name)
                .for_each(|(is, c)| *is &= wanted == b'?' || wanted.eq_ignore_ascii_case(c));
            reached.insert(0, false);
        }
    }
    reached[name.len()]
}

#[cfg(test)]
mod tests {
    #[test]
    fn wildcards_match_as_on_dos() {
        let names = ["a.txt", "AB.TXT", "ab.txt.bak", "b.md"];
        let matching = |pattern: &str| names.map(|n| super::fits(pattern.as_bytes(), n.as_bytes()));
        assert_eq!(matching("*.Txt"), [true, true, false, false]);
        assert_eq!(matching("?.*"), [true, false, false, true]);
    }
}
