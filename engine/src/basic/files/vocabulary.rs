//! `VOCAB.BIN`: a count, 24-byte entries (length, 16 bytes, id), a count of merges, 16-byte merges
//! (left, right, result, rank), then optional `MASK` and `MODE` blocks.

use alloc::{format, vec::Vec};

use dossier_storage::{Cause, Error, File, Folder, Result};

use crate::{
    Token,
    tokenizer::basic::{FIRST_PIECE, Merge, Mode, Vocabulary},
};

const LONGEST_PIECE: usize = 16;
const ENTRY_BYTES: usize = 24;
const MERGE_BYTES: usize = 16;
/// How many entries or merges are read at once.
const RUN: usize = 160;

/// The memory that reading takes for a while, besides what the tokenizer keeps.
pub(super) fn scratch_bytes(size: usize) -> usize {
    size * (1 + LONGEST_PIECE) + RUN * ENTRY_BYTES
}

pub(super) fn read(folder: &Folder, size: usize) -> Result<Vocabulary> {
    const NAME: &str = "VOCAB.BIN";
    let file = if size == FIRST_PIECE { folder.find(NAME)? } else { Some(folder.open(NAME)?) };
    let mut tokenizer = Vocabulary::bytes();
    let Some(file) = &file else { return Ok(tokenizer) };
    let mut reader = Reader { file, at: 0, size };

    reader.require_size()?;
    reader.pieces(&mut tokenizer)?;
    let merges = reader.merges()?;
    let mut mode = i32::from(!merges.is_empty());
    while reader.at < file.size() {
        match &reader.bytes(4)?[..] {
            b"MODE" => mode = reader.integer()?,
            b"MASK" => {
                reader.require_size()?;
                let allowed = reader.bytes(size)?;
                let pieces = (0..).zip(allowed).skip(FIRST_PIECE);
                pieces.filter(|&(_, allowed)| allowed == 0).for_each(|(id, _)| tokenizer.ban(id));
            }
            _ => {
                return Err(
                    file.invalid(format!("expected MASK or MODE at byte {}", reader.at - 4))
                );
            }
        }
    }
    tokenizer.mode = match mode {
        0 => Mode::Byte,
        1 => Mode::Bpe(merges),
        2 => Mode::Lexicon,
        _ => return Err(file.invalid(format!("expected mode 0, 1 or 2, found {mode}"))),
    };
    Ok(tokenizer)
}

struct Reader<'a> {
    file: &'a File,
    at: u64,
    /// The vocabulary size that the model's configuration gives.
    size: usize,
}

impl Reader<'_> {
    fn bytes(&mut self, count: usize) -> Result<Vec<u8>> {
        let bytes = self.file.read(self.at, count)?;
        self.at += count as u64;
        Ok(bytes)
    }

    fn integer(&mut self) -> Result<i32> {
        Ok(integer_at(&self.bytes(4)?, 0))
    }

    fn require_size(&mut self) -> Result<()> {
        let (found, size) = (self.integer()?, self.size);
        if found as usize != size {
            let problem = format!("has {found} tokens, but the model's vocab_size is {size}");
            return Err(self.file.invalid(problem));
        }
        Ok(())
    }

    fn pieces(&mut self, tokenizer: &mut Vocabulary) -> Result<()> {
        self.file.require(self.at, (self.size * ENTRY_BYTES) as u64)?;
        // Entries may come in any order. Each is kept as its length, then its bytes.
        let mut by_id = self.file.buffer(self.size, [0; 1 + LONGEST_PIECE])?;
        for first in (0..self.size).step_by(RUN) {
            let entries = self.bytes(RUN.min(self.size - first) * ENTRY_BYTES)?;
            for entry in entries.chunks_exact(ENTRY_BYTES) {
                let (length, id) = (integer_at(entry, 0), integer_at(entry, 20));
                if !(1..=LONGEST_PIECE as i32).contains(&length) {
                    let problem = format!("expected 1 to 16 bytes in token {id}, found {length}");
                    return Err(self.file.invalid(problem));
                }
                let Some([kept @ 0, piece @ ..]) = by_id.get_mut(id as usize) else {
                    return Err(self.file.invalid(format!("id {id} is repeated or out of range")));
                };
                *kept = length as u8;
                piece.copy_from_slice(&entry[4..20]);
            }
        }
        let pieces = by_id[tokenizer.size()..].iter().map(|kept| &kept[1..=kept[0].into()]);
        let bytes = pieces.clone().map(<[u8]>::len).sum();
        let shortage = |_| Error::new(self.file.path(), Cause::OutOfMemory(bytes));
        tokenizer.reserve(pieces.len(), bytes).map_err(shortage)?;
        pieces.for_each(|piece| tokenizer.push(piece));
        Ok(())
    }

    fn merges(&mut self) -> Result<Vec<Merge>> {
        let count = self.integer()? as u32;
        self.file.require(self.at, u64::from(count) * MERGE_BYTES as u64)?;
        let unread = Merge { pair: (0, 0), rank: 0, result: 0 };
        let mut merges = self.file.buffer(count as usize, unread)?;
        for run in merges.chunks_mut(RUN) {
            let entries = self.bytes(run.len() * MERGE_BYTES)?;
            for (merge, entry) in run.iter_mut().zip(entries.chunks_exact(MERGE_BYTES)) {
                let [left, right, result] = [0, 4, 8].map(|at| integer_at(entry, at) as Token);
                if left.max(right).max(result) as usize >= self.size {
                    return Err(self.file.invalid("a merge names a token that is out of range"));
                }
                *merge = Merge { pair: (left, right), rank: integer_at(entry, 12), result };
            }
        }
        merges.sort_unstable();
        Ok(merges)
    }
}

fn integer_at(bytes: &[u8], at: usize) -> i32 {
    i32::from_le_bytes(bytes[at..].as_chunks().0[0])
}
