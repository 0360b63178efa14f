//! `GPT2TQ4.BIN` and `GPT2HQ4.BIN`: 4-bit logarithmic tensors.
//!
//! A tag and seven integers, eight levels, a scale for each token, then nibbles, low one first.
//! A nibble's top bit is its sign, and the rest picks the level.

use alloc::{format, rc::Rc, vec::Vec};

use dossier_storage::{File, Folder, Result};

use super::{read_integers, require_header, require_size};
use crate::{Config, Q12, basic::sketch::Sketch, basic::weights::Tensor};

const LEVELS: usize = 8;
const HEADER_BYTES: u64 = 32;
const SCALES_AT: u64 = HEADER_BYTES + 4 * LEVELS as u64;

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// `[token][channel]`
    Tokens,
    /// `[channel][token]`
    Head,
}

pub(super) struct Q4Tensor {
    file: Rc<File>,
    role: Role,
    width: usize,
    /// By nibble, with the sign.
    levels: [Q12; 2 * LEVELS],
    /// Only the head's are loaded: a step needs one of the embedding's.
    scales: Rc<Vec<Q12>>,
    nibbles_at: u64,
}

impl Q4Tensor {
    pub(super) fn open(folder: &Folder, role: Role, config: &Config) -> Result<Option<Self>> {
        let (name, tag) = match role {
            Role::Tokens => ("GPT2TQ4.BIN", "GTQ4"),
            Role::Head => ("GPT2HQ4.BIN", "GHQ4"),
        };
        let Some(file) = folder.find(name)? else { return Ok(None) };
        let &Config { vocabulary, width, .. } = config;
        if matches!(role, Role::Head) && !vocabulary.is_multiple_of(2) {
            return Err(file.invalid(format!("expected an even vocabulary, found {vocabulary}")));
        }
        let packed = (vocabulary * width).div_ceil(2);
        let header = [
            ("version", 1),
            ("vocabulary size", vocabulary),
            ("width", width),
            ("value count", vocabulary * width),
            ("level count", LEVELS),
            ("scale count", vocabulary),
            ("packed size", packed),
        ];
        require_header(&file, tag, &header)?;
        let nibbles_at = SCALES_AT + 4 * vocabulary as u64;
        require_size(&file, nibbles_at + packed as u64)?;
        let mut levels = [Q12::ZERO; 2 * LEVELS];
        for (index, level) in read_integers(&file, HEADER_BYTES, LEVELS)?.enumerate() {
            (levels[index], levels[LEVELS + index]) = (Q12(level), -Q12(level));
        }
        let loaded = if let Role::Head = role { vocabulary } else { 0 };
        let scales = Rc::new(read_integers(&file, SCALES_AT, loaded)?.map(Q12).collect());
        Ok(Some(Self { file: Rc::new(file), role, width, levels, scales, nibbles_at }))
    }

    pub(super) fn sketch(&self) -> Option<Sketch> {
        Sketch::stored(self.file.clone(), self.nibbles_at, self.levels, self.scales.clone())
    }

    /// Reads the level of each value from flat index `start`.
    fn read_levels(&self, start: usize, values: &mut [Q12]) -> Result<()> {
        const RUN: usize = 1024;
        let mut packed = [0; RUN / 2 + 1];
        for (first, values) in (start..).step_by(RUN).zip(values.chunks_mut(RUN)) {
            let packed = &mut packed[..(first % 2 + values.len()).div_ceil(2)];
            self.file.read_at(self.nibbles_at + first as u64 / 2, packed)?;
            for (index, value) in (first % 2..).zip(values) {
                *value = self.levels[usize::from(packed[index / 2] >> (index % 2 * 4) & 15)];
            }
        }
        Ok(())
    }
}

impl Tensor for Q4Tensor {
    /// A read of the embedding stays within one token.
    fn read(&self, start: usize, values: &mut [Q12]) -> Result<()> {
        if let Role::Head = self.role {
            self.read_levels(start, values)?;
            let scales = self.scales[start % self.scales.len()..].iter();
            let scales = scales.chain(self.scales.iter().cycle());
            values.iter_mut().zip(scales).for_each(|(value, &scale)| *value = scale * *value);
            return Ok(());
        }
        let mut scale = [0; 4];
        self.file.read_at(SCALES_AT + 4 * (start / self.width) as u64, &mut scale)?;
        self.read_levels(start, values)?;
        values.iter_mut().for_each(|value| *value = Q12(i32::from_le_bytes(scale)) * *value);
        Ok(())
    }

    fn file(&self) -> &File {
        &self.file
    }
}
