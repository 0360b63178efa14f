//! `verify`: checks an installation against its `CHECKSUM.TXT`.
//!
//! Each line of that is a file's CRC-32 in hexadecimal, its size, and its path. A first line such as
//! `# 30 files` shows whether any were lost.

use alloc::{format, string::String};

use dossier_storage::{Encoding, Folder, content_lines, crc32};

use super::{Call, packs};
use crate::{
    failure::{Failure, Result},
    wording::say,
};

const LIST: &str = "CHECKSUM.TXT";
const LARGEST_LIST: usize = 64 * 1024;
const RUN: usize = 4096;

pub(super) fn verify(call: &mut Call, words: &[String]) -> Result {
    let folder = match words.first() {
        Some(path) => call.machine.current.folder(path),
        // The terminal program holds its files, so they have no list.
        None if call.machine.dos.is_none() => return packs::check(call, &[]),
        None => call.machine.built_in.clone(),
    };
    let list = folder.open(LIST)?;
    let text = list.read_text(LARGEST_LIST, Encoding::UTF8, &say("verify-remedy", &[]))?;
    let (mut checked, mut damaged) = (0, 0);
    for (number, line) in content_lines(&text) {
        let entry = Entry::parse(line);
        let entry = entry.ok_or_else(|| list.invalid(say("verify-line", &[&number])))?;
        if call.console.interrupted() {
            return Err(Failure::failed("stopped", &[]));
        } else if let Err(fault) = entry.check(&folder) {
            call.print(&format!("{fault}"))?;
            damaged += 1;
        }
        checked += 1;
    }
    let promised = text.strip_prefix("# ").and_then(|rest| rest.split(' ').next()?.parse().ok());
    if let Some(promised) = promised.filter(|&promised: &usize| promised != checked) {
        return Err(list.invalid(say("verify-short", &[&checked, &promised])).into());
    }
    match (checked, damaged) {
        (0, _) => Err(list.invalid(say("verify-line", &[&1])).into()),
        (_, 0) => call.print(&say("verified", &[&checked])),
        _ => Err(Failure::failed("verify-damaged", &[&damaged, &checked])),
    }
}

#[derive(Debug, PartialEq)]
struct Entry<'a> {
    checksum: u32,
    size: u64,
    path: &'a str,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut fields = line.split_ascii_whitespace();
        let checksum = u32::from_str_radix(fields.next()?, 16).ok()?;
        let entry = Self { checksum, size: fields.next()?.parse().ok()?, path: fields.next()? };
        fields.next().is_none().then_some(entry)
    }

    fn check(&self, folder: &Folder) -> dossier_storage::Result<()> {
        let file = folder.open(&self.path.replace('\\', "/"))?;
        if file.size() != self.size {
            return Err(file.invalid(say("verify-size", &[&file.size(), &self.size])));
        }
        let (mut checksum, mut run) = (0, [0; RUN]);
        for offset in (0..self.size).step_by(RUN) {
            let run = &mut run[..(self.size - offset).min(RUN as u64) as usize];
            file.read_at(offset, run)?;
            checksum = crc32(checksum, run);
        }
        if checksum == self.checksum { Ok(()) } else { Err(file.invalid(say("verify-sum", &[]))) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_line_gives_its_three_fields(checksum: u32, size: u64, path in "[A-Z.\\\\]{1,20}", gap in "[ \t]{1,3}") {
            let line = format!("{checksum:08X}{gap}{size}{gap}{path}");
            prop_assert_eq!(Entry::parse(&line), Some(Entry { checksum, size, path: &path }));
            for damaged in [format!("{line} {path}"), format!("G{line}")] {
                prop_assert_eq!(Entry::parse(&damaged), None);
            }
        }
    }
}
